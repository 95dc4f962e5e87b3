//! Citation marks as they stand in published text: "(Vale and Okoro, 2019)", "[3, 7]", "Vale et al. (2019)".

use std::ops::Range;

use regex::Regex;

use super::{content_stems, regex};

fn mark() -> &'static Regex {
    regex!(
        r"(?x) \s* (?:
            \( [^()]* \b(?:19|20)\d\d[a-z]?\b [^()]* \)
          | \[ [^\[\]]* \b(?:19|20)\d\d[a-z]?\b [^\[\]]* \]
          | \[ \s* [1-9]\d{0,2} (?: \s* [,;–-] \s* \d{1,3} )* \s* \]
        )"
    )
}

pub fn has_citation_mark(text: &str) -> bool {
    mark().is_match(text) || text.contains(" et al")
}

pub fn without_citation_marks(text: &str) -> String {
    mark().replace_all(text, "").into_owned()
}

/// Whether a citation that comes after this text is a word of its sentence: "as shown in [3]".
pub fn expects_a_work(before: &str) -> bool {
    let last = before.split_whitespace().next_back().unwrap_or_default().trim_start_matches('(').to_lowercase();
    let words = [
        "",
        "in",
        "by",
        "of",
        "from",
        "to",
        "with",
        "on",
        "see",
        "following",
        "and",
        "like",
        "unlike",
        "as",
        "than",
        "e.g.",
        "e.g.,",
        "cf.",
        "example,",
        "instance,",
        "while",
        "whereas",
        "that",
    ];
    words.contains(&last.as_str()) || (last.ends_with(',') && before.split_whitespace().nth(1).is_none())
}

/// Whether the sentence breaks when its citation marks go.
pub fn names_a_work(text: &str) -> bool {
    let after_an_author = regex!(r"\p{Lu}\w+ ?\((19|20)\d\d[a-z]?\)");
    after_an_author.is_match(text) || mark().find_iter(text).any(|mark| expects_a_work(&text[..mark.start()]))
}

/// The byte ranges of the marks in published text.
pub fn citation_marks(text: &str) -> Vec<Range<usize>> {
    mark().find_iter(text).map(|mark| mark.range()).collect()
}

/// The words that one of a sentence's marks is attached to: those after it if it is their subject, or else those before.
pub fn clause<'a>(sentence: &'a str, marks: &[Range<usize>], own: usize, is_subject: bool) -> &'a str {
    let has_words = |range: &Range<usize>| !content_stems(&sentence[range.clone()]).is_empty();
    let starts = marks[..own].iter().rev().map(|mark| mark.end).chain([0]);
    let ends = marks[own + 1..].iter().map(|mark| mark.start).chain([sentence.len()]);
    // Marks with no words between them share a clause.
    let before = || starts.clone().map(|start| start..marks[own].start).find(has_words);
    let after = || ends.clone().map(|end| marks[own].end..end).find(has_words);
    let clause = if is_subject { after().or_else(before) } else { before().or_else(after) };
    clause.filter(|_| marks.len() > 1).map_or(sentence, |range| &sentence[range])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_go_and_other_brackets_stay() {
        let text = "Moss (MS) dries in [0, 1] days (Vale, 2019a; Lind, 2020) and revives [3, 7–9].";
        assert_eq!(without_citation_marks(text), "Moss (MS) dries in [0, 1] days and revives.");
        assert!(has_citation_mark(text) && !has_citation_mark("Moss (MS) dries."));
    }

    #[test]
    fn a_mark_can_be_a_word_of_its_sentence() {
        assert!(
            ["As in [3], moss dries.", "Vale (2019) dries moss.", "Recently, [3] dried moss."]
                .into_iter()
                .all(names_a_work)
        );
        assert!(!names_a_work("Moss dries [3] in days (Vale, 2019)."));
    }
}
