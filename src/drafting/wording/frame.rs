//! The opening words that bring in the work, such as "In this paper,". A draft has them once.

use itertools::Itertools;
use regex::Regex;

use super::stance::WORK;
use super::trimming::without;
use crate::text::regex;

fn frame() -> &'static Regex {
    regex!(&format!(r"(?i)^(?:here|in (?:this|our|the (?:present|current)) {WORK})(?:, | (we |I ))"))
}

/// With its comma, from what the author most often calls the work.
pub fn usual_frame<'a>(sentences: impl Iterator<Item = &'a str>) -> Option<String> {
    let name = regex!(r"^(Here),? (?:we|I) |\b[Tt]his (paper|work|study|article|thesis|dissertation)\b");
    let counts = sentences.filter_map(|sentence| Some(name.captures(sentence)?.extract::<1>().1[0])).counts();
    let (name, _) = counts.into_iter().max_by_key(|&(name, count)| (count, name))?;
    Some(if name == "Here" { "Here,".into() } else { format!("In this {name},") })
}

pub fn without_frame(sentence: &str) -> Option<String> {
    frame().is_match(sentence).then(|| without(sentence, &[frame()]))
}

/// Whether it has a frame, or calls the work by a name.
pub fn names_the_work(sentence: &str) -> bool {
    regex!(&format!(r"(?i)\b(?:here|(?:this|the (?:present|current)) (?:\S+ )?{WORK})\b")).is_match(sentence)
}

/// `None` unless it opens with "We" or "I".
pub fn with_frame(frame: &str, sentence: &str) -> Option<String> {
    match sentence.split_once(' ')? {
        ("We", rest) => Some(format!("{frame} we {rest}")),
        ("I", _) => Some(format!("{frame} {sentence}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_the_authors_own() {
        let sentences = ["Here, moss dries.", "In this chapter, I dry moss.", "This thesis dries ferns."];
        assert_eq!(usual_frame(sentences.into_iter()).unwrap(), "In this thesis,");
        assert_eq!(usual_frame(sentences.into_iter().take(2)), None);
    }

    #[test]
    fn a_frame_goes_on_and_comes_off() {
        for (bare, framed) in [("We dry moss.", "Here, we dry moss."), ("I dry moss.", "Here, I dry moss.")] {
            assert!(names_the_work(framed) && !names_the_work(bare));
            assert_eq!([with_frame("Here,", bare), without_frame(framed)].map(Option::unwrap), [framed, bare]);
        }
        assert_eq!(without_frame("In this work we dry moss.").unwrap(), "We dry moss.");
        assert_eq!(with_frame("Here,", "Weeds dry."), None);
    }
}
