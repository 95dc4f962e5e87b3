//! The paper's free beam search, as the authors' code runs it.

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Deserialize;

use super::credit::Credit;
use super::decoder::{Decoder, State, Step};
use super::vocabulary::Id;

const REPEATED_TRIGRAM: f64 = -1e21;
const REPEATED_TOKEN: f64 = -1e6;

#[derive(Clone, Deserialize)]
pub struct Settings {
    beam_size: usize,
    pub min_dec_steps: usize,
    pub max_dec_steps: usize,
    pub(super) trigram_blocking: bool,
    /// The weight of the ROUGE credit.
    pub(super) constant_weight: f64,
    /// The step from which the credit grows.
    pub(super) l_s: usize,
}

#[derive(Default)]
pub struct Hypothesis {
    /// Without `[START]`, and with `[STOP]` if it has finished.
    pub(super) ids: Vec<Id>,
    total: f64,
}

impl Hypothesis {
    pub(super) fn score(&self) -> f64 {
        self.total / (self.ids.len() + 1) as f64
    }

    fn extended(&self, id: Id, probability: f32, credit: Option<&Credit>, settings: &Settings) -> Self {
        let ids = [self.ids.as_slice(), &[id]].concat();
        let mut gain = f64::from(probability.ln()) + credit.map_or(0.0, |credit| credit.of(&ids));
        if settings.trigram_blocking
            && let [.., a, b, c] = ids[..]
        {
            if self.ids.windows(3).contains(&[a, b, c].as_slice()) {
                gain = REPEATED_TRIGRAM;
            }
            if b == c {
                gain += REPEATED_TOKEN;
            }
        }
        Self { ids, total: self.total + gain }
    }
}

impl Decoder<'_> {
    /// `proceed` is called before each step, and its error ends the search.
    pub fn search(&self, settings: &Settings, proceed: &dyn Fn() -> Result<()>) -> Result<Hypothesis> {
        let mut live: Vec<(Hypothesis, State)> = vec![(Hypothesis::default(), self.start.clone())];
        let mut finished = Vec::new();
        for t in 0..settings.max_dec_steps {
            if finished.len() == settings.beam_size || live.is_empty() {
                break;
            }
            proceed()?;
            let steps = self.step(&live.iter().map(|(_, state)| state).collect_vec())?;
            let credit = Credit::at(t, &steps[0].graph_attention, self, settings);
            let mut candidates = Vec::new();
            for ((parent, _), step) in live.drain(..).zip(&steps) {
                for (id, probability) in self.likeliest(step, 2 * settings.beam_size) {
                    candidates.push((parent.extended(id, probability, credit.as_ref(), settings), step, id));
                }
            }
            candidates.sort_by(|a, b| b.0.score().total_cmp(&a.0.score()));
            for (candidate, step, id) in candidates {
                if id != self.model.vocabulary.stop() {
                    live.push((candidate, step.after(id)));
                } else if t >= settings.min_dec_steps {
                    finished.push(candidate);
                }
                if live.len() == settings.beam_size || finished.len() == settings.beam_size {
                    break;
                }
            }
        }
        if finished.is_empty() {
            finished.extend(live.into_iter().map(|(hypothesis, _)| hypothesis));
        }
        finished.into_iter().min_by(|a, b| b.score().total_cmp(&a.score())).context("the beam search found nothing")
    }

    /// The words of a hypothesis, without its `[STOP]`.
    pub fn words(&self, hypothesis: &Hypothesis) -> Vec<&str> {
        let vocabulary = &self.model.vocabulary;
        hypothesis
            .ids
            .iter()
            .filter(|&&id| id != vocabulary.stop())
            .map(|&id| vocabulary.word(id, &self.source))
            .collect()
    }

    fn likeliest(&self, step: &Step, count: usize) -> impl Iterator<Item = (Id, f32)> {
        (0..).zip(self.distribution(step)).k_largest_by(count, |a, b| a.1.total_cmp(&b.1))
    }
}
