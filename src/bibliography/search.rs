//! Finding entries by any words of their keys, authors, titles and years.

use itertools::Itertools;
use memchr::memmem::Finder;

use super::{Bibliography, Found};
use crate::manuscript::plain_text;
use crate::text::fold;

/// A line in lower case for each record of a file. They are one text, so that one pass finds a word in them all.
pub(super) struct SearchTexts {
    text: String,
    /// Where each line starts, and then where the last ends.
    starts: Vec<usize>,
}

impl SearchTexts {
    /// From each record's key, and its values in TeX.
    pub fn new<'a, V: IntoIterator<Item = &'a str>>(records: impl Iterator<Item = (&'a str, V)>) -> Self {
        let (mut text, mut starts) = (String::new(), vec![0]);
        for (key, values) in records {
            text += &key.trim().to_lowercase();
            for value in values.into_iter().filter(|value| !value.is_empty()) {
                let has_markup = memchr::memchr3(b'\\', b'{', b'$', value.as_bytes()).is_some();
                text.extend([" ", &if has_markup { fold(&plain_text(value)) } else { fold(value) }]);
            }
            text.push('\n');
            starts.push(text.len());
        }
        Self { text, starts }
    }

    pub fn line(&self, number: usize) -> &str {
        &self.text[self.starts[number]..self.starts[number + 1] - 1]
    }

    /// The numbers of the lines that have the word.
    fn having(&self, word: &str) -> impl Iterator<Item = usize> {
        let (finder, mut next) = (Finder::new(word), 0);
        std::iter::from_fn(move || {
            let from = Some(self.starts[next]).filter(|&from| from < self.text.len())?;
            let at = from + finder.find(&self.text.as_bytes()[from..])?;
            next += self.starts[next..].iter().take_while(|&&start| start <= at).count();
            Some(next - 1)
        })
    }
}

impl Bibliography {
    /// The entries that have every word of the query, those whose keys have it first.
    pub fn search(&self, query: &str, most: usize) -> Vec<Found<'_>> {
        let (lower, folded) = (query.trim().to_lowercase(), fold(query));
        let rank = |words: &str| {
            if words.starts_with(&lower) {
                Some(0)
            } else if words.split(' ').next().is_some_and(|key| key.contains(&lower)) {
                Some(1)
            } else {
                folded.split(' ').all(|word| words.contains(word)).then_some(2)
            }
        };
        // A key is not folded, so only a part of the query that folding leaves alone is sure to be in every match.
        let parts = lower.split(|c: char| !c.is_alphanumeric()).filter(|part| part.is_ascii());
        let longest = parts.max_by_key(|part| part.len()).unwrap_or_default();
        let ranked = self.having(longest).filter_map(|(found, words)| Some((rank(words)?, found)));
        let best = ranked.enumerate().k_smallest_by_key(most, |&(at, (rank, _))| (rank, at));
        best.map(|(_, (_, found))| found).unique_by(|found| found.key()).collect()
    }

    /// Each entry whose `search_text` has the word, beside that text.
    pub fn having(&self, word: &str) -> impl Iterator<Item = (Found<'_>, &str)> {
        let all = self.indexes.iter().flat_map(move |index| {
            let texts = index.search_texts();
            texts.having(word).map(move |at| (Found { index, record: &index.records[at] }, texts.line(at)))
        });
        all.filter(|(found, _)| !found.record.is_commented)
    }
}
