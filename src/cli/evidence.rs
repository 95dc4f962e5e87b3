//! `citance evidence`

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Status;
use super::output::{Format, Place, print_json, say};
use crate::evidence::{Basis, ReferenceSpan};
use crate::graph::PaperId;
use crate::workspace::{Cited, Engine};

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
    let mut cited = HashMap::new();
    for key in keys {
        cited.extend(
            engine.cited(&graph, &analysis, key)?.map(|found| (key, (engine.quotable(&found.paper).text, found))),
        );
    }

    let mut rows = Vec::new();
    for (citation, citance) in
        citations.into_iter().filter_map(|citation| Some((citation, manuscript.citance(citation)?)))
    {
        let found = cited.get(citation.key.as_str());
        rows.push(Row {
            key: &citation.key,
            place: Place::of(&citation.span),
            paper: found.and_then(|(_, cited)| cited.id()),
            basis: found.map_or(Basis::None, |(text, _)| text.basis),
            spans: found
                .map_or(Ok(Vec::new()), |(text, _)| engine.judge.evidence(text, &citance).map(|found| found.spans))?,
            sentence: citance.sentence,
        });
    }
    match args.format {
        Format::Json => print_json(&json!({"citations": rows}))?,
        Format::Text => rows.iter().try_for_each(|row| print(row, cited.get(row.key).map(|(_, cited)| cited)))?,
    }
    if rows.iter().all(|row| row.basis == Basis::None) && !rows.is_empty() {
        tracing::info!(
            "there is no text of any of these works; `citance graph sync` fetches some, and `citance graph add` takes PDFs"
        );
    }
    Ok(Status::Fine)
}

fn print(row: &Row, cited: Option<&Cited>) -> Result<()> {
    say!("{}  {}\n  {}", row.place, row.key, row.sentence)?;
    let Some(cited) = cited else { return say!("  No entry has this key.\n") };
    let id = cited.id().map(|id| format!(" ({id})")).unwrap_or_default();
    let state = match row.basis {
        Basis::None => ": there is no text of it",
        Basis::Abstract => ", from its abstract alone",
        Basis::FullText => "",
    };
    say!("  {}{}{id}{state}", if cited.paper.is_retracted() { "RETRACTED: " } else { "" }, cited.paper.title)?;
    row.spans.iter().try_for_each(|span| say!("  > {}  [{}]", span.text, span.place()))?;
    if row.spans.is_empty() && row.basis != Basis::None {
        say!("  No close passage.")?;
    }
    cited.remarks.iter().try_for_each(|remark| say!("  {remark}"))?;
    say!("")
}
