//! The sentences that a draft may use, and the best of them.

use std::collections::HashSet;

use itertools::Itertools;

use super::document::{Document, Role};
use super::wording::{leans_on_previous, stands_alone, without_connective};
use crate::text::{Term, stems, term, tokens};

const WORDS_OF_A_SENTENCE: std::ops::RangeInclusive<usize> = 8..=60;
/// The largest share of a sentence's word pairs that a draft may already have.
pub const DRAFT_REPETITION: f32 = 0.25;
/// A shortlist keeps two wordings of one point, so that the decoder can choose.
const SHORTLIST_REPETITION: f32 = 0.6;

/// In a text this long, the middle chapters speak of themselves and not of the whole.
const THESIS_SENTENCES: usize = 800;
/// They are left out only if the opening and closing ones have this many.
const ENOUGH_SENTENCES: usize = 50;

pub struct Candidate {
    /// Its number in the document.
    pub sentence: usize,
    pub score: f32,
    pub words: usize,
    pub tokens: Vec<String>,
    leans_on_previous: bool,
    pairs: HashSet<Term>,
}

impl Candidate {
    /// Whether the sentence makes sense with those chosen, and adds enough to them.
    pub fn fits(&self, chosen: &[&Self], max_repetition: f32) -> bool {
        let has_antecedent = !self.leans_on_previous || chosen.iter().any(|other| other.sentence + 1 == self.sentence);
        let repeated = self.pairs.iter().filter(|pair| chosen.iter().any(|other| other.pairs.contains(pair)));
        has_antecedent && repeated.count() as f32 <= max_repetition * self.pairs.len() as f32
    }
}

/// The usable sentences, best first.
pub fn candidates(document: &Document, scores: &[f32]) -> Vec<Candidate> {
    let sums_up = |role| matches!(role, Role::Introduction | Role::Discussion | Role::Conclusion);
    let summing = document.sentences.iter().filter(|sentence| sums_up(sentence.role)).count();
    let is_thesis = document.sentences.len() >= THESIS_SENTENCES && summing >= ENOUGH_SENTENCES;
    let is_wanted = |role| sums_up(role) || (!is_thesis && matches!(role, Role::Results | Role::Other));
    let usable = document.sentences.iter().zip(scores).enumerate().filter_map(|(number, (sentence, &score))| {
        let text = without_connective(&sentence.text);
        let words = text.split_whitespace().count();
        let is_usable = sentence.is_movable
            && is_wanted(sentence.role)
            && WORDS_OF_A_SENTENCE.contains(&words)
            && stands_alone(&text);
        is_usable.then(|| Candidate {
            sentence: number,
            score,
            words,
            tokens: tokens(&text),
            leans_on_previous: leans_on_previous(&text),
            pairs: stems(&text).windows(2).map(term).collect(),
        })
    });
    usable.sorted_by(|a, b| b.score.total_cmp(&a.score)).collect()
}

/// What CGSum reads: the best candidates up to a number of tokens, in the document's order.
pub fn shortlist(candidates: &[Candidate], tokens: usize) -> Vec<&Candidate> {
    pick(candidates, tokens, |candidate| candidate.tokens.len(), SHORTLIST_REPETITION)
}

/// The selector's own draft.
pub fn best(candidates: &[Candidate], words: usize) -> Vec<&Candidate> {
    pick(candidates, words + words / 10, |candidate| candidate.words, DRAFT_REPETITION)
}

fn pick(candidates: &[Candidate], limit: usize, size: fn(&Candidate) -> usize, max_repetition: f32) -> Vec<&Candidate> {
    let (mut chosen, mut used) = (Vec::new(), 0);
    // Each round starts from the top, because a choice can supply the antecedent of a better sentence.
    while 6 * used < 5 * limit
        && let Some(next) = candidates
            .iter()
            .find(|candidate| used + size(candidate) <= limit && candidate.fits(&chosen, max_repetition))
    {
        used += size(next);
        chosen.push(next);
    }
    chosen.sort_by_key(|candidate| candidate.sentence);
    chosen
}
