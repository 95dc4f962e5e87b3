//! From a manuscript and its citation neighbourhood to an abstract.
//!
//! ```text
//! document -> selector -> shortlist -> plans -> CGSum chooses one (grounded) -> draft
//!                                   -> CGSum writes what it likes (free)     -> draft
//! ```

mod candidate;
mod cgsum;
mod document;
mod draft;
mod flaws;
mod free;
mod genre;
mod grounded;
mod lines;
mod plan;
mod rewording;
mod search;
mod selector;
mod shortlist;
#[cfg(test)]
mod tests;
pub mod training;
mod wording;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use candidate::{Candidate, Reading};
use cgsum::{CgSum, Config, Input};
pub use document::Document;
pub use draft::{Draft, DraftSentence};
use lines::Line;
use plan::Plan;
use rewording::Entails;
use selector::Forecast;
use shortlist::shortlist;
use wording::Glossary;

use crate::evidence::Judge;
use crate::graph::{Graph, Neighbourhood};
use crate::inference::{Model, Runtime};
use crate::jobs::Transient;

pub const DEFAULT_WORDS: usize = 150;
pub const WORDS: std::ops::RangeInclusive<usize> = 20..=1000;
/// The shortlist has this many words more than twice the draft's, so that there is a choice.
const SPARE_WORDS: usize = 400;
const TOO_LITTLE: &str = "there is too little prose to draft an abstract from: no whole sentence could stand in one";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// CGSum, held to the manuscript's own sentences.
    #[default]
    Default,
    /// CGSum's free beam search, which can write what the manuscript does not say.
    Cgsum,
    /// The sentence selector alone.
    Selector,
}

/// How to draft.
#[derive(Clone, Copy, Default)]
pub struct Recipe {
    pub model: Method,
    /// How far CGSum follows citations, if not as far as its weights were trained to.
    pub hops: Option<u8>,
}

/// Loads each model when it is needed.
pub struct Drafter {
    runtime: Arc<Runtime>,
    judge: Arc<Judge>,
    selector: Transient<Model>,
    /// By provider.
    cgsum: [Transient<CgSum>; 2],
}

impl Drafter {
    pub fn new(runtime: Arc<Runtime>, judge: Arc<Judge>) -> Self {
        Self { runtime, judge, selector: Transient::default(), cgsum: Default::default() }
    }

