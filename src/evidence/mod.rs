//! From a citance to the sentences of the cited paper that stand behind it, and to whether any do.

mod claim;
pub mod classifiers;
mod comparison;
mod cues;
mod features;
mod figures;
mod measurement;
mod naming;
mod own;
mod prepared;
mod published;
mod question;
mod quotations;
mod reader;
mod review;
mod span;
mod surface;
mod terms;
mod words;

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use lru::LruCache;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use claim::Claim;
use features::Pair;
pub use figures::Mismatch;
pub use own::{Backing, Backings, Objection, Proofreader};
use prepared::Prepared;
pub use question::PREMISE_TOKENS;
use question::Question;
pub use quotations::Misquotation;
pub use reader::Verdict;
use reader::{Answer, Reader};
pub use review::{BetterSource, Review, Reviewer, Reviews};
pub use span::ReferenceSpan;
pub use surface::is_debris;
use words::WordVectors;

use crate::inference::{Model, Runtime, Tensor};
use crate::jobs::{Digest, Transient};
use crate::library::{Basis, Text};
use crate::manuscript::Citance;
use crate::text::has_citation_mark;

const MOST_SENTENCES: usize = 3;
/// A sentence after the best is part of the answer if it has this chance, and this share of the best one's.
const MIN_CHANCE: f32 = 0.07;
const MIN_SHARE_OF_BEST: f32 = 0.33;
/// With less support, even the closest passage is noise. One true citation in twenty has less, in cross-validation.
const WEAK: f32 = 0.19;
/// The ranker's corpus is fond of first sentences and of any result, but an aim or another result proves nothing.
const WORTH_OF_A_DECOY: f32 = 0.25;
/// That a manuscript is the paper meant by its own abstract is beyond doubt.
const OWN_SUPPORT: f32 = 0.9;
/// A text that has been prepared for the models takes a megabyte or two.
const PREPARED_TEXTS: NonZero<usize> = NonZero::new(16).unwrap();

/// What a paper has to say of one citance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// None, if no passage is close.
    pub spans: Vec<ReferenceSpan>,
    /// The passage that comes closest, however far it is.
    pub closest: Option<ReferenceSpan>,
    /// From 0 to 1: the chance that this is the paper meant, if it and another of its field were equally likely.
    pub support: f32,
    pub is_weak: bool,
    pub mismatch: Option<Mismatch>,
    /// Whether the citance says something of the paper that could be checked.
    pub is_a_claim: bool,
    /// Unchecked until `Judge::read`. The sentences that decided it are then the first of the spans.
    pub verdict: Verdict,
    pub misquotations: Vec<Misquotation>,
}

/// Passages by their numbers and with their chances, the best first.
pub struct Ranking {
    pub passages: Vec<(usize, f32)>,
    /// How many of them are likely to be what the citance refers to.
    pub confident: usize,
}

/// Loads each model when it is needed.
pub struct Judge {
    runtime: Arc<Runtime>,
    models: Transient<Models>,
    reader: Reader,
}

struct Models {
    words: WordVectors,
    spans: Model,
    support: Model,
    prepared: Mutex<LruCache<Digest, Arc<Prepared>>>,
}

impl Evidence {
    /// Whether the support score alone says that it is another paper, be there a claim to doubt or not.
    pub fn is_off_topic(&self) -> bool {
        self.support < WEAK
    }
}

/// Of works that are cited together each may back a part, which its abstract need not mention.
fn can_be_doubted(citance: &Citance, text: &Text) -> bool {
    text.basis == Basis::FullText || (text.basis == Basis::Abstract && !citance.is_shared)
}

