//! What the body of a manuscript has to say of the sentences of its own abstract.

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::claim::{Claim, is_foreign};
use super::figures::mismatch_of;
use super::question::worth_reading;
use super::reader::Answer;
use super::{Judge, Mismatch, OWN_SUPPORT, ReferenceSpan, Verdict};
use crate::jobs::{Cache, Demand, Digest, Memo};
use crate::library::Text;
use crate::manuscript::Citance;
use crate::text::{Figure, Idf, Term, Vector, content_stems, figures, term};

const IN_MEMORY: NonZero<usize> = NonZero::new(200).unwrap();
/// A sentence is like nothing in the body if it has so many words, and the body has less than this share of them.
const TELLING_WORDS: usize = 5;
const LEAST_KNOWN: f32 = 0.5;
/// A sentence is made from one of its closest few. It has this likeness to that, or half if they share a figure.
const SOURCES: usize = 3;
const SAME_WORDS: f32 = 0.3;

#[derive(Clone, Serialize, Deserialize)]
pub struct Backing {
    /// The body's closest sentences, or those that say otherwise.
    pub spans: Vec<ReferenceSpan>,
    pub verdict: Verdict,
    pub objection: Option<Objection>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Objection {
    SaysOtherwise,
    OtherFigure(Mismatch),
    NothingLikeIt,
}

/// By the abstract's sentence.
pub type Backings = HashMap<String, Backing>;

#[derive(Clone)]
pub struct Proofreader {
    judge: Arc<Judge>,
    /// Names the models and what runs them.
    models: Digest,
    found: Memo<Backing>,
    /// Of the last body, which all sentences of its abstract are asked of.
    wordings: Memo<Arc<Wording>>,
    /// By their questions, so that an edit elsewhere in the body costs no reading.
    answers: Memo<Option<Answer>>,
    cache: Cache,
}

impl Proofreader {
    pub fn new(judge: Arc<Judge>, models: Digest, cache: Cache) -> Self {
        Self {
            judge,
            models,
            found: Memo::new(IN_MEMORY),
            wordings: Memo::new(NonZero::<usize>::MIN),
            answers: Memo::new(IN_MEMORY),
            cache,
        }
    }

    pub fn backing(&self, body: &Arc<Text>, sentence: &str, demand: &Demand) -> Result<Backing> {
        let key = Digest::of(&("own", self.models, self.judge.can_read(), body.digest(), sentence));
        let (this, body, sentence) = (self.clone(), Arc::clone(body), sentence.to_owned());
        self.found.get_cached(key, &self.cache, demand, move || this.find(&body, &sentence))
    }

    fn find(&self, body: &Arc<Text>, sentence: &str) -> Result<Backing> {
        let citance = Citance { words: sentence.into(), clause: sentence.into(), ..Citance::default() };
        if is_foreign(&citance) {
            return Ok(Backing { spans: Vec::new(), verdict: Verdict::Unchecked, objection: None });
        }
        let text = Arc::clone(body);
        let wording = self.wordings.get(body.digest(), &Demand::Wait, move || Ok(Wording::of(&text).into()))?;
        let closest = wording.closest(sentence);
        let answer = self.answer(body, sentence, &closest)?;
        let verdict = answer.as_ref().map_or(Verdict::Unchecked, |answer| answer.verdict);
        let mismatch = changed_figure(body, sentence, &closest).or_else(|| mismatch_of(sentence, body));
        let objection = match verdict {
            _ if let Some(mismatch) = mismatch => Some(Objection::OtherFigure(mismatch)),
            Verdict::Contradicted => Some(Objection::SaysOtherwise),
            Verdict::Supported => None,
            _ => (wording.known_share(sentence) < LEAST_KNOWN).then_some(Objection::NothingLikeIt),
        };
        let quoted = answer.filter(|_| verdict == Verdict::Contradicted).map_or(closest, |answer| answer.deciding);
        Ok(Backing { spans: ReferenceSpan::of_the_best(body, &quoted), verdict, objection })
    }

