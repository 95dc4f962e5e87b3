//! Text as such: files and places in them, sentences, words and word vectors.

mod area;
mod charset;
mod derived;
mod figures;
#[cfg(test)]
mod fuzzing;
pub mod markdown;
mod marks;
mod quotations;
mod readable;
mod scripts;
mod sentences;
mod source;
mod vectors;
mod web;
mod words;

pub use area::PageArea;
pub use figures::{Figure, Notation, Unit, figures};
#[cfg(test)]
pub use fuzzing::fuzz;
pub use marks::{citation_marks, clause, expects_a_work, has_citation_mark, names_a_work, without_citation_marks};
pub use quotations::quotations;
pub use readable::readable;
pub use scripts::{count_scripts, subscript, superscript};
pub use sentences::{sentences, split_sentences};
pub use source::{Encoding, Position, Problem, Source, Span};
pub use vectors::{Idf, Term, Vector, term};
pub use web::web_url;
pub use words::{capitalise, content_stems, content_words, excerpt, fold, fold_unspaced, squeeze, stems, tokens};

/// A regular expression that is compiled once, on first use.
macro_rules! regex {
    ($pattern:expr $(,)?) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}
pub(crate) use regex;
