//! How much of a manuscript can be checked, and the one thing that would add most to that.

use serde::Serialize;

use super::snapshot::Snapshot;
use crate::graph::Lookup;
use crate::library::{Basis, CitedWork};
use crate::workspace::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// Point at a folder of PDFs or a Zotero library.
    Library,
    Sync,
    Model,
    Review,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Guidance {
    /// Those of defined keys that stand in a sentence.
    citations: usize,
    with_text: usize,
    /// `None` until every work has been looked up.
    next: Option<Step>,
}

pub fn guidance(snapshot: &Snapshot, analysis: &Analysis) -> Guidance {
    let (reviews, engine) = (snapshot.reviews(analysis), &snapshot.engine);
    let in_prose = analysis.manuscript.citations.iter().filter(|citation| citation.is_in_prose());
    let defined = Vec::from_iter(in_prose.filter(|citation| analysis.bibliography.find(&citation.key).is_some()));
    let works = Vec::from_iter(defined.iter().filter_map(|citation| Some(&reviews.works.get(&citation.key)?.work)));
    let with_text = works.iter().filter(|work| work.basis() != Basis::None).count();
    // A sync leaves a paper or a note for all but a few works, such as web pages.
    let is_untried =
        |work: &CitedWork| work.basis() == Basis::None && work.matched().is_none() && work.lookup == Lookup::default();
    let is_worth_fetching = 4 * works.iter().filter(|work| is_untried(work)).count() > works.len();
    let next = if is_worth_fetching && engine.library.pdfs.surveyor.holdings().folders.is_empty() {
        Step::Library
    } else if is_worth_fetching {
        Step::Sync
    } else if with_text > 0 && !engine.judge.can_read() {
        Step::Model
    } else {
        Step::Review
    };
    let is_known = !works.is_empty() && works.len() == defined.len();
    Guidance { citations: defined.len(), with_text, next: is_known.then_some(next) }
}
