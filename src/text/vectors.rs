//! Sparse TF-IDF vectors over the sentences of one document.

use std::hash::Hasher;

use fnv::{FnvHashMap, FnvHasher};
use itertools::Itertools;

/// A word or an n-gram, by a hash that is the same on every platform: trained models depend on it.
pub type Term = u64;

pub fn term<S: AsRef<str>>(parts: impl IntoIterator<Item = S>) -> Term {
    let mut hasher = FnvHasher::default();
    for part in parts {
        hasher.write(part.as_ref().as_bytes());
        hasher.write(b" ");
    }
    hasher.finish()
}

/// How rare each term is among a document's sentences.
pub struct Idf {
    sentences: usize,
    containing: FnvHashMap<Term, u32>,
}

impl Idf {
    pub fn new(sentences: &[Vec<Term>]) -> Self {
        let mut containing = FnvHashMap::default();
        for &term in sentences.iter().flat_map(|terms| terms.iter().unique()) {
            *containing.entry(term).or_default() += 1;
        }
        Self { sentences: sentences.len(), containing }
    }

    pub fn of(&self, term: Term) -> f32 {
        let containing = self.containing.get(&term).copied().unwrap_or(0);
        ((self.sentences as f32 + 1.0) / (containing as f32 + 0.5)).ln()
    }

    pub fn vector(&self, terms: &[Term]) -> Vector {
        let counts = terms.iter().copied().sorted_unstable().dedup_with_count();
        Vector::unit(counts.map(|(count, term)| (term, (1.0 + (count as f32).ln()) * self.of(term))).collect())
    }
}

/// Weights of unit length, sorted by term.
#[derive(Default)]
pub struct Vector(Vec<(Term, f32)>);

impl Vector {
    fn unit(mut weights: Vec<(Term, f32)>) -> Self {
        let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().max(f32::EPSILON);
        weights.iter_mut().for_each(|(_, weight)| *weight /= length);
        Self(weights)
    }

    pub fn centroid<'a>(vectors: impl IntoIterator<Item = &'a Self>) -> Self {
        let all = vectors.into_iter().flat_map(|vector| vector.0.iter().copied()).sorted_by_key(|&(term, _)| term);
        Self::unit(all.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }).collect())
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let (short, long) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        short.0.iter().map(|&(term, weight)| weight * long.weight(term)).sum()
    }

    fn weight(&self, term: Term) -> f32 {
        self.0.binary_search_by_key(&term, |&(term, _)| term).map_or(0.0, |at| self.0[at].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_shared_term_counts_for_more_than_a_common_one() {
        let idf = Idf::new(&[vec![1, 2], vec![1, 3], vec![1, 4]]);
        let sentence = idf.vector(&[1, 2]);
        assert!((sentence.cosine(&sentence) - 1.0).abs() < 1e-6);
        assert!(sentence.cosine(&idf.vector(&[2, 4])) > sentence.cosine(&idf.vector(&[1, 4])));
        assert_eq!(sentence.cosine(&idf.vector(&[])), 0.0);
    }

    #[test]
    fn hashes_do_not_change() {
        assert_eq!(term(["foo", "bar"]), 10_999_006_208_601_065_886);
    }
}
