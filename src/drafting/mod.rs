//! From a manuscript and its citation neighbourhood to an abstract.

mod cgsum;
mod document;
mod grounded;
mod selector;
mod shortlist;
pub mod training;
mod wording;

use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use once_cell::sync::OnceCell;

use cgsum::{CgSum, Input};
pub use document::Document;
use shortlist::Candidate;

use crate::graph::Graph;
use crate::inference::{Model, Runtime};
use crate::text::{Span, tokens};

pub const DEFAULT_WORDS: usize = 150;
pub const WORDS: std::ops::RangeInclusive<usize> = 20..=1000;
/// The shortlist has at least this many tokens for each word of the draft, so that there is a choice.
const SHORTLIST_PER_WORD: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// CGSum, held to the manuscript's own sentences
    #[default]
    Default,
    /// CGSum's free beam search, which can write what the manuscript does not say
    Cgsum,
    /// The sentence selector alone
    Selector,
}

pub struct Draft {
    pub sentences: Vec<DraftSentence>,
    /// How many cited papers CGSum read, if it was used.
    neighbours: Option<usize>,
    wanted_words: usize,
}

pub struct DraftSentence {
    /// In the manuscript's markup.
    pub text: String,
    /// Where the manuscript says it.
    pub span: Option<Span>,
}

impl Draft {
    pub fn text(&self) -> String {
        self.sentences.iter().map(|sentence| &sentence.text).join(" ")
    }

    /// What the author should know about how it came out.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let words = self.text().split_whitespace().count();
        let short = (10 * words < 9 * self.wanted_words).then(|| {
            format!("the draft has {words} words, not {}: too few sentences could stand in it", self.wanted_words)
        });
        let alone = (self.neighbours == Some(0))
            .then(|| "no cited paper is in the graph, so the draft was made with no neighbours".to_owned());
        short.into_iter().chain(alone)
    }

    fn of(document: &Document, chosen: &[&Candidate], neighbours: Option<usize>, wanted_words: usize) -> Self {
        let sentences = chosen.iter().map(|candidate| &document.sentences[candidate.sentence]);
        let sentences = sentences.map(|sentence| DraftSentence {
            text: wording::without_connective(&sentence.markup),
            span: sentence.span.clone(),
        });
        Self { sentences: sentences.collect(), neighbours, wanted_words }
    }
}

/// Holds the models, each from its first use on.
pub struct Drafter {
    runtime: Arc<Runtime>,
    selector: OnceCell<Model>,
    cgsum: OnceCell<CgSum>,
}

impl Drafter {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self { runtime, selector: OnceCell::new(), cgsum: OnceCell::new() }
    }

    /// Drafts about `words` words. `proceed` is called now and then, and its error ends the work.
    pub fn draft(
        &self,
        document: &Document,
        graph: &Graph,
        method: Method,
        words: usize,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Draft> {
        let candidates = self.candidates(document)?;
        let draft = match method {
            _ if candidates.is_empty() => Draft::of(document, &[], None, words),
            Method::Selector => Draft::of(document, &shortlist::best(&candidates, words), None, words),
            Method::Default => self.grounded(document, &candidates, graph, words, proceed)?,
            Method::Cgsum => self.free(document, &candidates, graph, words, proceed)?,
        };
        ensure!(
            !draft.sentences.is_empty(),
            "there is too little prose to draft an abstract from: no whole sentence could stand in one"
        );
        Ok(draft)
    }

    /// Loads the models now, to see whether they load.
    pub fn load(&self) -> Result<()> {
        self.selector().and(self.cgsum()).map(drop)
    }

    fn grounded(
        &self,
        document: &Document,
        candidates: &[Candidate],
        graph: &Graph,
        words: usize,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Draft> {
        let model = self.cgsum()?;
        let shortlist = shortlist::shortlist(candidates, model.config.max_enc_steps.max(SHORTLIST_PER_WORD * words));
        if shortlist.is_empty() {
            return Ok(Draft::of(document, &[], None, words));
        }
        let input = model.input(source_of(&shortlist), document, graph)?;
        let chosen = grounded::decode(&model.read(&input)?, &shortlist, words, proceed)?;
        Ok(Draft::of(document, &chosen, Some(input.neighbours.len()), words))
    }

    fn free(
        &self,
        document: &Document,
        candidates: &[Candidate],
        graph: &Graph,
        words: usize,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Draft> {
        let model = self.cgsum()?;
        let limit = model.config.max_enc_steps;
        let mut source =
            if model.config.reads_shortlist { source_of(&shortlist::shortlist(candidates, limit)) } else { Vec::new() };
        if source.is_empty() {
            source.extend(document.sentences.iter().flat_map(|sentence| tokens(&sentence.text)).take(limit));
        }
        let input = model.input(source, document, graph)?;
        let decoder = model.read(&input)?;
        let mut settings = model.config.search.clone();
        (settings.min_dec_steps, settings.max_dec_steps) = (words, words + words / 4);
        let written = decoder.search(&settings, proceed)?;
        let written = decoder.words(&written);
        let sentences = written
            .split_inclusive(|&word| word == ".")
            .map(|words| DraftSentence { text: words.join(" "), span: None });
        Ok(Draft { sentences: sentences.collect(), neighbours: Some(input.neighbours.len()), wanted_words: words })
    }

    fn candidates(&self, document: &Document) -> Result<Vec<Candidate>> {
        if document.sentences.is_empty() {
            return Ok(Vec::new());
        }
        Ok(shortlist::candidates(document, &selector::scores(self.selector()?, document)?))
    }

    fn selector(&self) -> Result<&Model> {
        self.selector.get_or_try_init(|| self.runtime.model("selector", "model.onnx"))
    }

    fn cgsum(&self) -> Result<&CgSum> {
        self.cgsum.get_or_try_init(|| CgSum::load(&self.runtime))
    }
}

impl CgSum {
    fn input(&self, source: Vec<String>, document: &Document, graph: &Graph) -> Result<Input> {
        Ok(Input::new(source, &document.neighbourhood(graph, self.config.n_hop, self.config.max_neighbor_num)?))
    }
}

fn source_of(shortlist: &[&Candidate]) -> Vec<String> {
    shortlist.iter().flat_map(|candidate| candidate.tokens.clone()).collect()
}
