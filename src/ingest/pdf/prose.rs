//! Lines into paragraphs and sentences, with the words that line ends broke made whole.

use std::collections::HashMap;

use super::Sentence;
use super::blocks::{Block, ends_sentence, is_item};
use super::letters;
use crate::text::{regex, sentences};

/// Shorter halves are words by chance too often: "in-stead", "be-come".
const MIN_HALF: usize = 4;

/// How often the document has each word, and each pair of words with a hyphen between, inside a line.
pub struct Spelling(HashMap<String, usize>);

impl Spelling {
    pub fn of(blocks: &[Block]) -> Self {
        let mut counts = HashMap::new();
        let mut was_broken = false;
        for line in blocks.iter().copied().flatten() {
            let text = line.text.to_lowercase();
            let mut words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
            let is_broken = text.ends_with('-');
            words.truncate(words.len() - usize::from(is_broken));
            for word in words.into_iter().skip(usize::from(was_broken)) {
                let parts: Vec<_> = word.split('-').collect();
                let pairs = parts.windows(2).map(|pair| pair.join("-"));
                for key in parts.iter().map(|&part| part.to_owned()).chain(pairs) {
                    *counts.entry(key).or_default() += 1;
                }
            }
            was_broken = is_broken;
        }
        Self(counts)
    }

    /// Adds the next line to a text.
    pub fn append(&self, text: &mut String, line: &str) {
        match text.strip_suffix('-').filter(|before| before.ends_with(char::is_alphanumeric)) {
            Some(before) => {
                let head = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
                let tail = line.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
                if matches!(tail, "and" | "or") && self.count(&format!("{head}{tail}")) == 0 {
                    // "first- and second-order"
                    text.push(' ');
                } else if !self.is_compound(head, tail) {
                    text.pop();
                }
            }
            None if text.is_empty() || regex!(r"\S[–—/]$").is_match(text) => {}
            None => text.push(' '),
        }
        text.push_str(line);
    }

    fn count(&self, word: &str) -> usize {
        self.0.get(&word.to_lowercase()).copied().unwrap_or(0)
    }

    fn is_compound(&self, head: &str, tail: &str) -> bool {
        let (solid, hyphenated) = (self.count(&format!("{head}{tail}")), self.count(&format!("{head}-{tail}")));
        if solid + hyphenated > 0 {
            return hyphenated > solid;
        }
        let is_word = |half: &str| half.len() >= MIN_HALF && self.count(half) > 0;
        !head.ends_with(char::is_lowercase) || !tail.starts_with(char::is_lowercase) || (is_word(head) && is_word(tail))
    }
}

/// Text that comes block by block, and whose sentences may run from one block into the next.
#[derive(Default)]
pub struct Flow {
    done: Vec<Sentence>,
    open: String,
    /// Where each line starts in `open`, and its page.
    starts: Vec<(usize, u32)>,
    after_formula: bool,
}

impl Flow {
    /// Adds a block, less its first `skip` bytes.
    pub fn push(&mut self, block: Block, skip: usize, spelling: &Spelling) {
        let first = &block[0].text[skip..];
        let goes_on = first.starts_with(char::is_lowercase);
        if is_item(first) || (!goes_on && (self.after_formula || self.open.ends_with(':'))) {
            self.close();
        } else if self.after_formula && !self.open.is_empty() && !ends_sentence(&self.open) {
            // A quotation must show that something is left out.
            self.open.push_str(" …");
        }
        self.after_formula = false;
        let first = if is_item(first) { first.trim_start_matches(|c: char| is_item(&c.to_string())) } else { first };
        for text in [first.trim_start()].into_iter().chain(block[1..].iter().map(|line| line.text.as_str())) {
            spelling.append(&mut self.open, text);
            self.starts.push((self.open.len() - text.len(), block[0].page));
        }
    }

    /// Notes a displayed formula, whose glyphs make no sense in a row.
    pub fn skip_formula(&mut self) {
        self.after_formula = true;
    }

    /// Ends the paragraph.
    pub fn close(&mut self) {
        for range in sentences(&self.open) {
            let line = self.starts.partition_point(|&(start, _)| start <= range.start).saturating_sub(1);
            let text = &self.open[range];
            if letters(text) > 1 {
                self.done.push(Sentence { text: text.to_owned(), page: self.starts[line].1 });
            }
        }
        self.open.clear();
        self.starts.clear();
    }

    pub fn finish(mut self) -> Vec<Sentence> {
        self.close();
        self.done
    }
}