    fn answer(&self, body: &Text, sentence: &str, closest: &[(usize, f32)]) -> Result<Option<Answer>> {
        if !self.judge.can_read() {
            return Ok(None);
        }
        let near = closest.iter().take_while(|(_, likeness)| 2.0 * likeness >= closest[0].1).map(|&(at, _)| (at, 1.0));
        // The premise is a text of its own, since the numbers of its sentences in the body change with any edit.
        let near = worth_reading(body, near).into_iter().map(|(at, _)| at).collect_vec();
        let passages = near.iter().copied().sorted().collect_vec();
        let premise = Text::of_sentences("", passages.iter().map(|&at| &body.passages[at].text));
        let ranked = near.iter().map(|at| (passages.partition_point(|other| other < at), 1.0)).collect_vec();
        let (key, judge) = (Digest::of(&(self.models, sentence, premise.digest(), &ranked)), Arc::clone(&self.judge));
        let claim = Claim { text: sentence.into(), is_attributed: true };
        let ask = move || judge.ask(claim, OWN_SUPPORT, &premise, ranked);
        Ok(self.answers.get_cached(key, &self.cache, &Demand::Wait, ask)?.map(|answer| Answer {
            deciding: answer.deciding.iter().map(|&(at, chance)| (passages[at], chance)).collect(),
            ..answer
        }))
    }
}

/// An abstract is written in the body's own words, so those find its sources better than the ranker of citances does.
struct Wording {
    idf: Idf,
    /// One for each passage.
    vectors: Vec<Vector>,
    /// Its stems, and their pairs.
    known: HashSet<Term>,
}

impl Wording {
    fn of(body: &Text) -> Self {
        let all = body.passages.iter().map(|passage| terms(&passage.text)).collect_vec();
        let idf = Idf::new(&all);
        Self {
            vectors: all.iter().map(|terms| idf.vector(terms)).collect(),
            idf,
            known: all.into_iter().flatten().collect(),
        }
    }

    fn closest(&self, sentence: &str) -> Vec<(usize, f32)> {
        let own = self.idf.vector(&terms(sentence));
        let scored = self.vectors.iter().map(|vector| own.cosine(vector)).enumerate().filter(|&(_, it)| it > 0.0);
        scored.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
    }

    fn known_share(&self, sentence: &str) -> f32 {
        let own: HashSet<_> = content_stems(sentence).into_iter().map(|stem| term([stem])).collect();
        if own.len() < TELLING_WORDS { 1.0 } else { own.intersection(&self.known).count() as f32 / own.len() as f32 }
    }
}

fn terms(text: &str) -> Vec<Term> {
    let stems = content_stems(text);
    stems.iter().map(|stem| term([stem])).chain(stems.windows(2).map(term)).collect()
}

/// A figure that the body lacks, where the sentence that this one was made from has another of its kind and size.
fn changed_figure(body: &Text, sentence: &str, closest: &[(usize, f32)]) -> Option<Mismatch> {
    let own =
        figures(sentence).filter(|it| !it.is_label && (it.is_percentage() || it.value.fract() > 0.0)).collect_vec();
    let is_given =
        |claimed: &Figure| body.passages.iter().flat_map(|it| figures(&it.text)).any(|it| claimed.may_stand_for(&it));
    let claimed = own.iter().find(|claimed| !is_given(claimed))?;
    closest.iter().take(SOURCES).find_map(|&(at, likeness)| {
        let passage = &body.passages[at].text;
        let (shared, others): (Vec<_>, Vec<_>) =
            figures(passage).partition(|it| own.iter().any(|own| own.may_stand_for(it)));
        let ratio = |given: &Figure| (given.value / claimed.value).ln().abs();
        let alike =
            others.into_iter().filter(|it| !it.is_label && it.unit == claimed.unit && it.notation == claimed.notation);
        let given = alike.min_by(|a, b| ratio(a).total_cmp(&ratio(b))).filter(|given| ratio(given) < 2_f64.ln())?;
        (likeness >= if shared.is_empty() { SAME_WORDS } else { SAME_WORDS / 2.0 }).then(|| Mismatch {
            claimed: sentence[claimed.range.clone()].into(),
            given: passage[given.range].into(),
            passage: passage.clone(),
        })
    })
}
