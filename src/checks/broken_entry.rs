//! An entry's syntax is wrong. BibTeX, biber and Pandoc all fail on that, whether or not the entry is cited.

use super::{Fault, Severity, Subject};

pub(super) fn check(subject: &Subject) -> Vec<Fault> {
    let faults = subject.bibliography.problems().map(|(problem, entry)| Fault {
        span: problem.span.clone(),
        key: entry.map(|entry| entry.key().to_owned()),
        message: entry
            .map_or_else(|| problem.message.clone(), |entry| format!("in `{}`: {}", entry.key(), problem.message)),
        at_most: Severity::Error,
    });
    faults.collect()
}
