//! `citance cites`

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Status;
use super::output::{Format, Place, print_json, relative, say};
use crate::graph::PaperId;
use crate::workspace::Engine;

#[derive(clap::Args)]
pub struct Args {
    /// Any file of the manuscript
    file: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Row<'a> {
    key: &'a str,
    #[serde(flatten)]
    place: Place,
    defined: bool,
    paper: Option<&'a PaperId>,
}

pub fn run(args: &Args, engine: &Engine) -> Result<Status> {
    let analysis = super::analyse_and_warn(&args.file)?;
    let citations = &analysis.manuscript.citations;
    let graph = engine.graph(&analysis.config.graphs)?;
    let mut papers = HashMap::new();
    for key in citations.iter().map(|citation| &citation.key).unique() {
        papers.extend(engine.resolve(&graph, &analysis, key)?.paper().map(|paper| (key, paper.id.clone())));
    }
    let rows = citations.iter().map(|citation| Row {
        key: &citation.key,
        place: Place::of(&citation.span),
        defined: analysis.bibliography.find(&citation.key).is_some(),
        paper: papers.get(&citation.key),
    });
    if args.format == Format::Json {
        print_json(&json!({"root": relative(analysis.manuscript.root.path()), "citations": rows.collect_vec()}))?;
        return Ok(Status::Fine);
    }
    for Row { key, place, defined, paper } in rows {
        let state = match (defined, paper) {
            (_, Some(paper)) => format!("paper {paper}"),
            (true, None) => "not in the graph".into(),
            (false, None) if analysis.manuscript.references.are_complete => "undefined".into(),
            (false, None) => "in no bibliography that was read".into(),
        };
        say!("{place}\t{key}\t{state}")?;
    }
    Ok(Status::Fine)
}
