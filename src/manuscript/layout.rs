//! How a file breaks its prose into lines, so that a draft can do the same.

use itertools::Itertools;

use crate::text::regex;

/// Lines are wrapped if the file's are, and then to at least this many columns.
const NARROWEST: usize = 60;
/// A file whose lines are commonly longer than this is not wrapped.
const WIDEST: usize = 120;
/// Holds two words together while they are wrapped.
const GLUE: &str = "\u{1}";

#[derive(Clone, Copy)]
pub enum Layout {
    Wrapped(usize),
    LinePerSentence,
    LinePerParagraph,
}

impl Layout {
    pub fn of(text: &str) -> Self {
        let is_prose = |line: &&str| line.split_whitespace().count() > 6 && !line.trim_start().starts_with('%');
        let lines = text.lines().filter(is_prose).collect_vec();
        let whole_sentences = lines.iter().filter(|line| line.trim_end().ends_with(['.', '?'])).count();
        let several_sentences = lines.iter().filter(|line| regex!(r"\p{Ll}{2}\. +\p{Lu}").is_match(line)).count();
        let mut widths = lines.iter().map(|line| line.chars().count()).sorted_unstable();
        match widths.nth(lines.len() * 9 / 10) {
            _ if lines.len() > 2 && 4 * whole_sentences > 3 * lines.len() && 10 * several_sentences < lines.len() => {
                Self::LinePerSentence
            }
            Some(width @ ..=WIDEST) => Self::Wrapped(width.max(NARROWEST)),
            _ => Self::LinePerParagraph,
        }
    }

    /// The sentences as lines. The first goes on from the given column, and the others start with `indent`.
    pub fn fill(self, sentences: &[&str], column: usize, indent: &str) -> String {
        let width = match self {
            Self::LinePerSentence => return sentences.join(&format!("\n{indent}")),
            Self::LinePerParagraph => return sentences.join(" "),
            Self::Wrapped(width) => width,
        };
        // At the start of a line, Markdown would take these for a list, a quotation or a heading.
        let text = regex!(r" ([-+*>#]|\d+[.)]) ").replace_all(&sentences.join(" "), format!("{GLUE}$1 ")).into_owned();
        let taken = " ".repeat(column);
        let options = textwrap::Options::new(width).initial_indent(&taken).subsequent_indent(indent);
        let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&text, options).trim_start().replace(GLUE, " ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(file: &str) -> String {
        let sentences = ["Moss dries on a flat roof in a summer week, at a rate of a - b or so.", "It lives."];
        Layout::of(&file.repeat(3)).fill(&sentences, 2, "  ")
    }

    #[test]
    fn a_draft_breaks_its_lines_as_the_file_does() {
        assert!(filled("Each of the sentences here has its line.\n").ends_with("a - b or so.\n  It lives."));
        assert!(!filled(&("One line is a whole paragraph. ".repeat(9) + "\n")).contains('\n'));
        assert!(filled("These lines are cut at any word that\n").ends_with("a rate of\n  a - b or so. It lives."));
    }
}
