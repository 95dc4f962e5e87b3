//! The sentences that a draft may use: the selector's best, in the order of an abstract.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::candidate::{Candidate, Reading};
use super::document::{Part, PlacedSentence};
use super::genre::Genre;
use crate::manuscript::Role;

/// How many sentences a sentence may need before it, each for the one after.
const LONGEST_CHAIN: usize = 2;
/// What a draft should have. So many sentences of each kind are listed even if they score low.
const NEEDS: [fn(&Candidate) -> bool; 4] =
    [|it| it.states_a_gap, |it| it.measures > 0, |it| it.role == Role::Result, |it| it.role == Role::Conclusion];
const OF_EACH_NEED: usize = 4;
/// Of the best sentences, so many are looked at.
const MOST_TRIED: usize = 400;
/// Sentences that are no further apart than this stay in the author's order.
const NEAR: usize = 3;

/// Of a thesis's middle chapter, this last share can give results.
const CHAPTER_ENDING: f32 = 0.15;

/// The best sentences, up to about so many words, each with the sentences that it leans on.
///
/// One that can be clipped is listed both ways.
pub fn shortlist(reading: &Reading, words: usize) -> Vec<Candidate> {
    let (mut listed, mut used, mut needs) = (BTreeMap::new(), 0, NEEDS.map(|_| OF_EACH_NEED));
    let score = |number: &usize| reading.forecast.score(*number);
    let ranked = usable(reading).sorted_by(|a, b| score(b).total_cmp(&score(a))).take(MOST_TRIED);
    for chain in ranked.filter_map(|number| chain(reading, number)) {
        let part = reading.document.sentences[chain[0].sentence].part;
        if reading.genre == Genre::Thesis && !part.sums_up() && chain[0].role != Role::Result {
            continue;
        }
        let need = NEEDS.iter().zip(&mut needs).find(|(meets, left)| **left > 0 && meets(&chain[0]));
        let is_wanted = need.map(|(_, left)| *left -= 1).is_some() || used < words;
        for link in chain.into_iter().filter(|_| is_wanted) {
            let words = link.words;
            used += if listed.insert(link.sentence, link).is_none() { words } else { 0 };
        }
    }
    let with_clipped = |whole| [reading.clipped(&whole), Some(whole)].into_iter().rev().flatten();
    in_order(listed.into_values().collect()).into_iter().flat_map(with_clipped).collect()
}

/// The numbers of the sentences whose places let them speak for the whole.
fn usable(reading: &Reading) -> impl Iterator<Item = usize> {
    reading.document.sentences.iter().positions(|PlacedSentence { part, place: (at, length), .. }| match part {
        Part::Introduction | Part::Discussion | Part::Conclusion => true,
        Part::Background | Part::BackMatter => false,
        _ => reading.genre != Genre::Thesis || *at as f32 >= (1.0 - CHAPTER_ENDING) * *length as f32,
    })
}

/// A sentence and those that it leans on, if they can all be used.
fn chain(reading: &Reading, number: usize) -> Option<Vec<Candidate>> {
    let mut chain = vec![reading.candidate(number)?];
    while let Some(first) = chain.last().filter(|first| first.leans_on_previous) {
        let opens_a_section = reading.document.sentences[first.sentence].place.0 == 0;
        if opens_a_section || chain.len() > LONGEST_CHAIN {
            return None;
        }
        chain.push(reading.candidate(first.sentence - 1)?);
    }
    Some(chain)
}

/// From the document's order to an abstract's. The problem is told as the author tells it.
fn in_order(listed: Vec<Candidate>) -> Vec<Candidate> {
    let mut placed = Vec::<(Role, f32, Candidate)>::new();
    for mut this in listed {
        let mut place = if this.role == Role::Problem || this.is_announcement { this.place - 1.0 } else { this.place };
        if let Some(&(role, before, ref previous)) = placed.last() {
            let is_near = this.role == role && this.sentence <= previous.sentence + NEAR;
            if this.leans_on_previous && this.role > role && role == Role::Problem {
                // "To solve this, we..." must come first of its role, next to the last of the role before.
                place = f32::MIN;
            } else if this.leans_on_previous || (is_near && place < before) {
                (this.role, place) = (role, before);
            }
        }
        placed.push((this.role, if this.role == Role::Problem { 0.0 } else { place }, this));
    }
    placed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    placed.into_iter().map(|(.., candidate)| candidate).collect()
}
