//! The abstract gives a figure that the rest of the manuscript lacks, as when a result changed and the abstract did not.
//!
//! Tables and captions count as the body. A figure may be rounded, or be a percentage where the body has a fraction.
//! Years, whole numbers up to twenty and the digits of links are not checked. Nothing is reported while part of the
//! manuscript cannot be read, or if inline code computes figures for it. A figure that is only in a picture, or that
//! you work out from others, is found lacking: say it in the body too, or silence the finding.

use itertools::Itertools;

use crate::checks::{Fault, Subject};
use crate::text::{Figure, figures, regex};

const SPELLED_OUT: f64 = 20.0;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let manuscript = subject.manuscript;
    let Some(written) = manuscript.written_abstract(|text| text.contains(char::is_numeric)) else { return Vec::new() };
    let links = regex!(r"(?:https?://|www\.|\b10\.\d{4,}/|\barXiv:)\S+").find_iter(&written.text).collect_vec();
    let is_telling = |figure: &Figure| {
        !figure.is_label
            && (figure.value > SPELLED_OUT || figure.is_percentage || figure.value.fract() > 0.0)
            && !links.iter().any(|link| link.range().contains(&figure.range.start))
    };
    let mut lacking = figures(&written.text).filter(is_telling).collect_vec();
    for text in manuscript.texts_beside_abstract() {
        if lacking.is_empty() || regex!(r"`(?:r|\{(?:r|python|julia)\}) |\\Sexpr\{|\\py\{").is_match(text) {
            return Vec::new();
        }
        let is_a_length = |given: &Figure| {
            regex!(r"^ ?(?:\\(?:\w*(?:width|height)|baselineskip)|(?:pt|em|ex)\b)").is_match(&text[given.range.end..])
        };
        for given in figures(text).filter(|given| !is_a_length(given)) {
            lacking.retain(|claimed| !claimed.may_stand_for(&given));
        }
        spelled_out(text).for_each(|given| lacking.retain(|claimed| claimed.value != given));
    }
    let fault = |figure: &Figure| {
        let figure = &written.text[figure.range.clone()];
        let digits = figure.trim_end_matches(|c: char| !c.is_ascii_digit());
        Fault::at(&written.place_of(digits), format!("the abstract gives {figure}, which is nowhere in the body"))
    };
    let is_whole = manuscript.missing.iter().all(|missing| missing.is_bibliography);
    lacking.iter().filter(|_| is_whole).map(fault).collect()
}

/// The numbers from twenty to ninety-nine that are written as words, as they are at the start of a sentence.
fn spelled_out(text: &str) -> impl Iterator<Item = f64> {
    let number = regex!(
        r"(?i-u)\b(twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ](one|two|three|four|five|six|seven|eight|nine))?\b"
    );
    let rank = |word: &str, words: &str| words.split(' ').position(|it| it.eq_ignore_ascii_case(word)).unwrap_or(0);
    number.captures_iter(text).map(move |parts| {
        let units =
            parts.get(2).map_or(0, |word| 1 + rank(word.as_str(), "one two three four five six seven eight nine"));
        (20 + 10 * rank(&parts[1], "twen thir for fif six seven eigh nine") + units) as f64
    })
}
