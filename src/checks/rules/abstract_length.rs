//! The abstract has more words than `citance.toml` allows.
//!
//! There is no limit unless you set one. Words are counted as printed, without citations.
//!
//! ```toml
//! [abstract]
//! words = 200
//! ```

use crate::checks::{Fault, Subject};

pub fn check(subject: &Subject) -> Vec<Fault> {
    let over = subject.settings.words.and_then(|limit| {
        let written = subject.manuscript.written_abstract(|_| true)?;
        let words = written.text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
        let message = format!("the abstract has {words} words, and the limit is {limit}");
        (words > limit)
            .then(|| Fault::at(&written.place_of(written.text.split(' ').next().unwrap_or_default()), message))
    });
    over.into_iter().collect()
}
