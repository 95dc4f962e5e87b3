//! Where each citation stands, in a word: what the editor shows beside it, and what the check counts.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::analysis::Analysis;
use crate::checks::Finding;
use crate::evidence::{Evidence, Reviews, Verdict};
use crate::library::{Basis, CitedWork};
use crate::manuscript::Citation;

/// In the order in which an author should look at them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Assessment {
    /// A rule has a hint on it.
    Doubtful,
    /// Read, and neither backed nor doubted.
    Unclear,
    WithoutText,
    Pending,
    /// There is no claim or no model, or the graph could not be asked.
    Unchecked,
    Backed,
    /// The author has checked it.
    Marked,
}

/// A citation, with all that its assessment rests on.
pub struct Assessed<'a> {
    pub citation: &'a Citation,
    pub assessment: Assessment,
    pub sentence: String,
    /// `None` until it has been looked up.
    pub work: Option<&'a CitedWork>,
    pub evidence: Option<&'a Evidence>,
    /// Those on the citation itself, and not on its entry.
    pub findings: Vec<Finding>,
}

impl Assessment {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Backed => "backed",
            Self::Doubtful => "doubtful",
            Self::Marked => "marked as checked",
            Self::Unclear => "unclear",
            Self::Unchecked => "unchecked",
            Self::WithoutText => "without text",
            Self::Pending => "still being read",
        }
    }
}

/// Those of the wanted citations that have a defined key and stand in a sentence.
pub fn assess<'a>(
    analysis: &'a Analysis,
    reviews: &'a Arc<Reviews>,
    is_wanted: impl Fn(&Citation) -> bool,
) -> Vec<Assessed<'a>> {
    let findings = analysis.findings(reviews);
    let by_place = findings.iter().into_group_map_by(|finding| finding.span.place());
    let assess = |citation: &'a Citation| {
        analysis.bibliography.find(&citation.key)?;
        let (citance, review) = (analysis.manuscript.citance(citation)?, reviews.works.get(&citation.key));
        let evidence = review.and_then(|review| review.evidence.get(&citance));
        let findings = by_place.get(&citation.span.place()).into_iter().flatten().copied().cloned().collect_vec();
        let assessment = match review {
            _ if analysis.is_marked(citation) => Assessment::Marked,
            _ if findings.iter().any(|finding| finding.rule.doubts_a_citation()) => Assessment::Doubtful,
            None => Assessment::Pending,
            Some(review) if review.work.graph_failure.is_some() && review.evidence.is_empty() => Assessment::Unchecked,
            Some(review) if review.work.basis() == Basis::None => Assessment::WithoutText,
            Some(review) => match evidence.map(|evidence| evidence.verdict) {
                Some(Verdict::Supported) => Assessment::Backed,
                Some(Verdict::Unclear | Verdict::Contradicted) => Assessment::Unclear,
                None if review.model_failure.is_none() => Assessment::Pending,
                Some(Verdict::Unchecked) | None => Assessment::Unchecked,
            },
        };
        let work = review.map(|review| &review.work);
        Some(Assessed { citation, assessment, sentence: citance.sentence, work, evidence, findings })
    };
    analysis.manuscript.citations.iter().filter(|citation| is_wanted(citation)).filter_map(assess).collect()
}

/// The works that have no text, each with its key and how often that is cited. The most cited come first.
pub fn without_text<'a>(analysis: &'a Analysis, reviews: &'a Reviews) -> Vec<(&'a str, &'a CitedWork, usize)> {
    let in_prose = analysis.manuscript.citations.iter().filter(|citation| citation.is_in_prose());
    let times = in_prose.counts_by(|citation| citation.key.as_str());
    let works = analysis.cited_keys().filter_map(|key| Some((key, &reviews.works.get(key)?.work, *times.get(key)?)));
    works.filter(|(_, work, _)| work.basis() == Basis::None).sorted_by_key(|&(.., times)| Reverse(times)).collect()
}
