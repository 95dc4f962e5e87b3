//! Gathers what the rules need from the graph and the models.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::{Analysis, Engine};
use crate::checks::{Facts, Known};
use crate::evidence::{Basis, Evidence, Text};
use crate::graph::Work;
use crate::manuscript::{Citance, Citation};

/// Facts, and why they have no evidence if they have none.
pub struct Gathered {
    pub facts: Facts,
    pub model_failure: Option<anyhow::Error>,
}

impl Engine {
    /// `proceed` is called now and then, and its error ends the work.
    pub fn facts(&self, analysis: &Analysis, proceed: &dyn Fn() -> Result<()>) -> Result<Gathered> {
        let graph = self.graph(&analysis.config.graphs)?;
        let (mut facts, mut model_failure) = (Facts::new(), None);
        let by_key = analysis.manuscript.citations.iter().into_group_map_by(|citation| &citation.key);
        for (key, citations) in by_key {
            proceed()?;
            let (Some(entry), Some(cited)) = (analysis.entry(key), self.cited(&graph, analysis, key)?) else {
                continue;
            };
            let (work, text) = (Work::of_entry(&entry), self.text(&cited.paper));
            let mut evidence = HashMap::new();
            if text.basis != Basis::None && model_failure.is_none() {
                match self.judge_each(analysis, &citations, &text) {
                    Ok(judged) => evidence = judged,
                    Err(error) => model_failure = Some(error),
                }
            }
            // A pin says which work is meant, whatever the services make of the entry.
            let lookup = if analysis.pin(key).is_some() { Default::default() } else { graph.lookup(&work)? };
            let (resolution, notices) = (cited.resolution, cited.paper.notices);
            facts.insert(key.clone(), Known { work, resolution, notices, lookup, basis: text.basis, evidence });
        }
        Ok(Gathered { facts, model_failure })
    }

    fn judge_each(
        &self,
        analysis: &Analysis,
        citations: &[&Citation],
        text: &Text,
    ) -> Result<HashMap<Citance, Evidence>> {
        let citances = citations.iter().filter_map(|citation| analysis.manuscript.citance(citation));
        citances.map(|citance| self.judge.evidence(text, &citance).map(|evidence| (citance, evidence))).collect()
    }
}
