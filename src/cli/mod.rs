//! The command line.

mod add;
mod bib;
mod check;
mod cites;
mod corpora;
mod doctor;
mod draft;
mod eval;
mod evidence;
mod explain;
mod graph;
mod help;
mod inert;
mod init;
mod library;
mod mark;
mod models;
mod options;
mod output;
mod recipe;
mod related;
mod search;
mod training;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};

use crate::engine::Engine;
use crate::evidence::{Evidence, Review, Reviews};
use crate::ingest::isolated;
use crate::jobs::Cancellation;
use crate::library::Holdings;
use crate::manuscript::Syntax;
use crate::workspace::{Analysis, Config, File, Workspace, config_around};
use options::Options;

/// Shows the sentences behind each citation of a LaTeX or Markdown paper, drafts its abstract and checks its references
#[derive(Parser)]
#[command(name = "citance", version, after_help = "Exit status: 0 fine, 1 findings that fail, 2 could not do the job.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run the language server
    Lsp {
        /// Talk over standard input and output, which is the only way
        #[arg(long)]
        stdio: bool,
    },
    /// List a manuscript's citations
    Cites(cites::Args),
    /// Print each citing sentence with the sentences of the cited paper that stand behind it
    Evidence(evidence::Args),
    /// Draft an abstract from the manuscript's own sentences
    Abstract(draft::Args),
    /// Check the references
    Check(check::Args),
    /// Record that you have checked a citation, which silences its hints until its sentence or its work changes
    Mark(mark::Args),
    /// Search your bibliography and the graph
    Search(search::Args),
    /// List works that a manuscript might cite and does not
    Related(related::Args),
    /// Add a work to a manuscript's bibliography. Only its identifier is sent, and only if the graph lacks it
    Add(add::Args),
    /// Print only the cited entries, as they are written
    Bib(bib::Args),
    /// Say what a rule of the check finds, and what to do about it
    Explain(explain::Args),
    /// Write a citance.toml in this folder
    Init,
    /// Say where your PDFs are, and see which cited works still lack one
    #[command(subcommand)]
    Library(library::Command),
    /// Fill the citation graph, or look into it
    #[command(subcommand)]
    Graph(graph::Command),
    /// Fetch the pretrained weights that verdicts need, or list the models
    #[command(subcommand)]
    Models(models::Command),
    /// Show the runtime, the provider, the models, the graph and the settings in use
    Doctor(doctor::Args),
    /// Print predictions for a corpus, as JSON Lines
    #[command(subcommand)]
    Eval(eval::Command),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(hide = true)]
    Manual,
    /// Print the examples that a model is trained on
    #[command(subcommand, hide = true)]
    TrainingData(training::Command),
    /// Read one PDF for the process that started this one
    #[command(name = isolated::COMMAND, hide = true)]
    ExtractPdf { pdf: PathBuf, result: PathBuf },
}

impl Command {
    /// Those that add to the store create it, and the others never look at it.
    fn reads_store(&self) -> bool {
        match self {
            Self::Lsp { .. } | Self::Cites(_) | Self::Evidence(_) | Self::Abstract(_) | Self::Check(_) => true,
            Self::Doctor(_) | Self::Search(_) | Self::Related(_) => true,
            Self::Eval(command) => !matches!(command, eval::Command::Spans { .. } | eval::Command::Support(_)),
            Self::Graph(command) => !command.creates_store(),
            _ => false,
        }
    }

    fn reads_pdfs(&self) -> bool {
        matches!(
            self,
            Self::Evidence(_)
                | Self::Abstract(_)
                | Self::Check(_)
                | Self::Search(_)
                | Self::Library(library::Command::Missing { .. })
                | Self::Graph(graph::Command::Sync { .. } | graph::Command::Export { file: Some(_), .. })
        )
    }
}

/// How a command ended that was not stopped by an error.
#[derive(Clone, Copy)]
enum Status {
    Fine = 0,
    /// There are findings that fail, or some of the input was bad.
    Faults = 1,
    /// It has said which part of the job it could not do.
    Incomplete = 2,
}

