//! CGSum's words and their ids.

use std::collections::HashMap;

use anyhow::{Result, ensure};

pub type Id = i64;

pub const PAD: Id = 0;
pub const UNKNOWN: Id = 1;

pub struct Vocabulary {
    pub words: Vec<String>,
    ids: HashMap<String, Id>,
}

/// The text that the decoder may copy from. Its unknown words extend the vocabulary.
pub struct SourceText {
    pub ids: Vec<Id>,
    pub unknown_words: Vec<String>,
}

impl Vocabulary {
    /// Reads a `vocab` file, whose lines are a word, a tab and a count. The last two ids are ours to add.
    pub fn parse(file: &str, size: usize) -> Result<Self> {
        let listed = file.lines().filter_map(|line| line.split_whitespace().next()).take(size.saturating_sub(2));
        let words: Vec<_> = listed.chain(["[START]", "[STOP]"]).map(String::from).collect();
        ensure!(words.len() == size, "the vocabulary has {} words, and the model needs {size}", words.len());
        Ok(Self { ids: words.iter().cloned().zip(0..).collect(), words })
    }

    pub fn size(&self) -> Id {
        self.words.len() as Id
    }

    pub fn start(&self) -> Id {
        self.size() - 2
    }

    pub fn stop(&self) -> Id {
        self.size() - 1
    }

    pub fn id(&self, word: &str) -> Id {
        self.ids.get(word).copied().unwrap_or(UNKNOWN)
    }

    /// The id that the embedding takes for a possibly extended one.
    pub fn embeddable(&self, id: Id) -> Id {
        if id < self.size() { id } else { UNKNOWN }
    }

    pub fn source(&self, words: &[String]) -> SourceText {
        let mut unknown_words = Vec::<String>::new();
        let mut extend = |word: &String| {
            let at = unknown_words.iter().position(|known| known == word).unwrap_or_else(|| {
                unknown_words.push(word.clone());
                unknown_words.len() - 1
            });
            self.size() + at as Id
        };
        let ids = words.iter().map(|word| self.ids.get(word).copied().unwrap_or_else(|| extend(word))).collect();
        SourceText { ids, unknown_words }
    }

    pub fn word<'a>(&'a self, id: Id, source: &'a SourceText) -> &'a str {
        self.words.get(id as usize).unwrap_or_else(|| &source.unknown_words[(id - self.size()) as usize])
    }
}
