//! The entries of a bibliography that would best support a sentence.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;

use super::{Analysis, Engine};
use crate::bibliography::Found;
use crate::evidence::{Basis, Text};
use crate::graph::Paper;
use crate::manuscript::Citance;
use crate::text::content_stems;

/// So many entries are judged by their title and abstract, and the best of those by their whole text.
const CONSIDERED: usize = 100;
const READ_WHOLE: usize = 10;

pub struct Candidate<'a> {
    pub entry: Found<'a>,
    pub support: f32,
    pub basis: Basis,
}

impl Engine {
    /// The best first. No PDF is read for this that has not been read before.
    pub fn candidates<'a>(&self, analysis: &'a Analysis, citance: &Citance) -> Result<Vec<Candidate<'a>>> {
        let graph = self.graph(&analysis.config.graphs)?;
        let mut judged = Vec::new();
        for entry in considered(analysis, citance) {
            let Some(cited) = self.cited_at_hand(&graph, analysis, entry.key())? else { continue };
            let Paper { title, summary, .. } = &cited.paper;
            let text = Text::of(&Paper { title: title.clone(), summary: summary.clone(), ..Paper::default() });
            let support = self.judge.support(&text, citance)?;
            judged.push((Candidate { entry, support, basis: text.basis }, cited.paper));
        }
        judged.sort_by(|(a, _), (b, _)| b.support.total_cmp(&a.support));
        for (candidate, paper) in judged.iter_mut().take(READ_WHOLE) {
            let text = self.quotable(paper).text;
            (candidate.support, candidate.basis) = (self.judge.support(&text, citance)?, text.basis);
        }
        Ok(judged
            .into_iter()
            .map(|(candidate, _)| candidate)
            .sorted_by(|a, b| b.support.total_cmp(&a.support))
            .collect())
    }
}

/// Of a large bibliography, those whose titles have most of the sentence's words. Being cited already counts as one.
fn considered<'a>(analysis: &'a Analysis, citance: &Citance) -> impl Iterator<Item = Found<'a>> {
    let cited: HashSet<_> = analysis.manuscript.citations.iter().map(|citation| citation.key.as_str()).collect();
    let stems = content_stems(&citance.words).into_iter().unique().collect_vec();
    let promise = |entry: Found, words: &str| {
        stems.iter().filter(|stem| words.contains(*stem)).count() + usize::from(cited.contains(entry.key()))
    };
    let entries = analysis.bibliography.having("").enumerate();
    let ranked = entries.map(|(at, (entry, words))| ((Reverse(promise(entry, words)), at), entry));
    ranked.k_smallest_by_key(CONSIDERED, |&(rank, _)| rank).map(|(_, entry)| entry).unique_by(|entry| entry.key())
}
