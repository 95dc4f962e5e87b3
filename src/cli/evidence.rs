//! `citance evidence`

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Status;
use super::output::{Format, Place, print_json, say};
use crate::evidence::{Basis, ReferenceSpan, Text};
use crate::graph::{Graph, PaperId, Resolution};
use crate::workspace::{Analysis, Engine};

#[derive(clap::Args)]
pub struct Args {
    /// Any file of the manuscript
    file: PathBuf,
    /// Only the citations of this key
    #[arg(long)]
    key: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The paper behind a key, or why there is none.
type Cited = Result<(PaperId, Arc<Text>), String>;

#[derive(Serialize)]
struct Row<'a> {
    key: &'a str,
    #[serde(flatten)]
    place: Place,
    sentence: String,
    paper: Option<&'a PaperId>,
    basis: Basis,
    spans: Vec<ReferenceSpan>,
}

pub fn run(args: &Args, engine: &Engine) -> Result<Status> {
    let analysis = super::analyse_and_warn(&args.file)?;
    let manuscript = &analysis.manuscript;
    let citations = manuscript
        .citations
        .iter()
        .filter(|citation| args.key.as_ref().is_none_or(|key| *key == citation.key))
        .collect_vec();
    if let Some(key) = &args.key {
        ensure!(!citations.is_empty(), "the manuscript does not cite `{key}`");
    }
    let graph = engine.graph(&analysis.config.graphs)?;
    let keys = citations.iter().map(|citation| citation.key.as_str()).unique();
    let cited: HashMap<_, _> =
        keys.map(|key| look_up(engine, &graph, &analysis, key).map(|cited| (key, cited))).try_collect()?;

    let mut rows = Vec::new();
    for (citation, citance) in
        citations.into_iter().filter_map(|citation| Some((citation, manuscript.citance(citation)?)))
    {
        let found = cited[citation.key.as_str()].as_ref().ok();
        rows.push(Row {
            key: &citation.key,
            place: Place::of(&citation.span),
            paper: found.map(|(id, _)| id),
            basis: found.map_or(Basis::None, |(_, text)| text.basis),
            spans: found.map_or(Ok(Vec::new()), |(_, text)| engine.spans(text, &citance))?,
            sentence: citance.sentence,
        });
    }
    match args.format {
        Format::Json => print_json(&json!({"citations": rows}))?,
        Format::Text => rows.iter().try_for_each(|row| print(row, &cited[row.key]))?,
    }
    if rows.iter().all(|row| row.paper.is_none()) && !rows.is_empty() {
        tracing::info!("none of these works is in the graph; add papers with `citance graph import FILE`");
    }
    Ok(Status::Fine)
}

fn look_up(engine: &Engine, graph: &Graph, analysis: &Analysis, key: &str) -> Result<Cited> {
    Ok(match engine.resolve(graph, analysis, key)? {
        Resolution::Found(paper) => Ok((paper.id.clone(), engine.text(&paper))),
        Resolution::Doubtful(why) => Err(format!("No evidence, because the match is doubtful: {why}.")),
        Resolution::Absent if analysis.bibliography.find(key).is_none() => Err("No entry has this key.".into()),
        Resolution::Absent => Err("Not in the graph.".into()),
    })
}

fn print(row: &Row, cited: &Cited) -> Result<()> {
    say!("{}  {}\n  {}", row.place, row.key, row.sentence)?;
    match cited {
        Ok((id, text)) => say!(
            "  {} ({id}){}",
            text.title,
            if text.basis == Basis::Abstract { ", from its abstract alone" } else { "" }
        )?,
        Err(why) => say!("  {why}")?,
    }
    for span in &row.spans {
        say!("  > {}  [{}]", span.text, span.section)?;
    }
    if cited.is_ok() && row.spans.is_empty() {
        say!(
            "  {}",
            if row.basis == Basis::None { "The graph has no text of this paper." } else { "No close passage." }
        )?;
    }
    say!("")
}
