//! The citation graph in the SSN model: papers, who cites whom, and which paper an entry means.

mod merge;
mod neighbourhood;
mod notes;
mod notice;
mod paper;
mod resolve;
mod store;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use merge::BODY_FIELDS;
pub use neighbourhood::Neighbourhood;
pub use notes::{Lookup, OtherWork};
pub use notice::{Notice, Standing, without_stamp};
pub use paper::{Paper, PaperId, Quality, Section, TextSource};
pub use resolve::{Doubt, Resolution, Work};
pub use store::{Packed, Record, Store};

/// Stores that are read as one. Where several have a paper, the later ones fill in what the first leaves empty.
#[derive(Clone, Default)]
pub struct Graph {
    layers: Vec<Arc<Store>>,
}

#[derive(Serialize)]
pub struct Stats {
    pub papers: usize,
    /// Citations whose two papers are both in the graph.
    pub edges: usize,
}

impl Graph {
    pub fn new(layers: Vec<Arc<Store>>) -> Self {
        Self { layers }
    }

    pub fn record(&self, id: &PaperId) -> Result<Option<Record>> {
        let records: Vec<_> = self.layers.iter().map(|layer| layer.record(id)).flatten_ok().try_collect()?;
        Ok(records.into_iter().reduce(|mut first, later| {
            merge::fill(&mut first, later);
            first
        }))
    }

    pub fn paper(&self, id: &PaperId) -> Result<Option<Paper>> {
        Ok(self.record(id)?.map(Paper::deserialize).transpose()?)
    }

    pub fn ids(&self) -> Result<BTreeSet<PaperId>> {
        self.layers.iter().map(|layer| layer.ids()).flatten_ok().collect()
    }

    pub fn stats(&self) -> Result<Stats> {
        let mut papers = self.ids()?;
        papers.retain(|id| !id.is_note());
        let edges = self.layers.iter().map(|layer| layer.edges()).flatten_ok();
        let edges: HashSet<_> =
            edges.filter_ok(|(citing, cited)| papers.contains(citing) && papers.contains(cited)).try_collect()?;
        Ok(Stats { papers: papers.len(), edges: edges.len() })
    }

    /// The graph with one more store behind the others.
    pub fn with(mut self, store: Arc<Store>) -> Self {
        self.layers.push(store);
        self
    }

    fn named(&self, name: &str) -> Result<Vec<Paper>> {
        let ids: Vec<_> = self.layers.iter().map(|layer| layer.named(name)).flatten_ok().try_collect()?;
        ids.iter().unique().map(|id| self.paper(id)).flatten_ok().collect()
    }

    #[cfg(test)]
    pub fn of(records: impl IntoIterator<Item = serde_json::Value>) -> Self {
        let store = Store::temporary().unwrap();
        store.add(records.into_iter().map(|record| Packed::deserialize(record).unwrap())).unwrap();
        Self::new(vec![Arc::new(store)])
    }
}
