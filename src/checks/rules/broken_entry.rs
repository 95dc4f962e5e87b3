//! An entry's syntax is wrong. BibTeX, biber and Pandoc all fail on that, whether or not the entry is cited.
//!
//! The usual causes are a missing comma between two fields and a brace that is never closed. The entries after it
//! are still read.

use crate::bibliography::Bibliography;
use crate::checks::{Fault, Severity, Subject};
use crate::manuscript::Backend;
use crate::text::Problem;

pub fn check(subject: &Subject) -> Vec<Fault> {
    in_bibliography(subject.bibliography)
}

pub fn in_bibliography(bibliography: &Bibliography) -> Vec<Fault> {
    // BibTeX alone lets an empty key pass.
    let passes = |written: &str| bibliography.backend() == Backend::Bibtex && written.contains("{,");
    let faults = bibliography.problems().map(|(Problem { span, message }, entry)| match entry {
        Some(entry) => Fault::at(span, format!("in `{}`: {message}", entry.key())).of(entry.key()),
        None if passes(span.text()) => Fault::at(span, message).at_most(Severity::Warning),
        None => Fault::at(span, message),
    });
    faults.collect()
}
