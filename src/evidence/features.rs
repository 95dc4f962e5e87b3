//! What the ranker and the support model read. Their training reads the same.

use std::iter::zip;

use anyhow::Result;
use itertools::Itertools;

use super::comparison::{Comparison, Word};
use super::prepared::{Prepared, Sentence};
use super::terms::Terms;
use super::words::WordVectors;
use crate::manuscript::Citance;
use crate::text::{Term, Vector};

/// How many sentences on each side count as a sentence's surroundings.
const NEARBY: usize = 4;

/// A citance against the paper that it cites.
pub struct Pair<'a> {
    clause: Comparison<'a>,
    sentence: Comparison<'a>,
    context: Vector,
}

impl<'a> Pair<'a> {
    pub fn new(citance: &Citance, paper: &'a Prepared, vectors: &WordVectors) -> Result<Self> {
        Ok(Self {
            clause: Comparison::new(&citance.clause, paper, vectors)?,
            sentence: Comparison::new(&citance.words, paper, vectors)?,
            context: paper.idf.words.vector(&Terms::of(&citance.context).words),
        })
    }

    /// One row for each passage.
    pub fn for_ranking(&self) -> Vec<Vec<f32>> {
        let paper = self.clause.paper;
        let in_context = paper.passages().iter().map(|sentence| sentence.vectors.words.cosine(&self.context));
        // The clause is part of the sentence, so its words count in both halves.
        let mean = |(a, b): (Vec<f32>, Vec<f32>)| zip(a, b).map(|(a, b)| a.midpoint(b)).collect_vec();
        let columns = zip(matches(&self.clause), matches(&self.sentence)).map(mean).chain([in_context.collect()]);
        let columns = columns.collect_vec();
        let row = |(at, surface): (usize, &[f32; _])| columns.iter().map(|column| column[at]).chain(*surface).collect();
        paper.surfaces.iter().enumerate().map(row).collect()
    }

    pub fn for_support(&self) -> Vec<f32> {
        let size = (self.clause.paper.sentences.len() as f32).ln();
        [agreement(&self.clause), agreement(&self.sentence), vec![size]].concat()
    }

    /// Whether the passage has any word of the citance, or one near it.
    pub fn touches(&self, passage: usize) -> bool {
        let words = &self.sentence.paper.sentences[passage].words;
        self.sentence.words.iter().any(|word| word.likeness_in(words.iter().copied()) > 0.5)
    }
}

/// How each passage matches: one column for each measure.
fn matches(compared: &Comparison) -> Vec<Vec<f32>> {
    let Comparison { paper, vectors, words, .. } = compared;
    let each = |measure: &dyn Fn(&Sentence) -> f32| paper.passages().iter().map(measure).collect_vec();
    let cosines = each(&|sentence| sentence.vectors.words.cosine(&vectors.words));
    let around = |reach: usize| {
        let sum = |at: usize| cosines[at.saturating_sub(reach)..cosines.len().min(at + reach + 1)].iter().sum::<f32>();
        (0..cosines.len()).map(|at| (sum(at) - cosines[at]) / (2 * reach) as f32).collect_vec()
    };
    let shared = |sentence: &Sentence| words.iter().filter(|word| word.is_in(&sentence.words)).collect_vec();
    let rare_and_weighty = |word: &Word| word.weight * word.idf;
    vec![
        relative(compared.bm25()),
        relative(each(&|sentence| sentence.vectors.letters.cosine(&vectors.letters))),
        each(&|sentence| sentence.vectors.pairs.cosine(&vectors.pairs)),
        around(1),
        around(NEARBY),
        each(&|sentence| shared(sentence).len() as f32 / (words.len() + 2) as f32),
        each(&|sentence| (compared.shared_pairs(sentence) as f32).ln_1p()),
        each(&|sentence| shared(sentence).into_iter().map(|word| word.idf).fold(0.0, f32::max)),
        compared.with_sentences[..cosines.len()].to_vec(),
        relative(each(&|sentence| compared.coverage(&sentence.words))),
        relative(each(&|of| compared.share(rare_and_weighty, |word| word.likeness_in(of.words.iter().copied())))),
    ]
}

/// How the paper as a whole, and its best sentences, agree with the citance.
fn agreement(compared: &Comparison) -> Vec<f32> {
    let Comparison { paper, words, pairs, .. } = compared;
    let weighted = |measure: &dyn Fn(&Word) -> f32| compared.share(|word| word.weight, measure);
    let best = |values: Vec<f32>| {
        let best = values.into_iter().k_largest_by(3, f32::total_cmp).collect_vec();
        [best[0], best.iter().sum::<f32>() / best.len() as f32]
    };
    let uses = |word: &Word| paper.sentences.iter().filter(|sentence| word.is_in(&sentence.words)).count() as f32;
    let has_pair = |pair: &&Term| paper.sentences.iter().any(|sentence| sentence.pairs.contains(pair));
    let overall = [
        weighted(&|word| word.row.is_some().into()),
        weighted(&|word| word.likeness_in(0..paper.rows.len())),
        weighted(&|word| uses(word).ln_1p()),
        weighted(&|word| word.is_in(&paper.opening).into()),
        compared.coverage(&paper.opening),
        words.iter().filter(|word| word.is_in(&paper.opening)).map(|word| word.weight).fold(0.0, f32::max),
        pairs.iter().filter(has_pair).count() as f32 / (pairs.len() + 1) as f32,
        (pairs.iter().filter(has_pair).count() as f32).ln_1p(),
        compared.with_opening,
        compared.with_whole,
        words.iter().map(|word| word.weight).sum::<f32>().ln_1p(),
    ];
    let coverages = paper.sentences.iter().map(|sentence| compared.coverage(&sentence.words)).collect();
    let lifted = [&paper.opening, &paper.whole].map(|part| {
        let lifts = compared.lifts(part);
        let total: f32 = lifts.iter().sum();
        let [first, three] = best(lifts.into_iter().chain([0.0]).collect());
        [total / (words.len() + 1) as f32, total / ((words.len() + 1) as f32).sqrt(), first, three]
    });
    [&overall[..], &best(coverages), &best(compared.with_sentences.clone()), lifted.as_flattened()].concat()
}

/// Each value as a share of the largest, which makes short and long citances alike.
fn relative(values: Vec<f32>) -> Vec<f32> {
    let largest = values.iter().copied().fold(f32::EPSILON, f32::max);
    values.into_iter().map(|value| value / largest).collect()
}
