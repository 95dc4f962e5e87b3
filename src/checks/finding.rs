//! What a rule has to say, and what can be done about it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::text::Span;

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
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    /// Each place with its new text.
    pub edits: Vec<(Span, String)>,
    /// Whether it can be made unseen, because it loses nothing and can only be what the author meant.
    pub is_safe: bool,
}

/// A finding before the settings have given it its severity.
pub struct Fault {
    span: Span,
    key: Option<String>,
    message: String,
    at_most: Severity,
    fix: Option<Fix>,
}

impl Finding {
    pub fn safe_fix(&self) -> Option<&Fix> {
        self.fix.as_ref().filter(|fix| fix.is_safe)
    }
}

impl Fault {
    pub fn at(span: &Span, message: impl Into<String>) -> Self {
        Self { span: span.clone(), key: None, message: message.into(), at_most: Severity::Error, fix: None }
    }

    pub fn of(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Sets the gravest that this one can be, whatever its rule's own severity.
    pub fn at_most(self, at_most: Severity) -> Self {
        Self { at_most: self.at_most.max(at_most), ..self }
    }

    pub fn fixed_by(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }

    pub fn into_finding(self, rule: Rule, severity: Severity) -> Finding {
        let Self { span, key, message, at_most, fix } = self;
        Finding { rule, severity: severity.max(at_most), span, key, message, fix }
    }
}

impl Fix {
    /// Deletes the span, with its lines and one blank line after them if it has those lines to itself.
    pub(super) fn deletion(title: String, span: &Span, is_safe: bool) -> Self {
        let text = span.source.text();
        let before = text[..span.range.start].trim_end_matches([' ', '\t']);
        let rest = crate::text::regex!(r"^(?:[ \t]*\r?\n){1,2}|^[ \t]*$").find(&text[span.range.end..]);
        let range = match rest.filter(|_| before.is_empty() || before.ends_with('\n')) {
            Some(rest) => before.len()..span.range.end + rest.end(),
            None => span.range.clone(),
        };
        Self { title, edits: vec![(span.source.span(range), String::new())], is_safe }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
