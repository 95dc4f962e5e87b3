//! Wu and Palmer's similarity of two words, over WordNet's hierarchy of senses.

use std::cmp::Ordering;
use std::collections::{BTreeMap, VecDeque};

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Synset {
    /// 1 for a root.
    depth: u16,
    hypernyms: Vec<usize>,
}

/// All of a word's senses and all that is above them, sorted by synset.
pub struct Ancestry(Vec<Ancestor>);

struct Ancestor {
    synset: usize,
    depth: u16,
    /// Up from the nearest of the word's senses.
    steps: u16,
}

impl Ancestry {
    pub fn new(senses: &[usize], synsets: &[Synset]) -> Self {
        let mut ancestors = BTreeMap::new();
        let mut queue: VecDeque<_> = senses.iter().map(|&sense| (sense, 0)).collect();
        while let Some((synset, steps)) = queue.pop_front() {
            let Some(Synset { depth, hypernyms }) = synsets.get(synset) else { continue };
            ancestors.entry(synset).or_insert_with(|| {
                queue.extend(hypernyms.iter().map(|&hypernym| (hypernym, steps + 1)));
                Ancestor { synset, depth: *depth, steps }
            });
        }
        Self(ancestors.into_values().collect())
    }

    /// That of the two words' most similar senses: 1 for synonyms, and 0 with no common ancestor.
    pub fn similarity(&self, other: &Self) -> f32 {
        let (mut ours, mut theirs, mut best) = (&self.0[..], &other.0[..], 0f32);
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (ours, theirs) {
            match a.synset.cmp(&b.synset) {
                Ordering::Less => ours = after_a,
                Ordering::Greater => theirs = after_b,
                Ordering::Equal => {
                    let shared = 2.0 * f32::from(a.depth);
                    best = best.max(shared / (shared + f32::from(a.steps + b.steps)));
                    (ours, theirs) = (after_a, after_b);
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_near;
    use super::*;

    #[test]
    fn the_most_similar_senses_count() {
        let [thing, animal, bird, heron, crane_bird, machine, crane_machine, red] = std::array::from_fn(|id| id);
        let synsets = [
            (1, vec![]),
            (2, vec![thing]),
            (3, vec![animal]),
            (4, vec![bird]),
            (4, vec![bird]),
            (2, vec![thing]),
            (3, vec![machine]),
            (1, vec![]),
        ]
        .map(|(depth, hypernyms)| Synset { depth, hypernyms });
        let crane = Ancestry::new(&[crane_machine, crane_bird], &synsets);
        let others: [&[usize]; 5] = [&[heron], &[machine], &[crane_bird], &[red], &[]];
        let similarities = others.map(|senses| crane.similarity(&Ancestry::new(senses, &synsets)));
        assert_near(similarities, [6.0 / 8.0, 4.0 / 5.0, 1.0, 0.0, 0.0]);
    }
}
