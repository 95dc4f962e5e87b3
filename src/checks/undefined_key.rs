//! A key is cited and no entry has it, so the built document prints a question mark.
//!
//! Nothing is reported while a bibliography cannot be read, since the key may be in it.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Fault, Severity, Subject};
use crate::bibliography::Bibliography;
use crate::manuscript::{Backend, Citation};

/// How alike two keys must be, from 0 to 1, for one to be offered for the other.
const MIN_LIKENESS: f64 = 0.55;
const SUGGESTIONS: usize = 3;

pub(super) fn check(subject: &Subject) -> Vec<Fault> {
    let Subject { manuscript, bibliography, .. } = subject;
    if !manuscript.references.are_complete || bibliography.may_lack_keys() {
        return Vec::new();
    }
    let mut first_spellings = HashMap::new();
    let fault = |citation: &Citation, message: String| Fault {
        span: citation.span.clone(),
        key: Some(citation.key.clone()),
        message: if citation.is_conditional {
            format!("{message}, which matters if this conditional text is typeset")
        } else {
            message
        },
        at_most: if citation.is_conditional { Severity::Hint } else { Severity::Error },
    };
    let faults = manuscript.citations.iter().filter_map(|citation| {
        let key = &citation.key;
        let message = match (bibliography.find(key), bibliography.similar(key).next()) {
            (Some(entry), _) if bibliography.backend() == Backend::Bibtex && !citation.is_conditional => {
                let first = *first_spellings.entry(entry.identity()).or_insert(key);
                (first != key).then(|| {
                    format!("`{key}` is also cited as `{first}`, and BibTeX resolves only the first spelling")
                })?
            }
            (Some(_), _) => return None,
            (None, Some(other)) if other.key() != key && other.key().eq_ignore_ascii_case(key) => {
                format!("no entry has the key `{key}`; `{}` differs in letter case", other.key())
            }
            (None, _) => format!("no entry has the key `{key}`"),
        };
        Some(fault(citation, message))
    });
    faults.collect()
}

/// The keys that may have been meant, the likeliest first.
pub fn nearest_keys<'a>(bibliography: &'a Bibliography, key: &str) -> Vec<&'a str> {
    let typed = key.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        let is_begun = typed.len() >= 3 && other.starts_with(&typed);
        let edits = strsim::osa_distance(&typed, &other) as f64 / typed.len().max(other.len()) as f64;
        (1.0 - edits).max(if is_begun { MIN_LIKENESS } else { 0.0 })
    };
    let scored =
        bibliography.all().map(|entry| entry.key()).filter(|&other| other != key).map(|other| (other, likeness(other)));
    let near = scored.filter(|&(_, likeness)| likeness >= MIN_LIKENESS).sorted_by(|a, b| b.1.total_cmp(&a.1));
    near.map(|(other, _)| other).unique().take(SUGGESTIONS).collect()
}