impl Judge {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        let reader = Reader::new(Arc::clone(&runtime));
        Self { runtime, models: Transient::default(), reader }
    }

    /// Loads the models now, to see whether they load.
    pub fn load(&self) -> Result<()> {
        self.models()?;
        if self.can_read() { self.reader.load() } else { Ok(()) }
    }

    /// Lets go of the models that have been idle for so long, and says whether there were any.
    pub fn unload(&self, idle: Duration) -> bool {
        self.models.unload(idle) | self.reader.unload(idle)
    }

    /// Whether the pretrained weights are here. It loads nothing, and sees those that were fetched since the start.
    pub fn can_read(&self) -> bool {
        self.reader.is_here()
    }

    /// The spans and the topical support, in a few milliseconds and without the pretrained weights.
    pub fn evidence(&self, text: &Text, citance: &Citance) -> Result<Evidence> {
        let paper = self.prepared(text)?;
        let pair = self.pair(&paper, citance)?;
        let presentation = || naming::presentation(text).filter(|_| claim::only_uses(citance));
        let introduction = naming::introduction_for(citance, text).or_else(presentation);
        let Ranking { passages, confident } = self.ranking(text, &pair, introduction)?;
        let support = self.score(&pair)?;
        let is_close = |&(at, _): &(usize, f32)| Some(at) == introduction || (support >= WEAK && pair.touches(at));
        let quoted = passages[..confident].iter().copied().filter(is_close).collect_vec();
        let is_a_claim = Claim::of(citance, text).is_some();
        let is_weak = is_a_claim && support < WEAK && text.basis != Basis::None;
        Ok(Evidence {
            spans: ReferenceSpan::of_the_best(text, &quoted),
            closest: passages[..confident].first().map(|&best| ReferenceSpan::of(text, best)),
            support,
            is_weak,
            is_a_claim,
            verdict: Verdict::Unchecked,
            mismatch: figures::mismatch(citance, text).filter(|_| !is_weak),
            misquotations: quotations::misquotations(citance, text),
        })
    }

    /// Adds the verdict to what `evidence` gave, in some tenths of a second. With no text, no claim or no pretrained
    /// weights, it stays as it is.
    pub fn read(&self, text: &Text, citance: &Citance, quick: Evidence) -> Result<Evidence> {
        if !self.can_read() {
            return Ok(quick);
        }
        let Some(question) = self.question(text, citance, PREMISE_TOKENS)? else { return Ok(quick) };
        let answer = self.reader.answer(&question)?;
        let is_of_other_work =
            answer.deciding.first().is_some_and(|&(at, _)| has_citation_mark(&text.passages[at].text));
        let verdict = match answer.verdict {
            // The reader is not good at figures.
            Verdict::Supported if quick.mismatch.is_some() => Verdict::Unclear,
            // What a paper says beside a citation may be the view that it goes on to refute.
            Verdict::Contradicted if is_of_other_work => Verdict::Unclear,
            Verdict::Contradicted if !self.contradicts_alone(text, question, &answer)? => Verdict::Unclear,
            verdict => verdict,
        };
        let spans = match answer.verdict {
            Verdict::Unclear if answer.is_weak => Vec::new(),
            _ => ReferenceSpan::of_the_best(text, &answer.deciding),
        };
        Ok(Evidence {
            spans,
            support: answer.support,
            is_weak: answer.is_weak && can_be_doubted(citance, text),
            verdict,
            ..quick
        })
    }

    /// Whether the sentences that would be quoted say otherwise with no others beside them.
    fn contradicts_alone(
        &self,
        text: &Text,
        Question { claim, support, .. }: Question,
        answer: &Answer,
    ) -> Result<bool> {
        let quoted =
            ReferenceSpan::of_the_best(text, &answer.deciding).into_iter().map(|it| (it.passages.start, it.score));
        Ok(self.ask(claim, support, text, quoted.collect())?.is_some_and(|it| it.verdict == Verdict::Contradicted))
    }

    /// Whether these sentences of a manuscript say all that a rewording of them does. It needs the pretrained weights.
    pub fn finds_entailed(&self, reworded: &str, sources: &[&str]) -> Result<bool> {
        let claim = Claim { text: reworded.into(), is_attributed: true };
        let (text, all) = (Text::of_sentences("", sources.iter().copied()), (0..sources.len()).map(|at| (at, 1.0)));
        let question =
            Question::of(claim, OWN_SUPPORT, &text, all.collect(), PREMISE_TOKENS, &*self.reader.tokenizer()?)?;
        question.map_or(Ok(false), |question| Ok(self.reader.answer(&question)?.verdict == Verdict::Supported))
    }

    /// `None` if none of the candidates is worth reading.
    fn ask(&self, claim: Claim, support: f32, text: &Text, candidates: Vec<(usize, f32)>) -> Result<Option<Answer>> {
        let question = Question::new(claim, support, text, candidates, PREMISE_TOKENS, &*self.reader.tokenizer()?)?;
        question.map(|question| self.reader.answer(&question)).transpose()
    }

    /// What the reader is asked, with a premise of at most `room` tokens.
    pub fn question(&self, text: &Text, citance: &Citance, room: usize) -> Result<Option<Question>> {
        let Some(claim) = Claim::of(citance, text) else { return Ok(None) };
        let paper = self.prepared(text)?;
        let pair = self.pair(&paper, citance)?;
        let candidates = self.ranking(text, &pair, None)?.passages;
        Question::new(claim, self.score(&pair)?, text, candidates, room, &*self.reader.tokenizer()?)
    }

    pub fn rank(&self, text: &Text, citance: &Citance) -> Result<Ranking> {
        self.ranking(text, &self.pair(&*self.prepared(text)?, citance)?, naming::introduction_for(citance, text))
    }

    /// `Evidence::support` alone, which a title is enough for.
    pub fn support(&self, text: &Text, citance: &Citance) -> Result<f32> {
        self.score(&self.pair(&*self.prepared(text)?, citance)?)
    }

    /// What the ranker reads: one row for each passage.
    pub fn ranking_features(&self, text: &Text, citance: &Citance) -> Result<Vec<Vec<f32>>> {
        Ok(self.pair(&*self.prepared(text)?, citance)?.for_ranking())
    }

    /// What the support model reads.
    pub fn support_features(&self, text: &Text, citance: &Citance) -> Result<Vec<f32>> {
        Ok(self.pair(&*self.prepared(text)?, citance)?.for_support())
    }

    fn prepared(&self, text: &Text) -> Result<Arc<Prepared>> {
        let models = self.models()?;
        if let Some(prepared) = models.prepared.lock().get(&text.digest()) {
            return Ok(Arc::clone(prepared));
        }
        let prepared = Arc::new(Prepared::new(text, &models.words)?);
        models.prepared.lock().put(text.digest(), Arc::clone(&prepared));
        Ok(prepared)
    }

    fn pair<'a>(&self, paper: &'a Prepared, citance: &Citance) -> Result<Pair<'a>> {
        Pair::new(citance, paper, &self.models()?.words)
    }

    fn ranking(&self, text: &Text, pair: &Pair, introduction: Option<usize>) -> Result<Ranking> {
        if text.passages.is_empty() {
            return Ok(Ranking { passages: Vec::new(), confident: 0 });
        }
        let features = Tensor::matrix(pair.for_ranking());
        let [chances] = self.models()?.spans.run(&[("features", (&features).into())], ["scores"])?;
        let discount =
            |(at, chance)| (at, if pair.is_not_the_finding(at) { WORTH_OF_A_DECOY * chance } else { chance });
        let ranked =
            chances.values.into_iter().enumerate().map(discount).sorted_by(|a, b| {
                (Some(b.0) == introduction).cmp(&(Some(a.0) == introduction)).then(b.1.total_cmp(&a.1))
            });
        let ranked = ranked.unique_by(|&(at, _)| &text.passages[at].text);
        let (prose, debris): (Vec<_>, Vec<_>) =
            ranked.partition(|&(at, _)| !surface::is_debris(&text.passages[at].text));
        let best = prose.iter().map(|&(_, chance)| chance).fold(0.0, f32::max);
        let is_likely = |(_, chance): &&(usize, f32)| *chance >= MIN_CHANCE.max(MIN_SHARE_OF_BEST * best);
        let confident = prose.len().min(1) + prose.iter().take(MOST_SENTENCES).skip(1).take_while(is_likely).count();
        Ok(Ranking { passages: [prose, debris].concat(), confident })
    }

    fn score(&self, pair: &Pair) -> Result<f32> {
        let features = Tensor::matrix([pair.for_support()]);
        let [scores] = self.models()?.support.run(&[("features", (&features).into())], ["scores"])?;
        Ok(scores.values[0])
    }

    fn models(&self) -> Result<Arc<Models>> {
        self.models.get(|| {
            let model = |name| self.runtime.model(name, "model.onnx");
            let (words, prepared) = (WordVectors::load(&self.runtime)?, LruCache::new(PREPARED_TEXTS).into());
            Ok(Models { words, spans: model("spans")?, support: model("support")?, prepared })
        })
    }
}
