//! A beam search for the best plans. It walks the shortlist, and each plan takes or skips each sentence.
//!
//! Plans compete only with those of about their length, so that every length stays within reach.

use fnv::FnvHashMap;
use itertools::Itertools;

use super::candidate::{Candidate, Reading};
use super::plan::Plan;

/// How many classes of length the beam has, and how many plans each keeps.
const CLASSES: usize = 16;
const PLANS_PER_CLASS: usize = 6;

/// The plans within a tenth of the length, best first. If there are none, the one that comes nearest.
pub fn plans<'a>(reading: &Reading, shortlist: &'a [Candidate], words: usize) -> Vec<Plan<'a>> {
    let (shortest, longest) = (words - words / 10, longest(words));
    let (mut beam, mut finished) = (vec![Plan::empty(reading, words)], Vec::new());
    for (at, next) in shortlist.iter().enumerate() {
        let overlaps: FnvHashMap<_, _> =
            shortlist[..at].iter().map(|said| (said.sentence, next.overlap(said))).collect();
        let with_room = beam.iter().filter(|plan| plan.words + next.words <= longest);
        let takers = with_room.filter_map(|plan| plan.with(next, |said| overlaps[&said.sentence], reading));
        let takers = takers.filter(|plan| plan.words <= longest).collect_vec();
        finished.extend(takers.iter().filter(|plan| plan.words >= shortest).cloned());
        beam.extend(takers);
        let mut kept = [0; 2 * CLASSES];
        beam = best_first(beam, Plan::promise);
        beam.retain(|plan| {
            let class = &mut kept[(plan.words * CLASSES).div_ceil(words)];
            *class += 1;
            *class <= PLANS_PER_CLASS
        });
    }
    if finished.is_empty() {
        finished.extend(beam.into_iter().filter(|plan| plan.words > 0).max_by_key(|plan| plan.words));
    }
    best_first(finished, Plan::worth)
}

/// The most words that a draft may have when so many are asked for.
pub fn longest(words: usize) -> usize {
    words + words / 10
}

fn best_first<'a>(plans: Vec<Plan<'a>>, measure: fn(&Plan<'a>) -> f32) -> Vec<Plan<'a>> {
    let measured = plans.into_iter().map(|plan| (measure(&plan), plan));
    measured.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, plan)| plan).collect()
}
