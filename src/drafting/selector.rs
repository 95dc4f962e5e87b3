//! Scores each sentence by how much of an abstract it is likely to hold.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::document::{Document, Role};
use crate::inference::{Model, Tensor};
use crate::text::{Idf, Term, Vector, content_stems, stems, term};

/// The size of the model's table of weights. Bucket 0 fills up short rows.
const BUCKETS: u64 = 1 << 18;
/// A longer sentence is never chosen, so its further words need not be looked at.
const MAX_WORDS: usize = 80;

#[derive(Serialize)]
pub struct Features {
    /// Hashed words, word pairs and facts about the sentence's place.
    buckets: Vec<i64>,
    /// Cosines with the title and with the other parts of the paper.
    similarities: [f32; 5],
}

pub fn features(document: &Document) -> Vec<Features> {
    let terms = |text: &str| content_stems(text).iter().map(|stem| term([stem])).collect_vec();
    let sentences = document.sentences.iter().map(|sentence| terms(&sentence.text)).collect_vec();
    let idf = Idf::new(&sentences);
    let vectors = sentences.iter().map(|terms| idf.vector(terms)).collect_vec();
    let part = |keep: fn(Role) -> bool| {
        Vector::centroid(document.sentences.iter().zip(&vectors).filter(|(s, _)| keep(s.role)).map(|(_, v)| v))
    };
    let opens: fn(Role) -> bool = |role| role == Role::Introduction;
    let closes: fn(Role) -> bool = |role| matches!(role, Role::Conclusion | Role::Discussion);
    let (title, whole, opening, closing) =
        (idf.vector(&terms(&document.title)), part(|_| true), part(opens), part(closes));
    let best_with_title = vectors.iter().map(|vector| vector.cosine(&title)).fold(f32::EPSILON, f32::max);

    let describe = |(number, vector): (usize, &Vector)| {
        let role = document.sentences[number].role;
        let similarities = [
            vector.cosine(&title),
            vector.cosine(&title) / best_with_title,
            vector.cosine(&whole),
            if opens(role) { 0.0 } else { vector.cosine(&opening) },
            if closes(role) { 0.0 } else { vector.cosine(&closing) },
        ];
        let buckets =
            tags(document, number).map(|tag| (1 + tag % (BUCKETS - 1)) as i64).sorted_unstable().dedup().collect();
        Features { buckets, similarities }
    };
    vectors.iter().enumerate().map(describe).collect()
}

fn tags(document: &Document, number: usize) -> impl Iterator<Item = Term> {
    let sentence = &document.sentences[number];
    let opening = |text: &str, words| stems(text).iter().take(words).join(" ");
    let mut words = stems(&sentence.text);
    words.truncate(MAX_WORDS);
    let (role, (at, length)) = (sentence.role.name(), sentence.place);
    let facts = [
        format!("opens {}", opening(&sentence.text, 1)),
        format!("opens {}", opening(&sentence.text, 2)),
        format!(
            "follows {}",
            number.checked_sub(1).map(|before| opening(&document.sentences[before].text, 3)).unwrap_or_default()
        ),
        format!("length {}", (words.len() / 5).min(12)),
        format!("{role} at {}", at.min(6)),
        format!("{role} before end {}", (length - at).min(6)),
        format!("{role} part {}", 5 * at / length),
        format!("number {}", number.min(4)),
        format!("{role} cites {}", sentence.cites),
    ];
    let grams = words.iter().map(|word| term([word])).chain(words.windows(2).map(term)).collect_vec();
    grams.into_iter().chain(facts.map(|fact| term(["#", &fact])))
}

pub fn scores(model: &Model, document: &Document) -> Result<Vec<f32>> {
    let features = features(document);
    let buckets = Tensor::matrix(features.iter().map(|features| &features.buckets));
    let similarities = Tensor::matrix(features.iter().map(|features| features.similarities));
    let [scores] =
        model.run(&[("buckets", (&buckets).into()), ("similarities", (&similarities).into())], ["scores"])?;
    Ok(scores.values)
}

/// What the selector is trained to predict: the share of a sentence's words and word pairs that the abstract has.
pub fn targets(document: &Document, summary: &str) -> Vec<f32> {
    /// Keeps a short sentence from scoring high on a word or two.
    const DAMPING: f32 = 10.0;
    let grams = |text: &str| [1, 2].map(|n| stems(text).windows(n).map(term).counts());
    let gold = grams(summary);
    let target = |text: &str| {
        let precisions = grams(text).into_iter().zip(&gold).map(|(own, gold)| {
            let shared: usize = own.iter().map(|(gram, &count)| count.min(gold.get(gram).copied().unwrap_or(0))).sum();
            shared as f32 / (own.values().sum::<usize>() as f32 + DAMPING)
        });
        precisions.zip([1.0, 2.0]).map(|(precision, weight)| precision * weight).sum()
    };
    document.sentences.iter().map(|sentence| target(&sentence.text)).collect()
}
