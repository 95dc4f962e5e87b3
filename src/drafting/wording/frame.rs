//! The opening words that mark the turn from the field to the work, such as "In this paper,". A draft has them once.

use itertools::Itertools;
use regex::Regex;

use super::stance::WORK;
use super::trimming::without;
use crate::text::regex;

fn frame() -> &'static Regex {
    regex!(&format!(r"(?i)^(?:here|in (?:this|our|the (?:present|current)) {WORK})(?:, | (we |I ))"))
}

/// The one that the author uses most, with its comma.
pub fn usual_frame<'a>(sentences: impl Iterator<Item = &'a str>) -> Option<String> {
    let opening = regex!(&format!(r"^(Here|In (?:this|the present) {WORK}),? (?:we|I) "));
    let counts = sentences.filter_map(|sentence| Some(opening.captures(sentence)?.get(1)?.as_str())).counts();
    counts.into_iter().max_by_key(|&(words, count)| (count, words)).map(|(words, _)| format!("{words},"))
}

pub fn without_frame(sentence: &str) -> Option<String> {
    frame().is_match(sentence).then(|| without(sentence, &[frame()]))
}

/// Whether it opens with "We" or "I", and does not name the work already.
pub fn takes_a_frame(sentence: &str) -> bool {
    regex!(r"^(?:We|I) ").is_match(sentence)
        && !regex!(&format!(r"\b(?:here|(?:this|the (?:present|current)) (?:\S+ )?{WORK})\b")).is_match(sentence)
}

/// For a sentence that `takes_a_frame`.
pub fn with_frame(frame: &str, sentence: &str) -> String {
    sentence.strip_prefix("We ").map_or_else(|| format!("{frame} {sentence}"), |rest| format!("{frame} we {rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_the_authors_own() {
        let sentences = ["Here, moss dries.", "In this chapter, I dry moss.", "In this thesis I dry ferns."];
        assert_eq!(usual_frame(sentences.into_iter()).unwrap(), "In this thesis,");
        assert_eq!(usual_frame(sentences.into_iter().take(2)), None);
    }

    #[test]
    fn a_frame_goes_on_and_comes_off() {
        for (bare, framed) in [("We dry moss.", "Here, we dry moss."), ("I dry moss.", "Here, I dry moss.")] {
            assert!(takes_a_frame(bare));
            assert_eq!([with_frame("Here,", bare), without_frame(framed).unwrap()], [framed, bare]);
        }
        assert_eq!(without_frame("In this work we dry moss.").unwrap(), "We dry moss.");
        assert!(!takes_a_frame("We dry moss in this paper.") && !takes_a_frame("Weeds dry."));
    }
}
