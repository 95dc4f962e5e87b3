//! The manuscript names a chapter or a bibliography that cannot be read, so part of it has not been checked.

use super::{Fault, Severity, Subject};

pub(super) fn check(subject: &Subject) -> Vec<Fault> {
    let faults = subject.manuscript.missing.iter().map(|missing| {
        let consequence =
            if missing.is_bibliography { "; until it is read, no key is reported as undefined" } else { "" };
        Fault {
            span: missing.problem.span.clone(),
            key: None,
            message: format!("{}{consequence}", missing.problem.message),
            at_most: Severity::Error,
        }
    });
    faults.collect()
}
