//! How acronyms and their long forms are spelled.

use std::ops::Range;

use itertools::Itertools;

use crate::text::{capitalise, regex};

/// Words with two capitals or more, outside mathematics, code, commands' names and links.
pub fn acronyms(markup: &str) -> impl Iterator<Item = regex::Match<'_>> {
    let piece = regex!(
        r"(?x) \\[$%] | \$[^$]*\$ | \\\(.*?\\\) | `[^`']*` | \\(?i:gls|ac|url|href)\w*\{[^{}]*\} | \\\w+ | \]\([^()]*\)
             | \b( [a-z]?[A-Z][a-z]{0,2}(?:-?[A-Z][a-z]{0,2}){1,7}\d* )\b"
    );
    piece.captures_iter(markup).filter_map(|found| found.get(1))
}

pub fn singular(acronym: &str) -> (&str, bool) {
    acronym.strip_suffix('s').map_or((acronym, false), |short| (short, true))
}

/// Whether it stands alone in brackets, or brackets follow it, whatever words go with it.
pub fn is_explained(text: &str, acronym: &regex::Match) -> bool {
    let (before, after) = (&text[..acronym.start()], &text[acronym.end()..]);
    (regex!(r"\((?:\\\w+\{|[*_]+)?$").is_match(before) && regex!(r"^[}*_]*[),;]").is_match(after))
        || regex!(r"^ \(\p{L}[\p{L} -]{8,}\)").is_match(after)
}

/// Where the words start that a bracketed acronym stands for (Schwartz and Hearst, 2003).
pub fn long_form(text: &str, acronym: &regex::Match) -> Option<usize> {
    let before = text[..acronym.start()].strip_suffix(" (").filter(|_| text[acronym.end()..].starts_with(')'))?;
    let letters = singular(acronym.as_str()).0.to_lowercase().replace('-', "");
    let words = regex!(r"[\p{L}\d' -]+$").find(before)?;
    let starts = regex!(r"[^ ]+").find_iter(words.as_str()).map(|word| words.start() + word.start()).collect_vec();
    let starts = starts.into_iter().rev().take(letters.len() + 2);
    // Initials are the surest sign. Failing those, the letters may be anywhere in the words.
    let spells = |start: usize, is_initials: bool| {
        let long = before[start..].to_lowercase();
        let initials = long.split([' ', '-']).filter_map(|word| word.chars().next()).collect::<String>();
        let mut offered = if is_initials { initials.chars() } else { long.chars() };
        long.starts_with(&letters[..1]) && letters.chars().all(|letter| offered.contains(&letter))
    };
    let start = [true, false].into_iter().find_map(|initials| starts.clone().find(|&start| spells(start, initials)))?;
    let is_function_word = regex!(r"(?i)^(?:an?|the|and|as|in|of|on|to|for|is|are|with)\b ").is_match(&before[start..]);
    (!is_function_word && !before[start..].contains(acronym.as_str())).then_some(start)
}

/// Puts other words in a place, with the capital or the "a" or "an" that they need there.
pub fn replacement(text: &str, place: Range<usize>, words: &str) -> (Range<usize>, String) {
    match regex!(r"\b([Aa])n? $").captures(&text[..place.start]) {
        Some(article) => {
            let sounds_a_vowel = regex!(r"^(?:[AEFHILMNORSX][A-Z]|(?i:[aio]|e[^u]|u[^nst]|un[^i]))").is_match(words);
            let n = if sounds_a_vowel { "n" } else { "" };
            (article.get_match().start()..place.end, format!("{}{n} {words}", &article[1]))
        }
        None if place.start == 0 && regex!(r"^\p{Ll}+\b").is_match(words) => (place, capitalise(words)),
        None => (place, words.to_owned()),
    }
}

/// A long form, which is a plural or not, in the other number.
pub fn in_number(long: &str, was_plural: bool, is_plural: bool) -> String {
    let (ending, replacement) = match (was_plural, is_plural) {
        (false, true) if regex!(r"[^aeiou]y$").is_match(long) => ("y", "ies"),
        (false, true) if regex!(r"(?:ss|x|ch|sh)$").is_match(long) => ("", "es"),
        (false, true) if !long.ends_with('s') => ("", "s"),
        (true, false) if long.ends_with("ies") => ("ies", "y"),
        (true, false) if regex!(r"(?:ss|x|ch|sh)es$").is_match(long) => ("es", ""),
        (true, false) => ("s", ""),
        _ => ("", ""),
    };
    long.strip_suffix(ending).unwrap_or(long).to_owned() + replacement
}
