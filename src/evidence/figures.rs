//! A figure that a citance attributes to a paper, against the one that the paper gives.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::Text;
use crate::manuscript::Citance;
use crate::text::{Figure, content_stems, figures, regex};

/// How many content words on each side of a figure say what it measures.
const REACH: usize = 6;
/// How many of them two figures must share to be of one thing.
const SHARED_WORDS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// Each as it is written.
    pub claimed: String,
    pub given: String,
    /// The paper's sentence that has the given one.
    pub passage: String,
}

/// A figure with what its sentence says of it.
struct Measurement<'a> {
    figure: Figure,
    sentence: &'a str,
    /// The stem of the word that follows it.
    unit: Option<String>,
    around: HashSet<String>,
}

/// The first figure of the citance that is nowhere in the paper, while a matching passage has another in its place.
pub fn mismatch(citance: &Citance, text: &Text, matching: &[usize]) -> Option<Mismatch> {
    // "We reach 91%, above theirs" attributes nothing.
    if citance.is_shared || regex!(r"(?i)\b(?:we|our|ours|here|this (?:study|work|paper))\b").is_match(&citance.words) {
        return None;
    }
    let is_nowhere = |claimed: &Measurement| {
        !text
            .passages
            .iter()
            .flat_map(|passage| figures(&passage.text))
            .any(|given| claimed.figure.may_stand_for(&given))
    };
    measurements(&citance.clause).filter(is_nowhere).find_map(|claimed| {
        let given = matching.iter().flat_map(|&at| measurements(&text.passages[at].text));
        let shared = |given: &Measurement| given.around.intersection(&claimed.around).count();
        let given =
            given.filter(|given| given.is_of_the_kind_of(&claimed)).min_by_key(|given| Reverse(shared(given)))?;
        (shared(&given) >= SHARED_WORDS).then(|| Mismatch {
            claimed: claimed.written().into(),
            given: given.written().into(),
            passage: given.sentence.into(),
        })
    })
}

impl Measurement<'_> {
    fn written(&self) -> &str {
        &self.sentence[self.figure.range.clone()]
    }

    /// Two percentages, two counts of one thing, or two scores.
    fn is_of_the_kind_of(&self, other: &Self) -> bool {
        let is_a_score = |it: &Self| it.written().contains('.');
        match (self.figure.is_percentage, other.figure.is_percentage) {
            (false, false) => {
                (self.unit.is_some() && self.unit == other.unit) || (is_a_score(self) && is_a_score(other))
            }
            (own, theirs) => own == theirs,
        }
    }
}

fn measurements(sentence: &str) -> impl Iterator<Item = Measurement<'_>> {
    figures(sentence).filter(|figure| !figure.is_label).map(move |figure| {
        let (before, after) = (&sentence[..figure.range.start], &sentence[figure.range.end..]);
        let words =
            |text| content_stems(text).into_iter().filter(|stem| !stem.starts_with(|c: char| c.is_ascii_digit()));
        let unit = regex!(r"^[ -]?\p{L}+").find(after).and_then(|word| content_stems(word.as_str()).pop());
        let around = words(before).rev().take(REACH).chain(words(after).take(REACH)).collect();
        Measurement { figure, sentence, unit, around }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Against an invented paper.
    fn check(claim: &str) -> Option<(String, String)> {
        let text = Text::of_sentences(
            "",
            [
                "Dried moss regained 81.4% of its weight within an hour of rain.",
                "We weighed 1,240 moss cushions from slate roofs in 2019.",
                "The model of drying time reached a correlation of 0.72 with the weights.",
            ],
        );
        mismatch(&Citance::published(claim, None, ""), &text, &[0, 1, 2]).map(|found| (found.claimed, found.given))
    }

    #[test]
    fn another_figure_for_the_same_thing_is_a_mismatch() {
        for (claim, claimed, given) in [
            ("Dried moss regains 91.4% of its weight after rain.", "91.4%", "81.4%"),
            ("Vale weighed 2,140 moss cushions from roofs.", "2,140", "1,240"),
            ("Their model of drying time has a correlation of 0.27.", "0.27", "0.72"),
            ("Dried moss regains over 90 percent of its weight.", "90 percent", "81.4%"),
        ] {
            assert_eq!(check(claim), Some((claimed.into(), given.into())));
        }
    }

    #[test]
    fn a_rounded_figure_or_one_of_something_else_is_none() {
        for claim in [
            "Dried moss regains 81% of its weight after rain.",
            "Dried moss regains about 80% of its weight after rain.",
            "Dried moss regains more than 75% of its weight after rain.",
            "Vale weighed 1,200 moss cushions from roofs.",
            "Their model of drying time has a correlation of 72%.",
            "Our dried moss regains 60% of its weight after rain.",
            "Moss covers 30% of old roofs.",
            "In 2018 Vale weighed moss cushions of type 2 from slate roofs.",
        ] {
            assert_eq!(check(claim), None, "{claim}");
        }
    }
}
