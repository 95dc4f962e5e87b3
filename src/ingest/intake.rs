//! Adds papers to the store so that one work stays one paper.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::{Incoming, Reference};
use crate::bibliography::Identifier;
use crate::graph::{Graph, Lookup, Paper, PaperId, Resolution, Store, Work};

/// It sees the store alone. All projects share that, so not even an id from one project's snapshot may get into it.
pub struct Intake {
    store: Arc<Store>,
    graph: Graph,
    unlinked: Vec<(PaperId, Vec<Reference>)>,
}

impl Intake {
    pub fn new(store: Arc<Store>) -> Self {
        Self { graph: Graph::new(vec![Arc::clone(&store)]), store, unlinked: Vec::new() }
    }

    /// What the store has of the work.
    pub fn known(&self, work: &Work) -> Result<Option<Paper>> {
        Ok(match self.graph.resolve(work)? {
            Resolution::Found(paper) => Some(*paper),
            Resolution::Doubtful(_) | Resolution::Absent => None,
        })
    }

    /// Merges the paper into what the store has of the work, and returns the result.
    pub fn add(&mut self, work: &Work, Incoming { paper, references }: Incoming) -> Result<Paper> {
        // Two DOIs can be one work's, but a merge cannot be undone.
        let mut merged = match self.known(work)? {
            Some(known) if !Work::of_paper(&paper).has_other_doi(&known) => known,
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

    /// The works that two or more of the added papers cite and that the store lacks, the most cited first.
    pub fn shared_references(&self, most: usize) -> Result<Vec<Identifier>> {
        let cited = self.unlinked.iter().flat_map(|(id, references)| {
            references.iter().filter_map(move |it| Some((id, Identifier::find_in(&it.text).into_iter().next()?)))
        });
        let counts = cited.unique().counts_by(|(_, identifier)| identifier).into_iter().filter(|&(_, count)| count > 1);
        let ranked = counts.sorted_by_cached_key(|(identifier, count)| (Reverse(*count), identifier.to_string()));
        let lacking = ranked.map(|(it, _)| Ok(self.graph.known_as(&it.to_string())?.is_none().then_some(it)));
        lacking.take(most).flatten_ok().collect()
    }

    /// Turns the reference lists into edges. This comes last, so that papers added together can cite each other.
    pub fn finish(self) -> Result<()> {
        for (id, references) in self.unlinked.iter().filter(|(_, references)| !references.is_empty()) {
            let links = self.store.reading(|| self.links(id, references))?;
            self.store.add([links.record().try_into()?])?;
        }
        Ok(())
    }

    fn links(&self, id: &PaperId, references: &[Reference]) -> Result<Paper> {
        let known = self.graph.paper(id)?.map(|paper| paper.references).unwrap_or_default();
        let mut links = Paper { id: id.clone(), references: known, ..Paper::default() };
        for Reference { text, contexts } in references {
            let Some(cited) = self.graph.resolve_reference(text)?.filter(|cited| cited != id) else { continue };
            if !contexts.is_empty() {
                links.contexts.entry(cited.clone()).or_default().extend_from_slice(contexts);
            }
            links.references.push(cited);
        }
        links.contexts.values_mut().for_each(|sentences| *sentences = sentences.drain(..).unique().collect());
        Ok(links)
    }
}
