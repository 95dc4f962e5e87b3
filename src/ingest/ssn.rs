//! SSN files: one paper to a line.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;

use super::json_lines;
use crate::graph::{Paper, PaperId, Record, Store};

/// Papers to a transaction, which is the most that a killed import loses.
const BATCH: usize = 500;

/// A record that is known to read as a paper.
#[derive(Deserialize)]
#[serde(try_from = "Record")]
struct Checked(PaperId, Record);

impl TryFrom<Record> for Checked {
    type Error = serde_json::Error;

    fn try_from(record: Record) -> Result<Self, Self::Error> {
        Ok(Self(Paper::deserialize(&record)?.id, record))
    }
}

/// Adds the file's papers to the store and counts them. Each bad line goes to `report` and costs only itself.
pub fn import(path: &Path, store: &Store, mut report: impl FnMut(anyhow::Error)) -> Result<usize> {
    let mut papers = 0;
    let records = json_lines::read::<Checked>(path)?.filter_map(|line| line.map_err(&mut report).ok());
    for batch in &records.chunks(BATCH) {
        let batch = batch.map(|Checked(id, record)| (id, record)).collect_vec();
        papers += batch.len();
        store.add(batch)?;
    }
    Ok(papers)
}
