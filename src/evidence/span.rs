//! The passages that are quoted.

use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

use super::{Passage, Text};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReferenceSpan {
    /// Word for word as the paper has it: one sentence, or several that follow each other.
    pub text: String,
    pub section: String,
    pub page: Option<u32>,
    /// The estimated chance that a reader would mark its best sentence as what the citance refers to.
    pub score: f32,
    /// Its numbers among the text's passages.
    #[serde(skip)]
    pub passages: Range<usize>,
}

impl ReferenceSpan {
    /// Joins those of the scored passages that follow each other in a section. The spans keep their best ones' order.
    pub(super) fn join(text: &Text, chosen: &[(usize, f32)]) -> Vec<Self> {
        let in_order = chosen.iter().enumerate().map(|(rank, &(at, score))| (at, rank, score));
        let in_order = in_order.sorted_by_key(|&(at, ..)| at).collect_vec();
        let runs = in_order.chunk_by(|a, b| a.0 + 1 == b.0 && text.passages[a.0].section == text.passages[b.0].section);
        let span = |run: &[(usize, usize, f32)]| {
            let passages = run[0].0..run[0].0 + run.len();
            let Passage { section, page, .. } = text.passages[passages.start].clone();
            let text = text.passages[passages.clone()].iter().map(|passage| &passage.text).join(" ");
            Self { text, section, page, score: run.iter().map(|&(.., score)| score).fold(0.0, f32::max), passages }
        };
        runs.sorted_by_key(|run| run.iter().map(|&(_, rank, _)| rank).min()).map(span).collect()
    }

    /// "§4 Training, p. 3"
    pub fn place(&self) -> String {
        let section = match self.section.trim() {
            "" => "Body".into(),
            numbered if numbered.starts_with(|c: char| c.is_ascii_digit()) => format!("§{numbered}"),
            named => named.into(),
        };
        self.page.map_or_else(|| section.clone(), |page| format!("{section}, p. {page}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_are_joined_in_the_papers_order_but_not_across_sections() {
        let mut text = Text::of_sentences("", ["A.", "B.", "C.", "D."]);
        text.passages[3].section = "Results".into();
        let spans = ReferenceSpan::join(&text, &[(3, 0.5), (2, 0.4), (1, 0.2)]);
        let spans = spans.iter().map(|span| (span.text.as_str(), span.score)).collect_vec();
        assert_eq!(spans, [("D.", 0.5), ("B. C.", 0.4)]);
    }
}
