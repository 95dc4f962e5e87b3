//! The manuscript names a chapter or a bibliography that cannot be read, so part of it has not been checked.
//!
//! Correct the name, or add the file to version control. If the build makes the bibliography or finds it in a way of
//! its own, name it in `citance.toml`: `bibliography = "refs.bib"`.

use crate::checks::{Fault, Subject};

pub fn check(subject: &Subject) -> Vec<Fault> {
    let faults = subject.manuscript.missing.iter().map(|missing| {
        let consequence =
            if missing.is_bibliography { "; until it is read, no key is reported as undefined" } else { "" };
        Fault::at(&missing.problem.span, format!("{}{consequence}", missing.problem.message))
    });
    faults.collect()
}
