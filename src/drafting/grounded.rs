//! A beam search that can only write the manuscript's own sentences.
//!
//! It walks the shortlist in the document's order, and each hypothesis takes or skips each sentence. To take one,
//! CGSum is made to write it, and how likely it finds those words after what it has written is added to the selector's
//! score. Hypotheses compete only with those of about their length, so that every length stays within reach.

use anyhow::Result;
use itertools::Itertools;

use super::cgsum::{Decoder, Id, State};
use super::shortlist::{Candidate, DRAFT_REPETITION};

/// How many classes of length the beam has. Each keeps one hypothesis.
const BEAM: usize = 10;
/// The weight of CGSum's mean log-probability beside the selector's score, chosen on the validation papers.
const FLUENCY: f32 = 0.03;

#[derive(Clone)]
struct Hypothesis<'a> {
    chosen: Vec<&'a Candidate>,
    words: usize,
    /// The sentences' scores, each times its words.
    total: f32,
    state: State,
}

impl Hypothesis<'_> {
    fn score(&self) -> f32 {
        self.total / self.words.max(1) as f32
    }
}

/// Chooses about `words` words from the shortlist, which must be what the decoder has read.
pub fn decode<'a>(
    decoder: &Decoder,
    shortlist: &[&'a Candidate],
    words: usize,
    proceed: &dyn Fn() -> Result<()>,
) -> Result<Vec<&'a Candidate>> {
    let tolerance = words / 10;

    let mut beam = vec![Hypothesis { chosen: Vec::new(), words: 0, total: 0.0, state: decoder.start.clone() }];
    let mut finished = Vec::new();
    let mut unread = decoder.source_ids();
    for &candidate in shortlist {
        proceed()?;
        let ids;
        (ids, unread) = unread.split_at(candidate.tokens.len());
        let can_take = |hypothesis: &&Hypothesis| {
            hypothesis.words + candidate.words <= words + tolerance
                && candidate.fits(&hypothesis.chosen, DRAFT_REPETITION)
        };
        let mut takers = beam.iter().filter(can_take).cloned().collect_vec();
        let likelihoods = write(decoder, &mut takers, ids)?;
        for (mut taker, likelihood) in takers.into_iter().zip(likelihoods) {
            taker.chosen.push(candidate);
            taker.words += candidate.words;
            taker.total += candidate.words as f32 * (candidate.score + FLUENCY * likelihood);
            if taker.words >= words - tolerance { &mut finished } else { &mut beam }.push(taker);
        }
        beam.sort_by(|a, b| b.score().total_cmp(&a.score()));
        beam = beam.into_iter().unique_by(|hypothesis| (hypothesis.words * BEAM).div_ceil(words)).collect();
    }
    let best = finished.into_iter().max_by(|a, b| a.score().total_cmp(&b.score()));
    Ok(best
        .or_else(|| beam.into_iter().max_by_key(|hypothesis| hypothesis.words))
        .map(|best| best.chosen)
        .unwrap_or_default())
}

/// Has each hypothesis write the ids, and returns its mean log-probability for them.
fn write(decoder: &Decoder, hypotheses: &mut [Hypothesis], ids: &[Id]) -> Result<Vec<f32>> {
    let mut likelihoods = vec![0.0; hypotheses.len()];
    if hypotheses.is_empty() {
        return Ok(likelihoods);
    }
    for &id in ids {
        let steps = decoder.step(&hypotheses.iter().map(|hypothesis| &hypothesis.state).collect_vec())?;
        for ((hypothesis, likelihood), step) in hypotheses.iter_mut().zip(&mut likelihoods).zip(steps) {
            *likelihood += decoder.probability(&step, id).max(f32::MIN_POSITIVE).ln() / ids.len() as f32;
            hypothesis.state = step.after(id);
        }
    }
    Ok(likelihoods)
}
