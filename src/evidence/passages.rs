//! The text of a cited paper that can be quoted.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Prepared;
use crate::graph::Paper;
use crate::text::regex;

/// One sentence of a paper.
#[derive(Clone, Deserialize)]
pub struct Passage {
    pub section: String,
    pub text: String,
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
        let sections = paper.sections();
        let basis = match (sections.is_empty(), paper.summary.is_empty()) {
            (false, _) => Basis::FullText,
            (true, false) => Basis::Abstract,
            (true, true) => Basis::None,
        };
        let mut passages = Vec::new();
        for (section, sentences) in [("Abstract", paper.summary.as_slice())].into_iter().chain(sections) {
            // Extraction can leave the reference list at the end of the last section.
            let body = sentences.iter().take_while(|text| {
                !regex!(r"^(?:R(?i:eferences)|B(?i:ibliography))(?:\s+[\p{Lu}\[\d]|\.?$)").is_match(text)
            });
            passages.extend(
                body.filter(|text| !text.trim().is_empty())
                    .map(|text| Passage { section: section.into(), text: text.clone() }),
            );
        }
        Self { title: paper.title.clone(), passages, basis, prepared: OnceLock::new() }
    }

    pub(super) fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| Prepared::new(&self.title, &self.passages))
    }
}
