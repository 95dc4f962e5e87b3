//! `citance graph export`

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::cli::output::print_json;
use crate::graph::{BODY_FIELDS, Quality, Record, Work};
use crate::workspace::Engine;

pub fn run(manuscript: Option<&Path>, with_full_text: bool, engine: &Engine) -> Result<()> {
    let print = |mut record: Record| {
        record.retain(|field, _| with_full_text || !BODY_FIELDS.contains(&field.as_str()));
        print_json(&record)
    };
    let Some(file) = manuscript else {
        let graph = super::graph_here(engine)?;
        return graph.ids()?.iter().try_for_each(|id| graph.record(id)?.map_or(Ok(()), print));
    };
    let analysis = crate::cli::analyse_and_warn(file)?;
    let graph = engine.graph(&analysis.config.graphs)?;
    // Sorted, so that a snapshot under version control changes little.
    let mut records = BTreeMap::new();
    for cited in engine.all_cited(&graph, &analysis) {
        let (key, cited) = cited?;
        let works = analysis.entry(key).as_ref().map(Work::of_entry).into_iter();
        for work in works.chain(cited.resolution.paper().map(Work::of_paper)) {
            records.extend(graph.notes(&work)?);
        }
        if cited.id().is_some() || cited.paper.quality() > Quality::Abstract {
            let mut record = graph.record(&cited.paper.id)?.unwrap_or_default();
            record.extend(cited.paper.record());
            records.insert(cited.paper.id, record);
        }
    }
    records.into_values().try_for_each(print)
}
