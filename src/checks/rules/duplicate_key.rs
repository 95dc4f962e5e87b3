//! Two entries have one key, so one of them is never used.
//!
//! BibTeX fails on it if the key is cited. biber and Pandoc go on, so there it is a warning, and where nothing cites
//! the key it is a hint. If the two are in one file and have the same text, a safe fix deletes the second. Where
//! chapters have their own lists of references, only files that one list is made from are compared.

use crate::checks::{Fault, Fix, Severity, Subject};
use crate::manuscript::Backend;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let bibliography = subject.bibliography;
    let faults = bibliography.all().filter_map(|entry| {
        let used = bibliography.find(entry.key()).filter(|used| used.identity() != entry.identity())?;
        // A document may paste its `.bbl` and still name the database that it was made from.
        if used.is_item() != entry.is_item() || !subject.may_meet(used, entry) {
            return None;
        }
        let (key, place) = (entry.key(), used.key_span().name_and_line());
        let at_most = match (subject.cites(used), bibliography.backend()) {
            (true, Backend::Bibtex) if !entry.is_item() => Severity::Error,
            (true, _) => Severity::Warning,
            (false, _) => Severity::Hint,
        };
        let is_a_copy =
            entry.is_bibtex() && entry.span().text().split_whitespace().eq(used.span().text().split_whitespace());
        // Another document may use the second file alone.
        let fix = is_a_copy
            .then(|| Fix::deletion(format!("Delete this copy of {key}"), &entry.span(), entry.path() == used.path()));
        let message = format!("`{key}` is also defined at {place}, and only one of the two is used");
        Some(Fault::at(&entry.key_span(), message).of(key).at_most(at_most).fixed_by(fix))
    });
    faults.collect()
}
