//! From a citance to the sentences of the cited paper that stand behind it, and to whether any do.

pub mod classifiers;
mod comparison;
mod features;
mod figures;
mod naming;
mod passages;
mod prepared;
mod published;
mod span;
mod surface;
mod terms;
mod words;

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use once_cell::sync::OnceCell;

pub use features::Pair;
pub use figures::Mismatch;
pub use passages::{Basis, Passage, Text};
pub use span::ReferenceSpan;
use words::WordVectors;

use crate::inference::{Model, Runtime, Tensor};
use crate::manuscript::Citance;
use crate::text::content_stems;

const MOST_SENTENCES: usize = 3;
/// A sentence after the best is quoted if it has this chance, and this share of the best one's.
const MIN_CHANCE: f32 = 0.07;
const MIN_SHARE_OF_BEST: f32 = 0.33;
/// With less support, even the closest passage is noise. One true citation in twenty has less, in cross-validation.
const WEAK: f32 = 0.19;
/// A citance with fewer content words, such as "See [3] for details", claims nothing.
const SHORTEST_CLAIM: usize = 4;

/// What a paper has to say of one citance.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// None, if no passage is close.
    pub spans: Vec<ReferenceSpan>,
    /// The passage that comes closest, however far it is.
    pub closest: Option<ReferenceSpan>,
    /// From 0 to 1: the chance that this is the paper meant, if it and another of its field were equally likely.
    pub support: f32,
    pub is_weak: bool,
    pub mismatch: Option<Mismatch>,
}

/// Passages by their numbers and with their chances, the best first.
pub struct Ranking {
    pub passages: Vec<(usize, f32)>,
    /// How many of them are worth quoting.
    pub confident: usize,
}

/// Holds the models, from their first use on.
pub struct Judge {
    runtime: Arc<Runtime>,
    models: OnceCell<Models>,
}

struct Models {
    words: WordVectors,
    spans: Model,
    support: Model,
}

impl Judge {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self { runtime, models: OnceCell::new() }
    }

    /// Loads the models now, to see whether they load.
    pub fn load(&self) -> Result<()> {
        self.models().map(drop)
    }

    pub fn evidence(&self, text: &Text, citance: &Citance) -> Result<Evidence> {
        let pair = self.pair(text, citance)?;
        let introduction = naming::introduction_for(citance, text);
        let Ranking { passages, confident } = self.ranking(text, &pair, introduction)?;
        let support = self.score(&pair)?;
        let is_close = |&(at, _): &(usize, f32)| Some(at) == introduction || (support >= WEAK && pair.touches(at));
        let quoted = passages[..confident].iter().copied().filter(is_close).collect_vec();
        // A paper's abstract need not name its tool.
        let is_a_name = introduction.is_some() || (text.basis == Basis::Abstract && naming::is_only_a_name(citance));
        let is_a_claim = !is_a_name && content_stems(&citance.words).len() >= SHORTEST_CLAIM;
        let is_weak = is_a_claim && support < WEAK && text.basis != Basis::None;
        let matching = quoted.iter().map(|&(at, _)| at).collect_vec();
        Ok(Evidence {
            spans: ReferenceSpan::join(text, &quoted),
            closest: ReferenceSpan::join(text, &passages[..confident.min(1)]).pop(),
            support,
            is_weak,
            mismatch: figures::mismatch(citance, text, &matching).filter(|_| !is_weak),
        })
    }

    pub fn rank(&self, text: &Text, citance: &Citance) -> Result<Ranking> {
        self.ranking(text, &self.pair(text, citance)?, naming::introduction_for(citance, text))
    }

    /// `Evidence::support` alone, which a title is enough for.
    pub fn support(&self, text: &Text, citance: &Citance) -> Result<f32> {
        self.score(&self.pair(text, citance)?)
    }

    pub fn pair<'a>(&self, text: &'a Text, citance: &Citance) -> Result<Pair<'a>> {
        let words = self.words()?;
        Pair::new(citance, text.prepared(words)?, words)
    }

    fn ranking(&self, text: &Text, pair: &Pair, introduction: Option<usize>) -> Result<Ranking> {
        if text.passages.is_empty() {
            return Ok(Ranking { passages: Vec::new(), confident: 0 });
        }
        let features = Tensor::matrix(pair.for_ranking());
        let [chances] = self.models()?.spans.run(&[("features", (&features).into())], ["scores"])?;
        let ranked =
            chances.values.into_iter().enumerate().sorted_by(|a, b| {
                (Some(b.0) == introduction).cmp(&(Some(a.0) == introduction)).then(b.1.total_cmp(&a.1))
            });
        let ranked = ranked.unique_by(|&(at, _)| &text.passages[at].text);
        let (prose, debris): (Vec<_>, Vec<_>) = ranked.partition(|&(at, _)| !text.passages[at].is_debris());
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

    fn words(&self) -> Result<&WordVectors> {
        Ok(&self.models()?.words)
    }

    fn models(&self) -> Result<&Models> {
        self.models.get_or_try_init(|| {
            let model = |name| self.runtime.model(name, "model.onnx");
            Ok(Models { words: WordVectors::load(&self.runtime)?, spans: model("spans")?, support: model("support")? })
        })
    }
}
