//! A figure that a citance attributes to a paper, against the one that the paper gives.

use std::collections::HashSet;

use super::Text;
use crate::manuscript::Citance;
use crate::text::{content_stems, regex};

/// How many content words on each side of a figure say what it measures.
const REACH: usize = 6;
/// How many of them two figures must share to be of one thing.
const SHARED_WORDS: usize = 3;
/// How far "about 40%" can be from what it stands for, as a share of it.
const ROUGHLY: f64 = 0.15;

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// Each as it is written.
    pub claimed: String,
    pub given: String,
    pub passage: usize,
}

struct Figure<'a> {
    written: &'a str,
    value: f64,
    /// The values that would be written this way.
    range: std::ops::RangeInclusive<f64>,
    /// `%`, or the stem of the word that follows, or nothing.
    unit: String,
    around: HashSet<String>,
}

/// The first figure of the claim that is nowhere in the paper, while a matching passage has another in its place.
pub fn mismatch(citance: &Citance, text: &Text, matching: &[usize]) -> Option<Mismatch> {
    let claimed = figures(&citance.clause);
    // "We reach 91%, above theirs" attributes nothing.
    if claimed.is_empty() || regex!(r"(?i)\b(?:we|our|ours|here|this (?:study|work|paper))\b").is_match(&citance.words)
    {
        return None;
    }
    let anywhere: Vec<_> = text.passages.iter().flat_map(|passage| figures(&passage.text)).collect();
    claimed.iter().filter(|claimed| !anywhere.iter().any(|given| claimed.agrees_with(given))).find_map(|claimed| {
        let given =
            matching.iter().flat_map(|&at| figures(&text.passages[at].text).into_iter().map(move |it| (at, it)));
        let alike = given.filter(|(_, given)| given.unit == claimed.unit || given.is_a_score_like(claimed));
        let shared = |given: &Figure| given.around.intersection(&claimed.around).count();
        let (passage, given) = alike.min_by_key(|(_, given)| std::cmp::Reverse(shared(given)))?;
        (shared(&given) >= SHARED_WORDS).then(|| Mismatch {
            claimed: claimed.written.into(),
            given: given.written.into(),
            passage,
        })
    })
}

impl Figure<'_> {
    /// A rate is written as 0.31 or as 31%.
    fn agrees_with(&self, given: &Self) -> bool {
        let scales: &[f64] = if (self.unit == "%") == (given.unit == "%") { &[1.0] } else { &[1.0, 100.0, 0.01] };
        scales.iter().any(|scale| self.range.contains(&(given.value * scale)))
    }

    fn is_a_score_like(&self, other: &Self) -> bool {
        [self, other].iter().all(|figure| figure.written.contains('.') && figure.unit != "%")
    }
}

/// The measurements in a text. Years, names such as "IL-6" and pointers such as "Table 2" are none.
fn figures(text: &str) -> Vec<Figure<'_>> {
    let figure = regex!(
        r"(?xi) (?: (?<rough> about|around|approximately|roughly|nearly|almost|some|circa|[~≈∼])
                  | (?<above> over|above|(?:more|greater|higher)\ than|at\ least|[>≥])
                  | (?<below> under|below|up\ to|(?:less|fewer|lower)\ than|at\ most|[<≤])
                  | (?<name> (?:section|table|fig(?:ure|\.)?|chapter|version|type|phase|day|week)\ | \p{L}-?) )? \ ?
                (?<written> (?<whole>\d+(?:,\d{3})*) (?:[.·](?<decimals>\d+))?
                            (?: \ ?(?<percent>%|per\ ?cent\b) | \ ?(?<scale>thousand|million|billion|(?-i:[kKMB]))\b )? )"
    );
    let read = |found: regex::Captures<'_>| {
        let (written, decimals) = (found.name("written")?, found.name("decimals").map_or("", |digits| digits.as_str()));
        let (before, after) = (&text[..written.start()], &text[written.end()..]);
        let is_in_a_name = found.name("name").is_some_and(|name| name.end() == written.start());
        if is_in_a_name || regex!(r"^(?:1[89]|20)\d\d$").is_match(written.as_str()) {
            return None;
        }
        let scale = match found.name("scale").map(|scale| scale.as_str().to_lowercase()).as_deref() {
            None => 1.0,
            Some("k" | "thousand") => 1e3,
            Some("m" | "million") => 1e6,
            Some(_) => 1e9,
        };
        let whole = found["whole"].replace(',', "");
        let value = format!("{whole}.{decimals}0").parse::<f64>().ok()? * scale;
        // "1,200" may be rounded to hundreds, and "3.1" may be 3.19 cut short.
        let zeros = if whole.len() > 2 { whole.len() - whole.trim_end_matches('0').len() } else { 0 };
        let step = scale * 10_f64.powi(if decimals.is_empty() { zeros as i32 } else { -(decimals.len() as i32) });
        let is = |name| found.name(name).is_some();
        let slack = if is("rough") { (ROUGHLY * value).max(step) } else { step / 2.0 };
        let low = if is("below") { value / 2.0 } else { value - slack };
        let high = if is("above") { value * 2.0 } else { value + slack.max(0.99 * step) };
        let words =
            |text| content_stems(text).into_iter().filter(|stem| !stem.starts_with(|c: char| c.is_ascii_digit()));
        let next = regex!(r"^[ -]?\p{L}+").find(after).and_then(|word| content_stems(word.as_str()).pop());
        Some(Figure {
            written: &text[written.range()],
            value,
            range: low..=high,
            unit: if is("percent") { "%".into() } else { next.unwrap_or_default() },
            around: words(before).rev().take(REACH).chain(words(after).take(REACH)).collect(),
        })
    };
    figure.captures_iter(text).filter_map(read).collect()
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
