//! The kind of paper, and the proportions that its abstract should have.

use super::document::{Document, Part};
use crate::text::regex;

/// In a text this long, the middle chapters speak of themselves and not of the whole.
const THESIS_SENTENCES: usize = 500;
/// Its opening and closing ones must have this many.
const SUMMING_SENTENCES: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Genre {
    Study,
    Survey,
    Software,
    Thesis,
}

impl Genre {
    pub fn of(document: &Document) -> Self {
        let summing = document.sentences.iter().filter(|sentence| sentence.part.sums_up()).count();
        let has_results = document.sentences.iter().any(|sentence| sentence.part == Part::Results);
        let is_titled = |words: &regex::Regex| !has_results && words.is_match(&document.title);
        if document.sentences.len() >= THESIS_SENTENCES && summing >= SUMMING_SENTENCES {
            Self::Thesis
        } else if is_titled(regex!(r"(?i)\b(?:survey|review|overview|tutorial|perspective)\b")) {
            Self::Survey
        } else if is_titled(regex!(r"(?i)\b(?:package|library|toolkit|toolbox|software|tool)\b"))
            || document.states_a_need
        {
            Self::Software
        } else {
            Self::Study
        }
    }

    /// The largest share of a draft that the problem should take.
    pub fn most_problem(self) -> f32 {
        match self {
            Self::Survey => 0.5,
            Self::Study => 0.4,
            Self::Software | Self::Thesis => 0.3,
        }
    }

    /// The smallest share that its results should, if it has enough of them.
    pub fn least_result(self) -> f32 {
        match self {
            Self::Study | Self::Thesis => 0.2,
            Self::Survey | Self::Software => 0.0,
        }
    }
}
