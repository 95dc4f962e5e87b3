//! The selector forecasts the abstract: which words it will have, and which sentences will stand where in it.
//!
//! The network is in `models/training/selector/`.

mod features;

use anyhow::Result;
use itertools::Itertools;

pub use features::Features;

use super::document::Document;
use crate::inference::{Model, Tensor};

/// A word or a pair of words, by its number among all of the document's.
pub type Gram = usize;

/// What a pair that the abstract has is worth, beside a word. More would cost ROUGE-1 on the validation papers.
const PAIR_WORTH: f32 = 1.5;

pub struct Forecast<'a> {
    features: Features<'a>,
    /// For each word and pair, the chance that the abstract has it at least once, at least twice, and so on.
    word_chances: Tensor,
    pair_chances: Tensor,
    scores: Tensor,
    places: Tensor,
}

impl<'a> Forecast<'a> {
    pub fn of(document: &'a Document, model: &Model) -> Result<Self> {
        let features = Features::of(document);
        let [words, pairs, token_pairs, token_sentences, parts] =
            [&features.words, &features.pairs, &features.token_pairs, &features.token_sentences, &features.parts]
                .map(|values| Tensor::vector(values.iter().copied()));
        let (shapes, pair_words, tags) =
            (Tensor::matrix(&features.shapes), Tensor::matrix(&features.pair_words), Tensor::matrix(&features.tags));
        let inputs = [
            ("words", (&words).into()),
            ("shapes", (&shapes).into()),
            ("pairs", (&pairs).into()),
            ("pair_words", (&pair_words).into()),
            ("token_pairs", (&token_pairs).into()),
            ("token_sentences", (&token_sentences).into()),
            ("parts", (&parts).into()),
            ("tags", (&tags).into()),
        ];
        let [word_chances, pair_chances, scores, places] =
            model.run(&inputs, ["word_chances", "pair_chances", "scores", "places"])?;
        Ok(Self { features, word_chances, pair_chances, scores, places })
    }

    /// How much of the document's sentence of this number the abstract is likely to have, from 0 to 1.
    pub fn score(&self, sentence: usize) -> f32 {
        self.scores.values[sentence + 1]
    }

    /// Where the abstract would say what that sentence says, from 0 for first to 1 for last.
    pub fn place(&self, sentence: usize) -> f32 {
        self.places.values[sentence + 1]
    }

    pub fn grams(&self, text: &str) -> Vec<Gram> {
        let words = self.features.word_numbers(text);
        let pairs = words.iter().tuple_windows().filter_map(|(&a, &b)| self.features.pair_number([a?, b?]));
        pairs.map(|pair| self.features.words.len() + pair).chain(words.iter().flatten().copied()).collect()
    }

    /// Nothing written yet.
    pub fn tally(&self) -> Tally {
        Tally { written: vec![0; self.features.words.len() + self.features.pairs.len()], matches: 0.0 }
    }

    /// The expected gain from writing a word or pair that has been written so many times before.
    fn gain(&self, gram: Gram, written: u8) -> f32 {
        let (worth, chances) = match gram.checked_sub(self.features.words.len()) {
            Some(pair) => (PAIR_WORTH, self.pair_chances.row(pair)),
            None => (1.0, self.word_chances.row(gram)),
        };
        worth * chances.get(usize::from(written)).unwrap_or(&0.0)
    }
}

/// What a draft has said so far.
#[derive(Clone)]
pub struct Tally {
    written: Vec<u8>,
    /// The worth of those of its words and pairs that the abstract is expected to have. Each repeat adds less.
    pub matches: f32,
}

impl Tally {
    pub fn add(&mut self, grams: &[Gram], forecast: &Forecast) {
        for &gram in grams {
            let written = &mut self.written[gram];
            self.matches += forecast.gain(gram, *written);
            *written = written.saturating_add(1);
        }
    }
}
