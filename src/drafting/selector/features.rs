//! A document as the selector reads it: which words and word pairs stand in which sentences.

use fnv::FnvHashMap;
use serde::Serialize;

use crate::drafting::document::{Document, PlacedSentence};
use crate::drafting::wording::{count_measures, states_a_result};
use crate::text::{Term, stems, term};

/// A longer sentence is a table or a list that was read as one.
const MAX_WORDS: usize = 80;
const TAGS: usize = 8;

/// Each distinct word and pair is listed once, and is named elsewhere by its number in that list.
/// Sentence 0 is the title, and word 0 is the start of a sentence.
#[derive(Default, Serialize)]
pub struct Features<'a> {
    pub words: Vec<i64>,
    /// How each word is first written: with a capital, with an inner capital, with a digit, and how long.
    pub shapes: Vec<[f32; 4]>,
    pub pairs: Vec<i64>,
    pub pair_words: Vec<[i64; 2]>,
    /// For each running word, the pair that it ends and the sentence that it is in.
    pub token_pairs: Vec<i64>,
    pub token_sentences: Vec<i64>,
    /// For each sentence, the part of the paper that it is in, and facts about its place there.
    pub parts: Vec<i64>,
    pub tags: Vec<[i64; TAGS]>,
    #[serde(skip)]
    by_spelling: FnvHashMap<&'a str, usize>,
    #[serde(skip)]
    by_stem: FnvHashMap<Term, usize>,
    #[serde(skip)]
    by_words: FnvHashMap<[usize; 2], usize>,
}

impl<'a> Features<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut features = Self::default();
        features.add_word("");
        features.add_sentence(&document.title, 0, [key(term(["title"])); TAGS]);
        for (number, sentence) in document.sentences.iter().enumerate() {
            features.add_sentence(&sentence.written.text, 1 + sentence.part as i64, tags(sentence, number));
        }
        features
    }

    /// The number of each word of a text, if the document has that word.
    pub fn word_numbers(&self, text: &str) -> Vec<Option<usize>> {
        let number = |word| self.by_spelling.get(word).or_else(|| self.by_stem.get(&term(stems(word)))).copied();
        spellings(text).map(number).collect()
    }

    pub fn pair_number(&self, words: [usize; 2]) -> Option<usize> {
        self.by_words.get(&words).copied()
    }

    fn add_sentence(&mut self, text: &'a str, part: i64, tags: [i64; TAGS]) {
        let mut previous = 0;
        for spelling in spellings(text).take(MAX_WORDS) {
            let word = self.add_word(spelling);
            let pair = *self.by_words.entry([previous, word]).or_insert_with(|| {
                self.pairs.push((self.words[previous] * 1_000_003 + self.words[word]) % KEYS as i64);
                self.pair_words.push([previous as i64, word as i64]);
                self.pairs.len() - 1
            });
            self.token_pairs.push(pair as i64);
            self.token_sentences.push(self.parts.len() as i64);
            previous = word;
        }
        self.parts.push(part);
        self.tags.push(tags);
    }

    fn add_word(&mut self, spelling: &'a str) -> usize {
        *self.by_spelling.entry(spelling).or_insert_with(|| {
            let stem = term(stems(spelling));
            *self.by_stem.entry(stem).or_insert_with(|| {
                self.words.push(key(stem));
                self.shapes.push(shape(spelling));
                self.words.len() - 1
            })
        })
    }
}

/// The model knows a word, a pair or a tag by its hash, modulo this prime.
const KEYS: u64 = (1 << 31) - 1;

fn key(term: Term) -> i64 {
    (term % KEYS) as i64
}

fn spellings(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn shape(word: &str) -> [f32; 4] {
    [
        word.starts_with(char::is_uppercase).into(),
        word.chars().skip(1).any(char::is_uppercase).into(),
        word.contains(char::is_numeric).into(),
        word.len().min(16) as f32 / 8.0,
    ]
}

fn tags(sentence: &PlacedSentence, number: usize) -> [i64; TAGS] {
    let (part, (at, length)) = (sentence.part as u8, sentence.place);
    let facts = [
        format!("opens {}", sentence.written.text.split(' ').next().unwrap_or_default().to_lowercase()),
        format!("{part} at {}", at.min(6)),
        format!("{part} before end {}", (length - at).min(6)),
        format!("{part} part {}", 8 * at / length),
        format!("number {}", (number + 1).ilog2()),
        format!("{part} cites {}", sentence.written.cites),
        format!("{part} measures {}", count_measures(&sentence.written.text).min(6)),
        format!("{part} result {}", states_a_result(&sentence.written.text)),
    ];
    facts.map(|fact| key(term(["#", &fact])))
}
