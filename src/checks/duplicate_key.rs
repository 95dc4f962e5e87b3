//! Two entries have one key, so one of them is never used. BibTeX fails on it if the key is cited.

use super::{Fault, Severity, Subject};
use crate::manuscript::Backend;

pub(super) fn check(subject: &Subject) -> Vec<Fault> {
    let bibliography = subject.bibliography;
    let faults = bibliography.all().filter_map(|entry| {
        let used = bibliography.find(entry.key()).filter(|used| used.identity() != entry.identity())?;
        // A document may paste its `.bbl` and still name the database that it was made from.
        if used.is_item() != entry.is_item() {
            return None;
        }
        let (span, (line, _)) = (used.key_span(), used.key_span().line_column());
        let file = span.path().file_name().unwrap_or_default().display();
        let at_most = match (subject.cites(used), bibliography.backend()) {
            (true, Backend::Bibtex) if !entry.is_item() => Severity::Error,
            (true, _) => Severity::Warning,
            (false, _) => Severity::Hint,
        };
        let message = format!("`{}` is also defined at {file}:{line}, and only one of the two is used", entry.key());
        Some(Fault { span: entry.key_span(), key: Some(entry.key().to_owned()), message, at_most })
    });
    faults.collect()
}
