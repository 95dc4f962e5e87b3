//! What fills the graph: SSN files, PDFs and open services.

mod cache;
pub mod isolated;
pub mod json_lines;
pub mod library;
mod pdf;
mod retraction_watch;
pub mod ssn;
pub mod sync;

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

pub use cache::Cache;

use crate::graph::{Graph, Lookup, Paper, PaperId, Resolution, Store, Work};

/// A paper from outside, whose id is still to be settled.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Incoming {
    pub paper: Paper,
    /// Its reference list: each a printed reference, a title or a DOI.
    pub references: Vec<String>,
}

/// Adds papers to a store so that one work stays one paper.
pub struct Intake {
    store: Arc<Store>,
    graph: Graph,
    unlinked: Vec<(PaperId, Vec<String>)>,
}

impl Intake {
    /// `graph` must include the store.
    pub fn new(store: Arc<Store>, graph: Graph) -> Self {
        Self { store, graph, unlinked: Vec::new() }
    }

    /// Merges the paper into what the graph has of the work, and returns the result.
    pub fn add(&mut self, work: &Work, Incoming { paper, references }: Incoming) -> Result<Paper> {
        // Two DOIs can be one work's, but a merge cannot be undone.
        let mut merged = match self.graph.resolve(work)? {
            Resolution::Found(known) if !Work::of_paper(&paper).has_other_doi(&known) => *known,
            _ => {
                // Its identifier may be taken, by the work that it was mistyped for.
                let named = paper.identifiers().first().map(|identifier| PaperId(identifier.to_string()));
                let is_free = |id: &PaperId| self.graph.record(id).is_ok_and(|known| known.is_none());
                let id = named.filter(is_free).unwrap_or_else(|| paper.id_by_content());
                self.graph.paper(&id)?.unwrap_or(Paper { id, ..Paper::default() })
            }
        };
        merged.absorb(paper);
        self.store.add([merged.record().try_into()?])?;
        self.unlinked.push((merged.id.clone(), references));
        Ok(merged)
    }

    pub fn note(&self, work: &Work, lookup: &Lookup) -> Result<()> {
        self.store.note(work, lookup)
    }

    /// Turns the reference lists into edges. This comes last, so that papers added together can cite each other.
    pub fn finish(self) -> Result<()> {
        for (id, references) in self.unlinked {
            let known = self.graph.paper(&id)?.map(|paper| paper.references).unwrap_or_default();
            let found: Vec<_> = references
                .iter()
                .map(|reference| self.graph.resolve_reference(reference))
                .flatten_ok()
                .try_collect()?;
            let cited = known.into_iter().chain(found).filter(|cited| *cited != id).unique().collect();
            self.store.link(&[(id, cited)])?;
        }
        Ok(())
    }
}
