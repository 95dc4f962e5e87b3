//! What the reader is shown: a few of the paper's sentences, and then the claim. Its training is shown the same.

use anyhow::{Result, anyhow};
use serde::Serialize;
use tokenizers::Tokenizer;

use super::claim::Claim;
use super::{cues, surface};
use crate::library::Text;
use crate::text::{regex, without_citation_marks};

pub const PREMISE_TOKENS: usize = 190;
const MOST_SENTENCES: usize = 5;
/// Of a claim, a title or one sentence. The rest is cut off.
const MOST_TOKENS: usize = 110;
/// DeBERTa's `[CLS]` and `[SEP]`.
const START: i64 = 1;
const SEPARATOR: i64 = 2;

#[derive(Serialize)]
pub struct Question {
    pub claim: Claim,
    /// The topical support, which is the reader's second signal.
    pub support: f32,
    /// In the paper's order.
    pub premise: Vec<Shown>,
    pub ids: Vec<i64>,
}

/// One sentence of the premise.
#[derive(Serialize)]
pub struct Shown {
    pub passage: usize,
    pub text: String,
    /// The ranker's.
    pub chance: f32,
    /// Where it starts and ends among the ids.
    pub tokens: [i64; 2],
}

impl Question {
    /// `candidates` are passages with their chances, the best first. There is no question if none of them is worth reading.
    pub fn new(
        claim: Claim,
        support: f32,
        text: &Text,
        candidates: Vec<(usize, f32)>,
        room: usize,
        tokenizer: &Tokenizer,
    ) -> Result<Option<Self>> {
        Self::of(claim, support, text, worth_reading(text, candidates), room, tokenizer)
    }

    /// With these passages as they are, be they aims or not.
    pub fn of(
        claim: Claim,
        support: f32,
        text: &Text,
        passages: Vec<(usize, f32)>,
        room: usize,
        tokenizer: &Tokenizer,
    ) -> Result<Option<Self>> {
        let encode = |text: &str| -> Result<Vec<i64>> {
            let encoded = tokenizer.encode_fast(without_asides(text), false).map_err(|error| anyhow!("{error}"))?;
            Ok(encoded.get_ids().iter().take(MOST_TOKENS).map(|&id| id.into()).collect())
        };
        let mut ids = vec![START];
        if !text.title.is_empty() && !text.title.ends_with('?') {
            ids.extend(encode(&format!("{}.", text.title.trim_end_matches('.')))?);
        }
        let (mut chosen, mut used) = (Vec::new(), ids.len());
        for (at, chance) in passages {
            let own = encode(&text.passages[at].text)?;
            if !own.is_empty() && (chosen.is_empty() || used + own.len() <= room) {
                used += own.len();
                chosen.push((at, chance, own));
            }
        }
        chosen.sort_by_key(|&(at, ..)| at);
        let mut premise = Vec::new();
        for (passage, chance, own) in chosen {
            let tokens = [ids.len(), ids.len() + own.len()].map(|at| at as i64);
            premise.push(Shown { passage, text: text.passages[passage].text.clone(), chance, tokens });
            ids.extend(own);
        }
        let ids = [ids, vec![SEPARATOR], encode(&claim.text)?, vec![SEPARATOR]].concat();
        Ok((!premise.is_empty()).then_some(Self { claim, support, premise, ids }))
    }
}

/// The first few candidates that say something.
pub fn worth_reading(text: &Text, candidates: impl IntoIterator<Item = (usize, f32)>) -> Vec<(usize, f32)> {
    let says_something = |&(at, _): &(usize, f32)| {
        let sentence = &text.passages[at].text;
        !surface::is_debris(sentence) && !cues::states_an_aim(sentence)
    };
    candidates.into_iter().filter(says_something).take(MOST_SENTENCES).collect()
}

/// Citation marks and pointers to figures take room and say nothing.
fn without_asides(text: &str) -> String {
    regex!(r"\s*\((?:see )?(?:Fig|Table|Suppl|Section)[^()]*\)").replace_all(&without_citation_marks(text), "").into()
}
