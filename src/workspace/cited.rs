//! The best text that there is of a cited work: from the graph, the entry's PDF, or its `abstract` field.

use anyhow::Result;
use itertools::Itertools;

use super::{Analysis, Engine};
use crate::bibliography::Entry;
use crate::graph::{Doubt, Graph, Notice, Paper, PaperId, Quality, Resolution, TextSource, Work, without_stamp};
use crate::ingest::library::{self, Document};

pub struct Cited {
    /// What the graph has for it, without the text.
    pub resolution: Resolution,
    /// All that is known of it, from wherever.
    pub paper: Paper,
    /// What the author should know of a match that was doubtful, or of a PDF that was not used.
    pub remarks: Vec<String>,
}

impl Cited {
    /// Its id in the graph, if it is there.
    pub fn id(&self) -> Option<&PaperId> {
        self.resolution.paper().map(|paper| &paper.id)
    }
}

impl Engine {
    /// Which paper of the graph a key means.
    pub fn resolve(&self, graph: &Graph, analysis: &Analysis, key: &str) -> Result<Resolution> {
        analysis.entry(key).map_or(Ok(Resolution::Absent), |entry| resolve_entry(graph, analysis, key, &entry))
    }

    /// `None` if no entry has the key. A PDF that has not been read yet is read now.
    pub fn cited(&self, graph: &Graph, analysis: &Analysis, key: &str) -> Result<Option<Cited>> {
        self.cited_with(graph, analysis, key, |_| true)
    }

    /// As `cited`, without a PDF that has not been read yet.
    pub(super) fn cited_at_hand(&self, graph: &Graph, analysis: &Analysis, key: &str) -> Result<Option<Cited>> {
        self.cited_with(graph, analysis, key, |entry| Document::are_read(entry, &self.pdfs))
    }

    fn cited_with(
        &self,
        graph: &Graph,
        analysis: &Analysis,
        key: &str,
        takes_pdf: impl Fn(&Entry) -> bool,
    ) -> Result<Option<Cited>> {
        let Some(entry) = analysis.entry(key) else { return Ok(None) };
        let (mut resolution, mut remarks) = (resolve_entry(graph, analysis, key, &entry)?, Vec::new());
        let mut paper = match &mut resolution {
            Resolution::Found(found) => {
                let described = found.without_text();
                std::mem::replace(&mut **found, described)
            }
            Resolution::Doubtful(Doubt { why, .. }) => {
                remarks.push(format!(
                    "The graph is not quoted, because the match is doubtful: {why}. If it is this work, pin it in citance.toml."
                ));
                library::described_by(&entry)
            }
            Resolution::Absent => library::described_by(&entry),
        };
        for work in [Work::of_entry(&entry)].into_iter().chain(resolution.paper().map(Work::of_paper)) {
            paper.absorb(Paper { notices: graph.notices(&work)?, ..Paper::default() });
        }
        if [&entry.title, &paper.title].into_iter().any(|title| without_stamp(title).is_some()) {
            paper.notices.push(Notice { kind: "retraction".into(), ..Notice::default() });
        }
        if paper.authors.is_empty() {
            paper.authors = Work::of_entry(&entry).family_names;
        }
        if paper.quality() < Quality::Extracted || paper.text_source == Some(TextSource::Pdf) {
            paper.absorb(library::described_by(&entry));
            match takes_pdf(&entry).then(|| Document::of_entry(&entry, &self.pdfs)).flatten() {
                Some(Ok(document)) => paper.absorb(document.into_incoming(Some(&entry)).paper),
                Some(Err(error)) => remarks.push(format!("{error:#}.")),
                None => {}
            }
        }
        Ok(Some(Cited { resolution, paper, remarks }))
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
}

/// A pin comes before any match.
fn resolve_entry(graph: &Graph, analysis: &Analysis, key: &str, entry: &Entry) -> Result<Resolution> {
    let Some(id) = analysis.pin(key) else { return graph.resolve(&Work::of_entry(entry)) };
    let absent = || Resolution::Doubtful(format!("citance.toml pins it to {id}, which is not in the graph").into());
    Ok(graph.paper(id)?.map_or_else(absent, |paper| Resolution::Found(paper.into())))
}