impl Status {
    fn faults_if(condition: bool) -> Self {
        if condition { Self::Faults } else { Self::Fine }
    }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let Cli { command, options } = Cli::parse();
    output::start_log();
    if command.reads_store() {
        options.warn_of_absent_store();
    }
    // The server leaves a core for typing.
    let spare_cores = usize::from(matches!(command, Command::Lsp { .. }));
    match options.engine(spare_cores).and_then(|engine| execute(command, engine)) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error:#}");
            ExitCode::from(2)
        }
    }
}

fn execute(command: Command, engine: Arc<Engine>) -> Result<Status> {
    if command.reads_pdfs() {
        survey(&engine);
    }
    match command {
        Command::Lsp { .. } => crate::lsp::serve(engine).map(|was_shut_down| Status::faults_if(!was_shut_down)),
        Command::Cites(args) => cites::run(&args, &engine),
        Command::Evidence(args) => evidence::run(&args, &engine),
        Command::Abstract(args) => draft::run(&args, &engine),
        Command::Check(args) => check::run(&args, &engine),
        Command::Mark(args) => mark::run(&args),
        Command::Search(args) => search::run(&args, &engine),
        Command::Related(args) => related::run(&args, &engine),
        Command::Add(args) => add::run(&args, &engine),
        Command::Bib(args) => bib::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Init => init::run(),
        Command::Library(command) => library::run(command, &engine),
        Command::Graph(command) => graph::run(command, &engine),
        Command::Models(command) => models::run(&command, &engine.runtime),
        Command::Doctor(args) => doctor::run(&args, &engine),
        Command::Eval(command) => eval::run(command, &engine),
        Command::Completions { shell } => help::completions(shell),
        Command::Manual => help::manual(),
        Command::TrainingData(command) => training::run(command, &engine),
        Command::ExtractPdf { pdf, result } => isolated::serve(&pdf, &result).map(|()| Status::Fine),
    }
}

/// The settings of the working directory.
fn config_here() -> Result<Config> {
    let config = config_around(&std::env::current_dir()?);
    config.require_valid()?;
    Ok(config)
}

/// The manuscript that a file belongs to.
fn analyse(path: &Path) -> Result<Arc<Analysis>> {
    let (file, name) = (File::at(path), path.display());
    ensure!(!path.is_dir(), "{name} is a folder; name a file of the manuscript");
    ensure!(
        file.format.is_some() || Syntax::of(path).is_some() || !path.exists(),
        "{name} is not a LaTeX, Markdown or bibliography file"
    );
    let analysis =
        Workspace::default().analyse(&file)?.analysis.with_context(|| format!("no manuscript near {name} uses it"))?;
    analysis.config.require_valid()?;
    Ok(analysis)
}

/// As `analyse`, for commands that go on without the files that could not be read, and only say so.
fn analyse_and_warn(path: &Path) -> Result<Arc<Analysis>> {
    let analysis = analyse(path)?;
    for missing in &analysis.manuscript.missing {
        tracing::warn!("{}: {}", output::Place::of(&missing.problem.span), missing.problem.message);
    }
    Ok(analysis)
}

/// Looks through the author's libraries, and shows the progress.
fn survey(engine: &Engine) -> Arc<Holdings> {
    let progress = output::progress_bar("Looking through your PDFs {wide_bar} {pos}/{len}");
    let holdings = engine.survey(&Cancellation::default(), &output::advancing(&progress));
    progress.finish_and_clear();
    holdings.problems.iter().for_each(|problem| tracing::warn!("{problem}"));
    holdings
}

/// Waits for the reviews of these keys, and shows their progress.
fn reviews<'a>(engine: &Arc<Engine>, analysis: &Arc<Analysis>, keys: impl Iterator<Item = &'a str>) -> Result<Reviews> {
    let progress = output::progress_bar("Reading cited works {wide_bar} {pos}/{len}");
    let reviews = engine.reviews(analysis, keys, output::advancing(&progress));
    progress.finish_and_clear();
    reviews
}

/// What to do, if some claims were not read for want of the model.
fn lacking_verdicts<'a>(reviews: impl Iterator<Item = &'a Arc<Review>>) -> Option<&'static str> {
    let advice = "There are no verdicts without the reading model; `citance models fetch` gets it.";
    reviews
        .filter(|review| review.model_failure.is_none())
        .flat_map(|review| review.evidence.values())
        .any(Evidence::lacks_verdict)
        .then_some(advice)
}
