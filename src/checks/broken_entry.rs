//! An entry's syntax is wrong. BibTeX, biber and Pandoc all fail on that, whether or not the entry is cited.

use super::{Fault, Severity};
use crate::bibliography::Bibliography;
use crate::manuscript::Backend;

pub(super) fn check(bibliography: &Bibliography) -> Vec<Fault> {
    // BibTeX alone lets an empty key pass.
    let passes = |written: &str| bibliography.backend() == Backend::Bibtex && written.contains("{,");
    let faults = bibliography.problems().map(|(problem, entry)| Fault {
        span: problem.span.clone(),
        key: entry.map(|entry| entry.key().to_owned()),
        message: entry
            .map_or_else(|| problem.message.clone(), |entry| format!("in `{}`: {}", entry.key(), problem.message)),
        at_most: if entry.is_none() && passes(problem.span.text()) { Severity::Warning } else { Severity::Error },
    });
    faults.collect()
}
