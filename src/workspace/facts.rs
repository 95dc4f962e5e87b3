//! Gathers what the rules need from the graph and the models.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Analysis, Engine};
use crate::checks::{Facts, Known};
use crate::evidence::Basis;
use crate::graph::Work;
use crate::manuscript::Citation;

/// Facts, and why they have no evidence if they have none.
pub struct Gathered {
    pub facts: Facts,
    pub model_failure: Option<anyhow::Error>,
}

impl Engine {
    /// `proceed` is called now and then, and its error ends the work.
    pub fn facts(&self, analysis: &Analysis, proceed: &(dyn Fn() -> Result<()> + Sync)) -> Result<Gathered> {
        let (graph, model_failure) = (self.graph(&analysis.config.graphs)?, OnceLock::new());
        let look_up = |(key, citations): (&String, Vec<&Citation>)| {
            proceed()?;
            let (Some(entry), Some(cited)) = (analysis.entry(key), self.cited(&graph, analysis, key)?) else {
                return Ok(None);
            };
            let (work, quotable) = (Work::of_entry(&entry), self.quotable(&cited.paper));
            let (basis, mut evidence) = (quotable.text.basis, HashMap::new());
            if basis != Basis::None && model_failure.get().is_none() {
                let citances = citations.iter().filter_map(|citation| analysis.manuscript.citance(citation));
                let judged = citances.map(|citance| self.evidence(&quotable, &citance).map(|found| (citance, found)));
                match judged.collect() {
                    Ok(judged) => evidence = judged,
                    Err(error) => drop(model_failure.set(error)),
                }
            }
            // A pin says which work is meant, whatever the services make of the entry.
            let lookup = if analysis.pin(key).is_some() { Default::default() } else { graph.lookup(&work)? };
            let (resolution, notices) = (cited.resolution, cited.paper.notices);
            Ok(Some((key.clone(), Known { work, resolution, notices, lookup, basis, evidence })))
        };
        let by_key = analysis.manuscript.citations.iter().into_group_map_by(|citation| &citation.key);
        let facts = by_key.into_par_iter().map(look_up).filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok(Gathered { facts, model_failure: model_failure.into_inner() })
    }
}
