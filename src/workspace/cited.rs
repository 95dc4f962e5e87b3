//! The best text that there is of a cited work: from the graph, the entry's PDF, or its `abstract` field.

use anyhow::Result;
use itertools::Itertools;

use super::{Analysis, Engine};
use crate::bibliography::Entry;
use crate::graph::{Graph, Paper, PaperId, Quality, Resolution, TextSource, Work};
use crate::ingest::library::{self, Document};

pub struct Cited {
    /// Its id in the graph, if it is there.
    pub id: Option<PaperId>,
    /// All that is known of it, from wherever.
    pub paper: Paper,
    /// What the author should know of a match that was doubtful, or of a PDF that was not used.
    pub remarks: Vec<String>,
}

impl Engine {
    /// Which paper of the graph a key means.
    pub fn resolve(&self, graph: &Graph, analysis: &Analysis, key: &str) -> Result<Resolution> {
        analysis.entry(key).map_or(Ok(Resolution::Absent), |entry| resolve_entry(graph, analysis, key, &entry))
    }

    /// `None` if no entry has the key. A PDF that has not been read yet is read now.
    pub fn cited(&self, graph: &Graph, analysis: &Analysis, key: &str) -> Result<Option<Cited>> {
        let Some(entry) = analysis.entry(key) else { return Ok(None) };
        let mut cited = match resolve_entry(graph, analysis, key, &entry)? {
            Resolution::Found(paper) => Cited { id: Some(paper.id.clone()), paper: *paper, remarks: Vec::new() },
            Resolution::Doubtful(why) => {
                let remark = format!(
                    "The graph is not quoted, because the match is doubtful: {why}. If it is this work, pin it in citance.toml."
                );
                Cited { id: None, paper: library::described_by(&entry), remarks: vec![remark] }
            }
            Resolution::Absent => Cited { id: None, paper: library::described_by(&entry), remarks: Vec::new() },
        };
        if cited.paper.quality() < Quality::Extracted || cited.paper.text_source == Some(TextSource::Pdf) {
            cited.paper.absorb(library::described_by(&entry));
            match Document::of_entry(&entry, &self.pdfs) {
                Some(Ok(document)) => cited.paper.absorb(document.into_incoming(Some(&entry)).paper),
                Some(Err(error)) => cited.remarks.push(format!("{error:#}.")),
                None => {}
            }
        }
        Ok(Some(cited))
    }

    /// Each defined key that the manuscript cites, once, the most cited first.
    pub fn all_cited<'a>(
        &self,
        graph: &Graph,
        analysis: &'a Analysis,
    ) -> impl Iterator<Item = Result<(&'a str, Cited)>> {
        let keys = analysis.manuscript.citations.iter().map(|citation| citation.key.as_str());
        let counts = keys.clone().counts();
        let keys = keys.unique().sorted_by_key(|key| std::cmp::Reverse(counts[key]));
        keys.filter_map(|key| self.cited(graph, analysis, key).map(|cited| Some((key, cited?))).transpose())
    }

    /// Reads the PDFs of the cited entries, so that a hover need not wait for one.
    pub fn read_pdfs(&self, analysis: &Analysis) {
        for path in analysis.cited_entries().filter_map(|entry| library::attachments(&entry).next()) {
            // The hover says what is wrong with one.
            Document::read(&path, &self.pdfs).ok();
        }
    }
}

/// A pin, on the key as cited or as defined, comes before any match.
fn resolve_entry(graph: &Graph, analysis: &Analysis, key: &str, entry: &Entry) -> Result<Resolution> {
    let Some(id) = [key, entry.key.text()].into_iter().find_map(|key| analysis.config.pins.get(key)) else {
        return graph.resolve(&Work::of_entry(entry));
    };
    let absent = || Resolution::Doubtful(format!("citance.toml pins it to {id}, which is not in the graph"));
    Ok(graph.paper(id)?.map_or_else(absent, |paper| Resolution::Found(paper.into())))
}
