//! The rules, one to a file. The editor and `citance check` both show what `run` finds.

mod broken_entry;
mod duplicate_key;
mod missing_file;
mod undefined_key;
mod unused_entry;

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use undefined_key::nearest_keys;

use crate::bibliography::{Bibliography, Found, Record};
use crate::manuscript::Manuscript;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    UndefinedKey,
    MissingFile,
    BrokenEntry,
    DuplicateKey,
    UnusedEntry,
}

/// From the gravest to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Hint,
    Off,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub span: Span,
    pub key: Option<String>,
    pub message: String,
}

/// What a rule looks at.
struct Subject<'a> {
    manuscript: &'a Manuscript,
    bibliography: &'a Bibliography,
    cited: HashSet<*const Record>,
}

/// What a rule has to say.
struct Fault {
    span: Span,
    key: Option<String>,
    message: String,
    /// The gravest that this one can be, whatever the rule's own severity.
    at_most: Severity,
}

impl Rule {
    const ALL: [Self; 5] =
        [Self::MissingFile, Self::BrokenEntry, Self::DuplicateKey, Self::UndefinedKey, Self::UnusedEntry];

    fn check(self, subject: &Subject) -> Vec<Fault> {
        match self {
            Self::UndefinedKey => undefined_key::check(subject),
            Self::MissingFile => missing_file::check(subject),
            Self::BrokenEntry => broken_entry::check(subject.bibliography),
            Self::DuplicateKey => duplicate_key::check(subject),
            Self::UnusedEntry => unused_entry::check(subject),
        }
    }

    fn default_severity(self) -> Severity {
        if self == Self::UnusedEntry { Severity::Hint } else { Severity::Error }
    }

    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

impl Subject<'_> {
    fn cites(&self, entry: Found) -> bool {
        self.cited.contains(&entry.identity())
    }
}

pub fn run(manuscript: &Manuscript, bibliography: &Bibliography, severities: &HashMap<Rule, Severity>) -> Vec<Finding> {
    let cited = manuscript
        .citations
        .iter()
        .filter_map(|citation| bibliography.find(&citation.key))
        .map(Found::identity)
        .collect();
    let subject = Subject { manuscript, bibliography, cited };
    let mut findings = Vec::new();
    for rule in Rule::ALL {
        let severity = severities.get(&rule).copied().unwrap_or(rule.default_severity());
        if severity != Severity::Off {
            let finding = |Fault { span, key, message, at_most }| Finding {
                rule,
                severity: severity.max(at_most),
                span,
                key,
                message,
            };
            findings.extend(rule.check(&subject).into_iter().map(finding));
        }
    }
    distinct(findings)
}

/// What can be said of a bibliography that no manuscript uses.
pub fn run_on_library(bibliography: &Bibliography) -> Vec<Finding> {
    let finding = |Fault { span, key, message, at_most }| Finding {
        rule: Rule::BrokenEntry,
        severity: at_most,
        span,
        key,
        message,
    };
    broken_entry::check(bibliography).into_iter().map(finding).collect()
}

/// The findings of several manuscripts, which may share files. An entry is unused only if none of them uses it.
pub fn merge(each: &[(&Manuscript, &[Finding])]) -> Vec<Finding> {
    let all = || each.iter().flat_map(|(_, findings)| findings.iter());
    let unused = all().filter(|finding| finding.rule == Rule::UnusedEntry).counts_by(|finding| finding.span.place());
    let users = |finding: &Finding| each.iter().filter(|(manuscript, _)| manuscript.uses(finding.span.path())).count();
    distinct(
        all()
            .filter(|finding| finding.rule != Rule::UnusedEntry || unused[&finding.span.place()] == users(finding))
            .cloned(),
    )
}

fn distinct(findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
    let sorted = findings.into_iter().sorted_by(|a, b| (a.span.place(), a.severity).cmp(&(b.span.place(), b.severity)));
    sorted
        .unique_by(|finding| {
            (finding.span.path().to_owned(), finding.span.range.start, finding.rule, finding.key.clone())
        })
        .collect()
}
