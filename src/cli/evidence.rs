//! `citance evidence`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::Status;
use super::output::{Format, Place, print_json, relative, say};
use crate::engine::Engine;
use crate::evidence::{ReferenceSpan, Verdict};
use crate::graph::PaperId;
use crate::library::{Basis, CitedWork, Origin};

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
    verdict: Verdict,
    #[serde(skip)]
    remark: Option<String>,
    #[serde(serialize_with = "as_quoted")]
    spans: &'a [ReferenceSpan],
    #[serde(skip)]
    work: Option<&'a CitedWork>,
}

fn as_quoted<S: Serializer>(spans: &[ReferenceSpan], output: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Quoted<'a> {
        text: &'a str,
        section: &'a str,
        page: Option<u32>,
        score: f32,
    }
    output.collect_seq(spans.iter().map(|span| Quoted {
        text: &span.text,
        section: &span.section,
        page: span.page,
        score: span.score,
    }))
}

pub fn run(args: &Args, engine: &Arc<Engine>) -> Result<Status> {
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
    let reviews = super::reviews(engine, &analysis, citations.iter().map(|citation| citation.key.as_str()))?;
    let mut failures =
        reviews.works.values().flat_map(|review| review.work.graph_failure.iter().chain(&review.model_failure));
    if let Some(failure) = failures.next() {
        bail!("{failure}");
    }

    let rows = citations.into_iter().filter_map(|citation| {
        let (citance, review) = (manuscript.citance(citation)?, reviews.works.get(&citation.key));
        let (work, evidence) = (review.map(|it| &it.work), review.and_then(|it| it.evidence.get(&citance)));
        Some(Row {
            key: &citation.key,
            place: Place::of(&citation.span),
            paper: work.and_then(CitedWork::id),
            basis: work.map_or(Basis::None, CitedWork::basis),
            spans: evidence.map_or(&[], |evidence| &evidence.spans),
            verdict: evidence.map_or(Verdict::Unchecked, |evidence| evidence.verdict),
            remark: analysis.verdict_in_words(citation, evidence),
            sentence: citance.sentence,
            work,
        })
    });
    let rows = rows.collect_vec();
    match args.format {
        Format::Json => print_json(&json!({"citations": rows}))?,
        Format::Text => rows.iter().try_for_each(print)?,
    }
    if rows.iter().all(|row| row.basis == Basis::None) && !rows.is_empty() {
        tracing::info!(
            "there is no text of any of these works; `citance library add` takes your PDFs, and `citance graph sync` fetches some"
        );
    }
    super::lacking_verdicts(reviews.works.values()).inspect(|advice| tracing::info!("{advice}"));
    Ok(Status::Fine)
}

fn print(row: &Row) -> Result<()> {
    say!("{}  {}\n  {}", row.place, row.key, row.sentence)?;
    let Some(work) = row.work else { return say!("  No entry has this key.\n") };
    let id = work.id().map(|id| format!(" ({id})")).unwrap_or_default();
    let state = match (row.basis, &work.pdf) {
        (Basis::None, _) => ": there is no text of it".into(),
        (Basis::Abstract, _) => ", from its abstract alone".into(),
        (Basis::FullText, Some(path)) if work.origin == Origin::Pdf => format!(", from {}", relative(path)),
        (Basis::FullText, _) => String::new(),
    };
    say!("  {}{}{id}{state}", if work.paper.is_retracted() { "RETRACTED: " } else { "" }, work.paper.title)?;
    row.remark.iter().try_for_each(|remark| say!("  {remark}"))?;
    row.spans.iter().try_for_each(|span| say!("  > {}  [{}]", span.text, span.place()))?;
    if row.spans.is_empty() && row.basis != Basis::None {
        say!("  No close passage.")?;
    }
    work.remarks.iter().try_for_each(|remark| say!("  {remark}"))?;
    say!("")
}
