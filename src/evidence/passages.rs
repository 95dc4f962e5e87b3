//! The text of a cited paper that can be quoted.

use anyhow::Result;
use once_cell::sync::OnceCell;
use serde::Serialize;

use super::prepared::Prepared;
use super::surface;
use super::words::WordVectors;
use crate::graph::{Paper, Quality, Section, Work};
use crate::text::{readable, regex};

/// One sentence of a paper.
#[derive(Clone, Hash)]
pub struct Passage {
    pub section: String,
    pub text: String,
    pub page: Option<u32>,
}

impl Passage {
    pub fn is_debris(&self) -> bool {
        surface::is_debris(&self.text)
    }

    pub(super) fn is_in_abstract(&self) -> bool {
        self.section.eq_ignore_ascii_case("abstract")
    }
}

/// How much of the paper there is to quote from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    FullText,
    Abstract,
    None,
}

pub struct Text {
    pub title: String,
    /// Their family names.
    pub authors: Vec<String>,
    pub passages: Vec<Passage>,
    pub basis: Basis,
    prepared: OnceCell<Prepared>,
}

impl Text {
    pub fn new(title: String, passages: Vec<Passage>, basis: Basis) -> Self {
        Self { title, authors: Vec::new(), passages, basis, prepared: OnceCell::new() }
    }

    /// Sentences from no known section.
    pub fn of_sentences(title: &str, sentences: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let passage = |text| Passage { section: String::new(), text, page: None };
        let passages: Vec<_> = sentences.into_iter().map(Into::into).map(passage).collect();
        let basis = if passages.is_empty() { Basis::None } else { Basis::Abstract };
        Self::new(title.into(), passages, basis)
    }

    pub fn of(paper: &Paper) -> Self {
        let basis = match paper.quality() {
            Quality::Nothing => Basis::None,
            Quality::Abstract => Basis::Abstract,
            _ => Basis::FullText,
        };
        let is_tokenised = paper.is_tokenised();
        let mut passages = Vec::new();
        for section in
            [Section { name: "Abstract", sentences: &paper.summary, pages: &[] }].into_iter().chain(paper.sections())
        {
            // Extraction can leave the reference list at the end of the last section.
            let is_body = |text: &&String| {
                !regex!(r"^(?:R(?i:eferences)|B(?i:ibliography))(?:\s+[\p{Lu}\[\d]|\.?$)").is_match(text)
            };
            let body =
                section.sentences.iter().take_while(is_body).enumerate().filter(|(_, text)| !text.trim().is_empty());
            passages.extend(body.map(|(at, text)| Passage {
                section: section.name.into(),
                text: readable(text, is_tokenised),
                page: section.pages.get(at).copied(),
            }));
        }
        Self { authors: Work::of_paper(paper).family_names, ..Self::new(paper.title.clone(), passages, basis) }
    }

    pub(super) fn prepared(&self, vectors: &WordVectors) -> Result<&Prepared> {
        self.prepared.get_or_try_init(|| Prepared::new(self, vectors))
    }
}
