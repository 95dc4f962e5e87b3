//! Sentence boundaries in scientific prose.

use std::ops::Range;

use itertools::Itertools;

use super::regex;

/// Abbreviations that always have more of their sentence after them.
const LEADING: &[&str] = &[
    "e.g", "i.e", "cf", "vs", "viz", "fig", "figs", "eq", "eqs", "eqn", "sec", "sect", "ch", "chap", "tab", "ref",
    "refs", "vol", "p", "pp", "dr", "prof", "mr", "mrs", "st", "approx", "ca", "resp", "w.r.t", "a.k.a", "thm", "def",
    "incl", "suppl",
];

/// Words that open a sentence, and so show that an abbreviation or a single letter before them closed one.
const OPENERS: &[&str] = &[
    "The", "This", "These", "That", "We", "Our", "It", "Its", "In", "They", "Their", "However", "For", "To", "If",
    "As", "There", "Thus", "When", "While", "Each", "Here", "An", "A", "On", "Since", "Although", "But", "Such",
];

/// The byte ranges of the sentences of one paragraph, without the space between them.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = text.len() - text.trim_start().len();
    for stop in regex!(r#"[.?!]+["'”’)\]]*\s+|[。？！]\s*"#).find_iter(text) {
        if ends_sentence(&text[start..stop.start()], stop.as_str(), &text[stop.end()..]) {
            found.push(start..stop.start() + stop.as_str().trim_end().len());
            start = stop.end();
        }
    }
    let end = text.trim_end().len();
    if start < end {
        found.push(start..end);
    }
    found
}

/// The sentences of a paragraph, which may be tokenised and in lower case.
pub fn split_sentences(text: &str) -> Vec<String> {
    if text.contains(char::is_uppercase) || !text.contains(" . ") {
        return sentences(text).into_iter().map(|range| text[range].to_owned()).collect();
    }
    let pieces = text.split_inclusive(" . ").map(String::from);
    let goes_on = |piece: &str| {
        piece.trim_end_matches(" . ").rsplit(' ').next().is_some_and(|word| word == "al" || LEADING.contains(&word))
    };
    pieces
        .coalesce(|a, b| if goes_on(&a) { Ok(a + &b) } else { Err((a, b)) })
        .map(|sentence| sentence.trim().to_owned())
        .collect()
}

fn ends_sentence(before: &str, stop: &str, after: &str) -> bool {
    let next = after.split(|c: char| c.is_whitespace() || c == ',').next().unwrap_or_default();
    // "mRNA" may open a sentence; "and" may not.
    if next.starts_with(char::is_lowercase) && !next.contains(char::is_uppercase) {
        return false;
    }
    if stop.trim_end() != "." {
        return true;
    }
    let word = before.rsplit(|c: char| !c.is_alphanumeric() && c != '.').next().unwrap_or_default();
    let lower = word.to_lowercase();
    let is_initial =
        word.rsplit('.').next().is_some_and(|last| last.chars().count() == 1 && last.starts_with(char::is_alphabetic));
    if LEADING.contains(&lower.as_str()) {
        false
    } else if is_initial || matches!(lower.as_str(), "al" | "etc" | "no" | "inc" | "ltd" | "jr" | "sp" | "spp") {
        OPENERS.contains(&next)
    } else {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(marked: &str) {
        let text = marked.replace('|', " ");
        let found: Vec<_> = sentences(&text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found.join("|"), marked);
    }

    #[test]
    fn abbreviations_do_not_end_a_sentence() {
        check("Vale et al. (2019) gain 3.5 points, e.g. The Times set, see Fig. 2.|J. R. Okoro vs. Lind disagrees.");
        check("It grows in E. coli and U.S. Navy tanks.|mRNA decays.");
    }

    #[test]
    fn an_abbreviation_can_also_be_the_last_word() {
        check("We follow Vale et al.|The rest is in Appendix B.|We say “stop.”|Why?|Because.");
    }

    #[test]
    fn blank_text_has_no_sentences() {
        assert!(sentences(" \n ").is_empty());
    }
}