    /// Drafts about `words` words. `proceed` is called now and then, and its error ends the work.
    pub fn draft(
        &self,
        document: &Document,
        graph: &Graph,
        recipe: Recipe,
        words: usize,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Draft> {
        ensure!(!document.sentences.is_empty(), TOO_LITTLE);
        if let Some(language) = document.foreign_language() {
            bail!("the prose seems to be {language}, and abstracts can be drafted in English only");
        }
        let neighbourhood = match recipe.model {
            Method::Selector => None,
            _ => Some(self.neighbourhood(document, graph, recipe.hops)?),
        };
        let glossary = Glossary::of(document.texts());
        let sentences = match &neighbourhood {
            Some(cited) if recipe.model == Method::Cgsum => {
                self.with_cgsum(|model| self.free(model, document, &glossary, cited, words, proceed))?
            }
            cited => {
                let entails = |sources: &[&str], reworded: &str| {
                    proceed()?;
                    self.judge.finds_entailed(reworded, sources)
                };
                let entails = self.judge.can_read().then_some::<Entails>(&entails);
                let reading = self.read(document, &glossary)?;
                let mut sentences = self.lifted(&reading, cited.as_ref(), words, entails, proceed)?;
                rewording::bring_in_the_work(&mut sentences, &reading, words);
                sentences
            }
        };
        Ok(Draft::new(sentences, words, &glossary, neighbourhood.as_ref()))
    }

    /// Loads the models now, to see whether they load and run.
    pub fn load(&self) -> Result<()> {
        self.selector()?;
        self.with_cgsum(CgSum::try_out)
    }

    /// Lets go of the models that have been idle for so long, and says whether there were any.
    pub fn unload(&self, idle: Duration) -> bool {
        self.selector.unload(idle) | self.cgsum[0].unload(idle) | self.cgsum[1].unload(idle)
    }

    /// Whether CGSum's weights were trained on SSN, which is large enough for a free draft to be worth reading.
    pub fn writes_well_freely(&self) -> bool {
        Config::read(&self.runtime.files).is_ok_and(|config| !config.reads_shortlist)
    }

    /// The manuscript's own sentences. One whose rewording is not entailed is struck off, and the rest planned anew.
    fn lifted(
        &self,
        reading: &Reading,
        neighbourhood: Option<&Neighbourhood>,
        words: usize,
        entails: Option<Entails>,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Vec<DraftSentence>> {
        let mut shortlist = shortlist(reading, 2 * words + SPARE_WORDS);
        loop {
            let plan = self.plan(reading, &shortlist, neighbourhood, words, proceed)?;
            let Some(entails) = entails else { return Ok(sentences_of(&plan, &shortlist, reading)) };
            let unfounded = rewording::unfounded(&plan, reading, entails)?;
            if unfounded.is_empty() {
                return rewording::with_joins(sentences_of(&plan, &shortlist, reading), &plan, reading, entails);
            }
            drop(plan);
            shortlist.retain(|candidate| !unfounded.contains(&candidate.sentence));
        }
    }

    /// With a neighbourhood, CGSum has the last word on which.
    fn plan<'a>(
        &self,
        reading: &Reading,
        shortlist: &'a [Candidate],
        neighbourhood: Option<&Neighbourhood>,
        words: usize,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Plan<'a>> {
        match (search::plans(reading, shortlist, words).as_slice(), neighbourhood) {
            ([], _) => bail!(TOO_LITTLE),
            ([only], _) | ([only, ..], None) => Ok(only.clone()),
            (plans, Some(cited)) => {
                self.with_cgsum(|model| grounded::choose(model, plans, shortlist, cited, proceed).cloned())
            }
        }
    }

    fn free(
        &self,
        model: &CgSum,
        document: &Document,
        glossary: &Glossary,
        neighbourhood: &Neighbourhood,
        words: usize,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Vec<DraftSentence>> {
        let limit = model.config.max_enc_steps;
        let source = match model.config.reads_shortlist {
            true => self.best_tokens(document, glossary, limit)?,
            false => document.opening(model.tokeniser, limit),
        };
        ensure!(!source.is_empty(), TOO_LITTLE);
        let decoder = model.read(&Input::new(source, neighbourhood, model.tokeniser))?;
        let mut settings = model.config.search.clone();
        // Punctuation makes about six tokens of five words.
        (settings.min_dec_steps, settings.max_dec_steps) = (words * 9 / 8, words * 4 / 3);
        let written = decoder.search(&settings, proceed)?;
        let sentences = free::sentences(&decoder.words(&written), document);
        Ok(sentences.into_iter().map(|text| DraftSentence { text, ..DraftSentence::default() }).collect())
    }

    /// What the built-in CGSum reads when no plan needs a sentence of it.
    fn best_tokens(&self, document: &Document, glossary: &Glossary, limit: usize) -> Result<Vec<String>> {
        let shortlist = shortlist(&self.read(document, glossary)?, limit);
        Ok(grounded::source([], &shortlist, limit, crate::text::tokens))
    }

    fn read<'a>(&self, document: &'a Document, glossary: &'a Glossary) -> Result<Reading<'a>> {
        Ok(Reading::new(document, Forecast::of(document, &*self.selector()?)?, glossary))
    }

    fn neighbourhood(&self, document: &Document, graph: &Graph, hops: Option<u8>) -> Result<Neighbourhood> {
        let config = Config::read(&self.runtime.files)?;
        document.neighbourhood(graph, hops.map_or(config.n_hop, usize::from), config.max_neighbor_num)
    }

    fn selector(&self) -> Result<Arc<Model>> {
        self.selector.get(|| self.runtime.model("selector", "model.onnx"))
    }

    fn with_cgsum<T>(&self, work: impl Fn(&CgSum) -> Result<T>) -> Result<T> {
        self.runtime
            .load()?
            .choice
            .run(|provider| work(&*self.cgsum[provider as usize].get(|| CgSum::load(&self.runtime, provider))?))
    }
}

fn sentences_of<'a>(plan: &Plan<'a>, shortlist: &'a [Candidate], reading: &Reading) -> Vec<DraftSentence> {
    let placed = |line: &Line| DraftSentence {
        text: line.markup.to_string(),
        span: reading.document.sentences[line.candidate.sentence].written.span.clone(),
        role: Some(line.candidate.role),
        alternatives: Vec::new(),
    };
    let with_alternatives = |(at, line)| DraftSentence {
        alternatives: plan.alternatives(at, shortlist, reading).iter().map(placed).collect(),
        ..placed(line)
    };
    plan.lines.0.iter().enumerate().map(with_alternatives).collect()
}
