//! What a draft is made from: a paper's sentences, whether they come from a manuscript or an SSN record.

use anyhow::Result;
use itertools::Itertools;

use super::cgsum::Tokeniser;
use crate::graph::{Graph, Neighbourhood, Paper, PaperId, Section};
use crate::manuscript::{BodySentence, Format, Manuscript};
use crate::text::{has_citation_mark, names_a_work, regex, squeeze, without_citation_marks};

/// More sentences than this before the first heading are an introduction that has none.
const LONGEST_PREFACE: usize = 12;
/// The language is told from this many sentences, taken from all over the document.
const LANGUAGE_SAMPLE: usize = 24;

/// The body of a paper. Its abstract is not part of it.
#[derive(Default)]
pub struct Document {
    pub id: PaperId,
    pub title: String,
    pub sentences: Vec<PlacedSentence>,
    pub references: Vec<PaperId>,
    /// What its markup is. A published paper has none.
    pub format: Option<Format>,
    /// It has a "Statement of need", as journals of software ask for.
    pub states_a_need: bool,
}

pub struct PlacedSentence {
    pub written: BodySentence,
    pub part: Part,
    /// Its number in its section, and how many sentences the section has.
    pub place: (usize, usize),
}

/// What a section is for, as far as its heading tells. The selector knows each by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Introduction,
    Background,
    Results,
    Discussion,
    Conclusion,
    BackMatter,
    Other,
    Methods,
}

impl Part {
    /// Whether it speaks for the whole.
    pub fn sums_up(self) -> bool {
        matches!(self, Self::Introduction | Self::Discussion | Self::Conclusion)
    }

    pub fn of(heading: &str, is_first: bool) -> Self {
        let parts = [
            (
                regex!(
                    r"(?i)acknowledg|funding|appendix|supplement|conflicts? of|author contrib|dedication|declaration|preface|foreword|^references$|availability|curriculum"
                ),
                Self::BackMatter,
            ),
            (regex!(r"(?i)conclu"), Self::Conclusion),
            (regex!(r"(?i)introduc"), Self::Introduction),
            (regex!(r"(?i)discussion"), Self::Discussion),
        ];
        match parts.into_iter().find(|(pattern, _)| pattern.is_match(heading)) {
            Some((_, part)) => part,
            None if is_first => Self::Introduction,
            None if regex!(r"(?i)summary").is_match(heading) => Self::Conclusion,
            None if regex!(r"(?i)related|background|(previous|prior) work|literature").is_match(heading) => {
                Self::Background
            }
            None if regex!(r"(?i)result|experiment|evaluation|findings").is_match(heading) => Self::Results,
            None if regex!(r"(?i)method|material|patients|participants|procedure").is_match(heading) => Self::Methods,
            None => Self::Other,
        }
    }
}

impl From<&Paper> for Document {
    fn from(paper: &Paper) -> Self {
        let mut sentences = Vec::new();
        for (number, Section { name: heading, sentences: section, .. }) in paper.sections().into_iter().enumerate() {
            let part = Part::of(heading, number == 0);
            sentences.extend(section.iter().enumerate().map(|(at, published)| {
                let text = squeeze(&without_citation_marks(published));
                let markup = (!names_a_work(published)).then(|| text.clone());
                let written = BodySentence { text, markup, span: None, cites: has_citation_mark(published) };
                PlacedSentence { written, part, place: (at, section.len()) }
            }));
        }
        Self {
            id: paper.id.clone(),
            title: paper.title.clone(),
            sentences,
            references: paper.references.clone(),
            ..Self::default()
        }
    }
}

impl Document {
    /// The body of a manuscript, which cites these papers.
    pub fn of(manuscript: &Manuscript, references: Vec<PaperId>) -> Self {
        let sections = manuscript.prose.body(manuscript.format);
        let states_a_need = sections.iter().any(|section| section.heading.eq_ignore_ascii_case("statement of need"));
        // A dedication, say, can come before the first section that says anything.
        let first = sections
            .iter()
            .position(|section| !section.heading.is_empty() && Part::of(&section.heading, true) != Part::BackMatter);
        let mut sentences = Vec::new();
        for (number, section) in sections.into_iter().enumerate() {
            let is_preface = first.is_some_and(|first| number < first) && section.sentences.len() < LONGEST_PREFACE;
            let part = if section.is_appendix || is_preface {
                Part::BackMatter
            } else {
                Part::of(&section.heading, number <= first.unwrap_or(0))
            };
            let length = section.sentences.len();
            let placed = |(at, written)| PlacedSentence { written, part, place: (at, length) };
            sentences.extend(section.sentences.into_iter().enumerate().map(placed));
        }
        Self {
            id: PaperId::default(),
            title: manuscript.title.clone(),
            sentences,
            references,
            format: Some(manuscript.format),
            states_a_need,
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.sentences.iter().map(|sentence| sentence.written.text.as_str())
    }

    /// The first tokens of the body, which is what the authors' CGSum reads.
    pub(super) fn opening(&self, tokeniser: Tokeniser, limit: usize) -> Vec<String> {
        let body = self.sentences.iter().filter(|sentence| sentence.part != Part::BackMatter);
        body.flat_map(|sentence| tokeniser.tokens(&sentence.written.text)).take(limit).collect()
    }

    /// The name of its language, if that is surely not English.
    pub fn foreign_language(&self) -> Option<&'static str> {
        let sample = self.texts().step_by(1 + self.sentences.len() / LANGUAGE_SAMPLE).join(" ");
        let found = whatlang::detect(&sample).filter(whatlang::Info::is_reliable)?;
        (found.lang() != whatlang::Lang::Eng).then(|| found.lang().eng_name())
    }

    pub fn neighbourhood(&self, graph: &Graph, hops: usize, limit: usize) -> Result<Neighbourhood> {
        graph.neighbourhood(
            Paper { id: self.id.clone(), references: self.references.clone(), ..Paper::default() },
            hops,
            limit,
        )
    }
}
