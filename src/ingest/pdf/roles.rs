//! What a block is, going by its looks and its first words.

use super::blocks::{self, Block, Body, ends_sentence, same_size};
use super::letters;
use crate::text::{fold, fold_unspaced, regex};

const MAX_HEADING_LINES: usize = 3;
const MAX_HEADING_WORDS: usize = 16;
/// A line of prose fills this share of the measure, even when it is indented on both sides.
const FULL_LINE: f64 = 0.7;
/// Letters are at least this share of prose's characters, and less of a formula's or a table's.
const WORDINESS: f64 = 0.55;

pub enum Role {
    /// With its name, less any number.
    Heading(String),
    /// Running text.
    Prose,
    /// A footnote, or other prose in small print.
    Note,
    Caption,
    Formula,
    /// Cells of tables and labels of figures.
    Debris,
}

pub fn role(block: Block, body: &Body) -> Role {
    let text = blocks::text(block);
    let first = &block[0];
    let is_small = first.size < body.size && !same_size(first.size, body.size);
    if is_caption(&text) {
        Role::Caption
    } else if let Some(name) = heading(block, &text, body) {
        Role::Heading(name)
    } else if is_prose(block, &text, body) {
        if is_small { Role::Note } else { Role::Prose }
    } else if !is_small && text.contains(['=', '≤', '≥', '≈', '∝', '∑', '∈', '→', '←', '↔', '≡']) {
        Role::Formula
    } else {
        Role::Debris
    }
}

pub fn is_caption(text: &str) -> bool {
    let pattern = regex!(concat!(
        r"^(?i:fig(ure|\.)?|table|algorithm|listing|scheme) ?([A-Z]?\.?\d+(\.\d+)?|[IVX]+)",
        r"( ?[:|—–]|\.? \p{Lu}|\.?$)",
    ));
    pattern.is_match(text)
}

pub fn is_reference_heading(text: &str) -> bool {
    let pattern = regex!(concat!(
        r"^(\d*|[ivx]+)(references?(cited|andnotes|list)?|bibliograph(y|ie)|(literature|works)cited|notesandreferences",
        r"|literatur(verzeichnis)?|referencias)$",
    ));
    // Without spaces, since headings are sometimes letter-spaced. A lower-case word is the end of a sentence.
    text.len() < 40 && !text.starts_with(char::is_lowercase) && pattern.is_match(&fold_unspaced(text))
}

/// The length of the word that announces the abstract, if the text starts with it.
pub fn summary_label(text: &str) -> Option<usize> {
    let label = regex!(concat!(
        r"^((?:A(?i: ?b ?s ?t ?r ?a ?c ?t)|S(?i:ummary))(?: ?[.:—–-]+ ?|$)",
        r"|A(?i:bstract) )(?:\P{Ll}|$)",
    ));
    Some(label.captures(text)?[1].len())
}

/// Whether a text opens the keywords, or another of the publisher's notes that follow an abstract.
pub fn is_keywords(text: &str) -> bool {
    regex!(r"^(K(?i:ey ?words)|I(?i:ndex terms)|CCS (?i:concepts)|ACM Reference|PACS|JEL|DOI|doi:|©)").is_match(text)
}

/// Whether a heading is one that papers in general have.
pub fn is_customary(name: &str) -> bool {
    let pattern = regex!(concat!(
        r"^(introduction|background|related work|(materials and )?methods?|results( and discussion)?|discussion",
        r"|conclusions?|acknowledge?ments?|appendix( \w)?|appendices|supplementary (materials?|information))$",
    ));
    pattern.is_match(&fold(name))
}

fn heading(block: Block, text: &str, body: &Body) -> Option<String> {
    if block.len() > MAX_HEADING_LINES || text.split(' ').count() > MAX_HEADING_WORDS {
        return None;
    }
    let number = regex!(r"^(\d{1,2}(\.\d{1,2})*\.?|[IVX]+\.|[A-H](\.\d{1,2})+\.?|[A-H]\.) ").find(text);
    let name = text[number.map_or(0, |number| number.end())..].trim_end_matches(['.', ':']);
    let first = &block[0];
    if first.is_tabular || name.starts_with(char::is_lowercase) || name.contains(['=', '@']) || !is_wordy(name) {
        return None;
    }
    let is_body_size = same_size(first.size, body.size);
    let is_larger = first.size > body.size && !is_body_size;
    let is_capitals = !name.contains(char::is_lowercase);
    let stands_out = is_larger || is_capitals || block.iter().all(|line| line.is_emphasised);
    let has_word = regex!(r"\p{L}{3}").is_match(name);
    let is_heading = if is_customary(name) {
        // "Method" and "Results" also head the columns of tables.
        number.is_some() || is_larger || is_capitals || (is_body_size && (stands_out || !text.ends_with('.')))
    } else if number.is_some() {
        (is_larger || is_body_size || is_capitals) && stands_out && (is_larger || !text.ends_with(['.', ',', ';']))
    } else {
        let is_plain_words =
            regex!(r"^\p{Lu}[\p{L}\d ,:’'&?-]{3,}$").is_match(text) && !text.ends_with([':', ',', '-']);
        is_plain_words && (is_larger || (is_body_size && first.is_emphasised && block.len() == 1))
    };
    (is_heading && has_word).then(|| name.to_owned())
}

fn is_prose(block: Block, text: &str, body: &Body) -> bool {
    let is_full = block.iter().any(|line| line.right - line.left > FULL_LINE * body.measure && is_wordy(&line.text));
    let has_words = regex!(r"\p{Ll}{2}[,;]? \p{L}+,? \p{L}{2}|\p{Han}{4}").is_match(text);
    let is_closed = ends_sentence(text) || text.ends_with(':');
    // The last line of a paragraph, alone at the top of a column.
    let is_widow = is_closed && regex!(r"^\p{L}{2}|\d{4}\)").is_match(text) && !text.contains('=');
    let is_table = 2 * block.iter().filter(|line| line.is_tabular).count() > block.len();
    let is_short_paragraph = is_wordy(text) && (is_closed || blocks::is_item(text));
    !is_table && (is_widow || (has_words && (is_full || is_short_paragraph)))
}

fn is_wordy(text: &str) -> bool {
    letters(text) as f64 > WORDINESS * text.chars().count() as f64
}
