//! A draft in the making: its sentences, how each is written in its place, and what the whole is worth.
//!
//! Worth is in points of ROUGE-1 and ROUGE-2, as the selector expects them. Its flaws are priced in the same points.

use itertools::Itertools;

use super::candidate::{Candidate, Reading};
use super::flaws;
use super::genre::Genre;
use super::lines::{Line, Lines};
use super::selector::Tally;
use super::wording::{Glossary, Trimmed, without_frame};
use crate::manuscript::Role;

/// A sentence that has more of another's topics than this says the same thing again.
const MOST_OVERLAP: f32 = 0.7;
/// Words are counted for the plan as a whole, which rewards variety, and for each sentence alone, which keeps it to the
/// point. This is the share of the second count.
const FOCUS: f32 = 0.1;
/// A sentence that scores 1 would match about this many words and pairs for each of its words.
const MATCHES_PER_WORD: f32 = 2.3;
/// A draft is left short rather than have more than this share of its length be the problem.
const MOST_PROBLEM: f32 = 0.7;
const ALTERNATIVES: usize = 2;

#[derive(Clone)]
pub struct Plan<'a> {
    pub lines: Lines<'a>,
    pub words: usize,
    pub wanted_words: usize,
    genre: Genre,
    tally: Tally,
    /// The words and pairs that its sentences are expected to share with the abstract, each sentence on its own.
    merit: f32,
    flaws: f32,
}

impl<'a> Plan<'a> {
    pub fn empty(reading: &Reading, wanted_words: usize) -> Self {
        Self {
            lines: Lines::default(),
            words: 0,
            wanted_words,
            genre: reading.genre,
            tally: reading.forecast.tally(),
            merit: 0.0,
            flaws: 0.0,
        }
    }

    /// The plan with one more sentence, unless that would lack its antecedent, say something twice or be padding.
    ///
    /// `overlap` gives that sentence's overlap with another.
    pub fn with(&self, next: &'a Candidate, overlap: impl Fn(&Candidate) -> f32, reading: &Reading) -> Option<Self> {
        let is_linked = self.lines.leads_to(next);
        let overlap = self.lines.said().map(overlap).fold(0.0, f32::max);
        let is_padding =
            next.role == Role::Problem && (self.words + next.words) as f32 > MOST_PROBLEM * self.wanted_words as f32;
        if (next.leans_on_previous && !is_linked) || is_padding || overlap > MOST_OVERLAP {
            return None;
        }
        let markup = written(&self.lines, next, &next.markup, reading.glossary);
        let mut longer = self.clone();
        longer.words += markup.split(' ').count();
        longer.tally.add(&next.grams, &reading.forecast);
        longer.merit += MATCHES_PER_WORD * next.score * next.words as f32;
        longer.flaws += flaws::of_next(&self.lines, next, overlap);
        longer.lines.0.push(Line { candidate: next, markup: markup.into() });
        Some(longer)
    }

    /// The best other sentences that could stand in one line's place. Each is as it would be written there.
    ///
    /// A line that the next goes on from has none.
    pub fn alternatives(&self, line: usize, shortlist: &'a [Candidate], reading: &Reading) -> Vec<Line<'a>> {
        let is_leant_on = |next: &Line| next.candidate.leans_on_previous || next.candidate.markup.linked.is_some();
        let next = self.lines.0.get(line + 1);
        if next.is_some_and(|next| is_leant_on(next) && Lines(self.lines.0[..=line].to_vec()).leads_to(next.candidate))
        {
            return Vec::new();
        }
        let before = Self { lines: Lines(self.lines.0[..line].to_vec()), ..self.clone() };
        let is_new = |other: &Candidate| {
            self.lines.said().enumerate().all(|(at, said)| {
                said.sentence != other.sentence && (at == line || said.overlap(other) <= MOST_OVERLAP)
            })
        };
        let others = shortlist.iter().filter(|other| other.role == self.lines.0[line].candidate.role && is_new(other));
        let ranked = others.sorted_by(|a, b| b.score.total_cmp(&a.score));
        let ranked = ranked.unique_by(|other| other.sentence);
        ranked.filter_map(|other| before.with(other, |_| 0.0, reading)?.lines.0.pop()).take(ALTERNATIVES).collect()
    }

    /// Its lines as they are printed.
    pub fn in_plain_text(&self, reading: &Reading) -> Vec<String> {
        let plain = |(at, line): (usize, &Line)| {
            written(&Lines(self.lines.0[..at].to_vec()), line.candidate, &line.candidate.plain, reading.glossary)
        };
        self.lines.0.iter().enumerate().map(plain).collect()
    }

    /// What it is worth as it stands.
    pub fn worth(&self) -> f32 {
        200.0 * self.matches() / (self.words + self.wanted_words) as f32
            - self.flaws
            - flaws::of_whole(&self.lines, self.genre, self.words, self.wanted_words)
    }

    /// What it would be worth if it went on as it has begun.
    pub fn promise(&self) -> f32 {
        (100.0 * self.matches() - self.flaws * self.wanted_words as f32) / self.words.max(1) as f32
    }

    fn matches(&self) -> f32 {
        (1.0 - FOCUS) * self.tally.matches + FOCUS * self.merit
    }
}

/// The sentence after these lines: with the link that it may keep, one "In this paper" in all, and each acronym
/// defined once.
fn written(before: &Lines, next: &Candidate, trimmed: &Trimmed, glossary: &Glossary) -> String {
    let unframed = before.has_own_work().then(|| without_frame(&trimmed.alone)).flatten();
    let linked = trimmed.linked.as_ref().filter(|_| before.leads_to(next));
    let mut text = unframed.unwrap_or_else(|| linked.unwrap_or(&trimmed.alone).clone());
    let mentions = if next.acronyms.is_empty() { Vec::new() } else { glossary.mentions(&text) };
    let mut untouched = text.len();
    for mention in mentions.into_iter().rev() {
        let is_defined = before.said().any(|said| said.acronyms.contains(&mention.short));
        let edit = if is_defined { mention.shortening } else { mention.defining };
        // One acronym can be part of another's long form.
        if let Some((place, words)) = edit.filter(|(place, _)| place.end <= untouched) {
            untouched = place.start;
            text.replace_range(place, &words);
        }
    }
    text
}
