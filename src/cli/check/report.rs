//! What a check found, and how much it could look at.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use crate::checks::{Facts, Finding, Severity};
use crate::cli::output::{count, relative};
use crate::evidence::Basis;
use crate::workspace::{Analysis, Engine, Gathered};

pub struct Report {
    pub manuscripts: Vec<(Arc<Analysis>, Arc<Facts>)>,
    pub findings: Vec<Finding>,
    /// What could not be checked, and why.
    pub caveats: Vec<String>,
}

/// How many citations were checked against how much of their works.
#[derive(Default, Serialize)]
pub struct Coverage {
    pub manuscripts: Vec<String>,
    pub citations: usize,
    pub full_text: usize,
    pub r#abstract: usize,
    pub none: usize,
}

impl Report {
    pub fn of(analyses: &[Arc<Analysis>], engine: &Engine) -> Result<Self> {
        let (mut manuscripts, mut caveats) = (Vec::new(), Vec::new());
        for analysis in analyses {
            let Gathered { facts, model_failure } = engine.facts(analysis, &|| Ok(()))?;
            caveats.extend(
                model_failure.map(|error| format!("no citation was checked against its work's text: {error:#}")),
            );
            if !analysis.manuscript.references.are_complete {
                let root = relative(analysis.manuscript.root.path());
                caveats.push(format!("{root} has a bibliography that could not be read, so its keys were not checked"));
            }
            manuscripts.push((Arc::clone(analysis), Arc::new(facts)));
        }
        caveats.dedup();
        let findings = Analysis::merged_findings(&manuscripts);
        Ok(Self { manuscripts, findings, caveats })
    }

    pub fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::default();
        for (analysis, facts) in &self.manuscripts {
            coverage.manuscripts.push(relative(analysis.manuscript.root.path()));
            for citation in &analysis.manuscript.citations {
                let judged =
                    facts.get(&citation.key).filter(|known| !known.evidence.is_empty() && citation.is_in_prose());
                coverage.citations += 1;
                *match judged.map_or(Basis::None, |known| known.basis) {
                    Basis::FullText => &mut coverage.full_text,
                    Basis::Abstract => &mut coverage.r#abstract,
                    Basis::None => &mut coverage.none,
                } += 1;
            }
        }
        coverage
    }

    /// Its closing sentences.
    pub fn summary(&self) -> Vec<String> {
        let Coverage { manuscripts, citations, full_text, r#abstract, none } = self.coverage();
        let tally = [Severity::Error, Severity::Warning, Severity::Hint].map(|severity| {
            count(self.findings.iter().filter(|finding| finding.severity == severity).count(), &severity.to_string())
        });
        let mut works = self.manuscripts.iter().flat_map(|(_, facts)| facts.values()).peekable();
        let is_unsynced = works.peek().is_some() && works.all(|known| known.paper().is_none());
        let advice =
            "The graph has none of the cited works; `citance graph sync` fetches their metadata, notices and text.";
        [
            format!("Checked {} in {}: {}.", count(citations, "citation"), manuscripts.join(", "), tally.join(", ")),
            format!(
                "Against the cited works: {full_text} with full text, {abstract} with an abstract, {none} not at all."
            ),
        ]
        .into_iter()
        .chain(is_unsynced.then(|| advice.into()))
        .collect_vec()
    }
}
