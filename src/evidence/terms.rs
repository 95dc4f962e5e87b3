//! A text as the terms that it is matched by.

use itertools::Itertools;

use crate::text::{Idf, Term, Vector, content_stems, term};

pub type Terms = ByKind<Vec<Term>>;

/// One of something for each kind of term.
pub struct ByKind<T> {
    pub words: T,
    pub pairs: T,
    /// Runs of four letters, which match where stems and extraction differ.
    pub letters: T,
}

impl Terms {
    pub fn of(text: &str) -> Self {
        let stems = content_stems(text);
        let letters = |stem: &String| {
            let padded = format!("<{stem}>");
            let starts = padded.char_indices().map(|(at, _)| at).chain([padded.len()]).collect_vec();
            starts.windows(5).map(|run| term([&padded[run[0]..run[4]]])).collect_vec()
        };
        Self {
            words: stems.iter().map(|stem| term([stem])).collect(),
            pairs: stems.windows(2).map(term).collect(),
            letters: stems.iter().flat_map(letters).collect(),
        }
    }
}

impl ByKind<Idf> {
    pub fn among(sentences: &[Terms]) -> Self {
        let idf = |kind: fn(&Terms) -> &Vec<Term>| Idf::new(&sentences.iter().map(kind).cloned().collect_vec());
        Self { words: idf(|of| &of.words), pairs: idf(|of| &of.pairs), letters: idf(|of| &of.letters) }
    }

    pub fn vectors(&self, terms: &Terms) -> ByKind<Vector> {
        ByKind {
            words: self.words.vector(&terms.words),
            pairs: self.pairs.vector(&terms.pairs),
            letters: self.letters.vector(&terms.letters),
        }
    }
}
