//! What a check found, and how much it could look at.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use crate::checks::{Finding, Severity};
use crate::cli::output::{Place, count, relative};
use crate::engine::Engine;
use crate::evidence::{Review, Reviews};
use crate::jobs::Cancellation;
use crate::library::Basis;
use crate::manuscript::Manuscript;
use crate::workspace::{Analysis, Assessment, assess};

/// The summary counts the rest, and the JSON lists them all.
const MOST_GAPS_SHOWN: usize = 20;

pub struct Report {
    pub manuscripts: Vec<(Arc<Analysis>, Arc<Reviews>)>,
    pub findings: Vec<Finding>,
    /// How many more there are, which the baseline has too.
    pub known: usize,
    /// What could not be checked, and why.
    pub caveats: Vec<String>,
    /// What should have been checked and was not. The run fails for these.
    pub failures: Vec<String>,
}

/// How many citations were checked against how much of their works.
#[derive(Default, Serialize)]
pub struct Coverage {
    pub manuscripts: Vec<String>,
    pub citations: usize,
    pub full_text: usize,
    pub r#abstract: usize,
    pub none: usize,
    /// Of the citations that stand in a sentence and have an entry.
    pub backed: usize,
    pub doubtful: usize,
    pub marked: usize,
    pub without_text: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_checked: Vec<NotChecked>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
}

/// A part of a manuscript that is missing, or that could not be followed.
#[derive(Serialize)]
pub struct NotChecked {
    #[serde(flatten)]
    place: Place,
    /// `citations`, or `keys` if it is a bibliography.
    what: &'static str,
    reason: String,
}

impl Report {
    /// Each manuscript is checked on its own, as far as it can be. `unread` says why there are no more of them.
    pub fn of(analyses: &[Arc<Analysis>], unread: &[anyhow::Error], engine: &Arc<Engine>) -> Self {
        let (mut manuscripts, mut caveats) = (Vec::new(), Vec::new());
        let mut failures = unread.iter().map(|error| format!("{error:#}")).collect_vec();
        for analysis in analyses {
            let root = relative(analysis.manuscript.root.path());
            let reviews = crate::cli::reviews(engine, analysis, analysis.cited_keys());
            let mut reviews =
                reviews.inspect_err(|error| failures.push(format!("{root}: {error:#}"))).unwrap_or_default();
            match engine.proofread(analysis, &Cancellation::default()) {
                Ok(own) => reviews.own = own,
                Err(error) => caveats.push(format!("the abstract was not checked against the body: {error:#}")),
            }
            for (key, review) in analysis.cited_keys().filter_map(|key| reviews.works.get_key_value(key)) {
                let Review { work, model_failure, evidence, .. } = &**review;
                failures.extend(work.graph_failure.iter().map(|why| format!("the graph was not asked: {why}")));
                caveats.extend(work.remarks.iter().map(|remark| format!("{key}: {}", remark.trim_end_matches('.'))));
                let lost = if evidence.is_empty() {
                    "no citation was checked against its work's text"
                } else {
                    "verdicts are missing"
                };
                caveats.extend(model_failure.iter().map(|why| format!("{lost}: {why}")));
            }
            let Manuscript { references, missing, .. } = &analysis.manuscript;
            if !references.are_complete
                && references.databases.is_empty()
                && references.items.is_empty()
                && missing.is_empty()
            {
                failures.push(format!("{root} has no bibliography that could be followed; name one in citance.toml"));
            } else if !references.are_complete || analysis.bibliography.may_lack_keys() {
                caveats.push(format!("{root} has a bibliography that could not be read, so its keys were not checked"));
            }
            manuscripts.push((Arc::clone(analysis), Arc::new(reviews)));
        }
        let [caveats, failures] = [caveats, failures].map(|all| all.into_iter().unique().collect());
        Self { findings: Analysis::merged_findings(&manuscripts), known: 0, manuscripts, caveats, failures }
    }

