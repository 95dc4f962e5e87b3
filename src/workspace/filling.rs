//! Adding to the store: from PDFs, and from open services.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::{Analysis, Engine};
use crate::bibliography::Entry;
use crate::graph::{PaperId, Store, Work};
use crate::ingest::Intake;
use crate::ingest::library::Document;
use crate::ingest::sync::{Report, Sync, Wanted};

impl Engine {
    pub fn intake(&self, graph_files: &[std::path::PathBuf]) -> Result<Intake> {
        let store = Arc::new(Store::open(&self.store)?);
        Ok(Intake::new(Arc::clone(&store), self.graph_of(graph_files)?.with(store)))
    }

    /// Adds a PDF, described by whichever of the entries it is of. The inner error is the PDF's own fault.
    pub fn add_pdf(&self, intake: &mut Intake, path: &Path, entries: &[Entry]) -> Result<Result<PaperId>> {
        let document = match Document::read(path, &self.pdfs) {
            Ok(document) => document,
            Err(error) => return Ok(Err(error)),
        };
        let entry = entries.iter().find(|entry| document.is_of(entry));
        let incoming = document.into_incoming(entry);
        Ok(Ok(intake.add(&Work::of_paper(&incoming.paper), incoming)?.id))
    }

    pub fn sync(
        &self,
        analysis: &Analysis,
        proceed: &dyn Fn() -> Result<()>,
        advance: &dyn Fn(&str),
    ) -> Result<Report> {
        let graph = self.graph(&analysis.config.graphs)?;
        let wanted = self.all_cited(&graph, analysis).filter_map_ok(|(key, cited)| {
            // A pin says which work is meant, whatever the entry says.
            let is_pinned = cited.id().is_some() && analysis.pin(key).is_some();
            let work = if is_pinned { Work::of_paper(&cited.paper) } else { Work::of_entry(&analysis.entry(key)?) };
            Some(Wanted { key: key.into(), work, quality: cited.paper.quality() })
        });
        Sync::new(&self.replies, self.is_offline, proceed)?.run(
            wanted.try_collect()?,
            self.intake(&analysis.config.graphs)?,
            advance,
        )
    }
}
