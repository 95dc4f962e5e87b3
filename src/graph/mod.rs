//! The citation graph in the SSN model: papers, who cites whom, and which paper an entry means.

mod neighbourhood;
mod paper;
mod resolve;
mod store;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use neighbourhood::Neighbourhood;
pub use paper::{Paper, PaperId};
pub use resolve::{Resolution, Work};
pub use store::{Record, Store};

/// Stores that are read as one. The first that has a paper answers for it.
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
        self.layers.iter().find_map(|layer| layer.record(id).transpose()).transpose()
    }

    pub fn paper(&self, id: &PaperId) -> Result<Option<Paper>> {
        Ok(self.record(id)?.map(Paper::deserialize).transpose()?)
    }

    pub fn stats(&self) -> Result<Stats> {
        let papers: HashSet<_> = self.layers.iter().map(|layer| layer.ids()).flatten_ok().try_collect()?;
        let edges = self.layers.iter().map(|layer| layer.edges()).flatten_ok();
        let edges: HashSet<_> = edges.filter_ok(|(_, cited)| papers.contains(cited)).try_collect()?;
        Ok(Stats { papers: papers.len(), edges: edges.len() })
    }

    fn named(&self, name: &str) -> Result<Vec<Paper>> {
        let ids: Vec<_> = self.layers.iter().map(|layer| layer.named(name)).flatten_ok().try_collect()?;
        ids.iter().unique().map(|id| self.paper(id)).flatten_ok().collect()
    }

    #[cfg(test)]
    pub fn of(records: impl IntoIterator<Item = serde_json::Value>) -> Self {
        let store = Store::temporary().unwrap();
        let keyed = |record| (Paper::deserialize(&record).unwrap().id, Record::deserialize(record).unwrap());
        store.add(records.into_iter().map(keyed)).unwrap();
        Self::new(vec![Arc::new(store)])
    }
}
