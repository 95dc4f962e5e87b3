//! `citance/citations`: every citation with its verdict and quotes, the doubtful first, for an editor's review mode.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use tower_lsp::lsp_types::{Location, Url};

use super::session::Session;
use super::works::Params;
use crate::checks::Rule;
use crate::evidence::ReferenceSpan;
use crate::ide::Snapshot;
use crate::library::{CitedWork, State};
use crate::workspace::{Analysis, Assessed, Assessment, assess};

pub const METHOD: &str = "citance/citations";

#[derive(Serialize)]
pub struct Citation {
    key: String,
    location: Location,
    sentence: String,
    assessment: Assessment,
    /// In words.
    verdict: Option<String>,
    /// What the check says of it, beyond that.
    remarks: Vec<String>,
    /// None until it has been looked up.
    work: Option<Work>,
    /// `citance/quotes` gives the places of these.
    quotes: Vec<Quote>,
}

#[derive(Serialize)]
struct Work {
    title: String,
    byline: String,
    state: State,
    link: Url,
}

#[derive(Serialize)]
struct Quote {
    text: String,
    place: String,
}

pub fn citations(session: &Session, snapshot: &Snapshot, params: &Params) -> Result<Option<Vec<Citation>>> {
    let Some(analysis) = snapshot.checkable(&session.file(&params.uri))? else { return Ok(None) };
    let reviews = snapshot.reviews(&analysis);
    let all = assess(&analysis, &reviews, |_| true).into_iter().sorted_by_key(|it| it.assessment);
    Ok(Some(all.filter_map(|assessed| citation(session, &analysis, assessed)).collect()))
}

fn citation(session: &Session, analysis: &Analysis, assessed: Assessed) -> Option<Citation> {
    let Assessed { citation, assessment, sentence, work, evidence, findings } = assessed;
    let described = |work: &CitedWork| Work {
        title: work.entry.title.clone(),
        byline: work.entry.byline_and_year(),
        state: work.state(),
        link: work.link(),
    };
    let quote = |span: &ReferenceSpan| Quote { text: span.text.clone(), place: span.place() };
    let remarks = findings.into_iter().filter(|it| !matches!(it.rule, Rule::SaysOtherwise | Rule::NumberMismatch));
    Some(Citation {
        key: citation.key.clone(),
        location: session.location(&citation.span)?,
        sentence,
        assessment,
        verdict: analysis.verdict_in_words(citation, evidence),
        remarks: remarks.map(|finding| finding.message).collect(),
        work: work.map(described),
        quotes: evidence.iter().flat_map(|evidence| &evidence.spans).map(quote).collect(),
    })
}