    pub fn coverage(&self) -> Coverage {
        let mut coverage =
            Coverage { failures: self.failures.clone(), caveats: self.caveats.clone(), ..Coverage::default() };
        for (analysis, reviews) in &self.manuscripts {
            coverage.manuscripts.push(relative(analysis.manuscript.root.path()));
            for assessed in assess(analysis, reviews, |_| true) {
                match assessed.assessment {
                    Assessment::Backed => coverage.backed += 1,
                    Assessment::Doubtful => coverage.doubtful += 1,
                    Assessment::Marked => coverage.marked += 1,
                    Assessment::WithoutText => coverage.without_text += 1,
                    Assessment::Unclear | Assessment::Unchecked | Assessment::Pending => {}
                }
            }
            for citation in &analysis.manuscript.citations {
                let judged = reviews
                    .works
                    .get(&citation.key)
                    .filter(|review| !review.evidence.is_empty() && citation.is_in_prose());
                coverage.citations += 1;
                *match judged.map_or(Basis::None, |review| review.work.basis()) {
                    Basis::FullText => &mut coverage.full_text,
                    Basis::Abstract => &mut coverage.r#abstract,
                    Basis::None => &mut coverage.none,
                } += 1;
            }
        }
        let gaps = self.manuscripts.iter().flat_map(|(analysis, _)| analysis.manuscript.gaps());
        coverage.not_checked = gaps
            .unique_by(|gap| (gap.problem.span.place(), &gap.problem.message))
            .map(|gap| NotChecked {
                place: Place::of(&gap.problem.span),
                what: if gap.is_bibliography { "keys" } else { "citations" },
                reason: gap.problem.message.clone(),
            })
            .collect();
        coverage
    }

    /// Its closing sentences.
    pub fn summary(&self) -> Vec<String> {
        let Coverage {
            manuscripts,
            citations,
            full_text,
            r#abstract,
            none,
            backed,
            doubtful,
            marked,
            without_text,
            not_checked,
            failures,
            ..
        } = self.coverage();
        let gaps = not_checked.iter().map(|NotChecked { place, what, reason }| {
            format!("Not checked: {what} that depend on {place}, where {reason}.")
        });
        let further = not_checked.len().saturating_sub(MOST_GAPS_SHOWN);
        let tally = [Severity::Error, Severity::Warning, Severity::Hint].map(|severity| {
            count(self.findings.iter().filter(|finding| finding.severity == severity).count(), &severity.to_string())
        });
        let mut works = self.manuscripts.iter().flat_map(|(_, reviews)| reviews.works.values()).peekable();
        let is_unsynced =
            self.failures.is_empty() && works.peek().is_some() && works.all(|review| review.work.matched().is_none());
        let advice =
            "The graph has none of the cited works; `citance graph sync` fetches their metadata, notices and text.";
        [
            format!("Checked {} in {}: {}.", count(citations, "citation"), manuscripts.join(", "), tally.join(", ")),
            format!(
                "Against the cited works: {full_text} with full text, {abstract} with an abstract, {none} not at all."
            ),
            format!("Citations: {backed} backed, {doubtful} doubtful, {marked} marked as checked, {without_text} without text."),
        ]
        .into_iter()
        .chain((self.known > 0).then(|| format!("Left out: {} that the baseline has too.", count(self.known, "finding"))))
        .chain(gaps.take(MOST_GAPS_SHOWN))
        .chain(
            (further > 0)
                .then(|| format!("Not checked: {}, which `--format json` lists.", count(further, "more part"))),
        )
        .chain(failures.iter().map(|failure| format!("Not done: {failure}.")))
        .chain(crate::cli::lacking_verdicts(self.manuscripts.iter().flat_map(|(_, it)| it.works.values())).map(String::from))
        .chain((without_text > 0).then(|| "`citance library missing` lists the works without text.".into()))
        .chain(is_unsynced.then(|| advice.into()))
        .collect_vec()
    }
}
