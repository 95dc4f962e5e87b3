//! The text of a cited paper that can be quoted.

use std::sync::OnceLock;

use serde::Serialize;

use super::Prepared;
use crate::graph::{Paper, Quality, Section};
use crate::text::{readable, regex};

/// One sentence of a paper.
#[derive(Clone)]
pub struct Passage {
    pub section: String,
    pub text: String,
    pub page: Option<u32>,
}

/// How much of the paper there is to quote from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    FullText,
    Abstract,
    None,
}

pub struct Text {
    pub title: String,
    pub passages: Vec<Passage>,
    pub basis: Basis,
    prepared: OnceLock<Prepared>,
}

impl Text {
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
        Self { title: paper.title.clone(), passages, basis, prepared: OnceLock::new() }
    }

    pub(super) fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| Prepared::new(&self.title, &self.passages))
    }
}
