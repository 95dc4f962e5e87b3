//! `citance graph`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Status;
use super::output::{Format, count, print_json, say};
use crate::evidence::Text;
use crate::graph::{Graph, PaperId, Store};
use crate::ingest::ssn;
use crate::workspace::{Engine, config_around};

/// Past this many, bad lines are only counted: the file is most likely of another kind.
const MAX_REPORTED_LINES: usize = 100;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add the papers of SSN files: JSON Lines, plain or gzipped
    Import {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print one paper
    Show {
        id: String,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Count the papers and the citations among them
    Stats {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

pub fn run(command: Command, engine: &Engine) -> Result<Status> {
    match command {
        Command::Import { files } => return import(&files, engine),
        Command::Show { id, format } => show(&graph_here(engine)?, &PaperId(id), format)?,
        Command::Stats { format } => {
            let stats = graph_here(engine)?.stats()?;
            match format {
                Format::Json => print_json(&stats)?,
                Format::Text => say!("{}, {}", count(stats.papers, "paper"), count(stats.edges, "edge"))?,
            }
        }
    }
    Ok(Status::Fine)
}

/// The store, and the files that the working directory's settings add to it.
pub fn graph_here(engine: &Engine) -> Result<Graph> {
    let config = config_around(&std::env::current_dir()?);
    config.require_valid()?;
    engine.graph(&config.graphs)
}

fn import(files: &[PathBuf], engine: &Engine) -> Result<Status> {
    let store = Store::open(&engine.store)?;
    let (mut bad_lines, mut bad_files) = (0, 0);
    for file in files {
        let before = bad_lines;
        let report = |error| {
            bad_lines += 1;
            if bad_lines - before <= MAX_REPORTED_LINES {
                tracing::warn!("{error:#}");
            }
        };
        let papers = ssn::import(file, &store, report).inspect_err(|error| tracing::error!("{error:#}"));
        bad_files += usize::from(!papers.as_ref().is_ok_and(|&papers| papers > 0 || bad_lines == before));
        if let Ok(papers) = papers {
            let skipped = if bad_lines > before {
                format!(", {} skipped", count(bad_lines - before, "bad line"))
            } else {
                String::new()
            };
            say!("{}: {} imported{skipped}", file.display(), count(papers, "paper"))?;
        }
    }
    ensure!(bad_files == 0, "{} could not be imported", count(bad_files, "file"));
    Ok(Status::faults_if(bad_lines > 0))
}

fn show(graph: &Graph, id: &PaperId, format: Format) -> Result<()> {
    let absent = || format!("the graph has no paper {id}");
    if format == Format::Json {
        return print_json(&graph.record(id)?.with_context(absent)?);
    }
    let paper = graph.paper(id)?.with_context(absent)?;
    let facts = [
        Some(id.to_string()),
        Some(paper.authors.join(", ")),
        paper.year.map(|year| year.to_string()),
        paper.venue.clone(),
        paper.url.clone(),
    ];
    say!(
        "{}\n{}",
        paper.title,
        facts.into_iter().flatten().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ")
    )?;
    for section in Text::of(&paper).passages.chunk_by(|a, b| a.section == b.section) {
        say!("\n## {}", section[0].section)?;
        section.iter().try_for_each(|passage| say!("{}", passage.text))?;
    }
    say!(
        "\nCites: {}",
        if paper.references.is_empty() { "none known".into() } else { itertools::join(&paper.references, ", ") }
    )
}
