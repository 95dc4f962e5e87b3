//! The findings that the author has asked not to see: by a comment, or in the settings.

use std::iter::successors;

use super::{Finding, Rule, Settings};
use crate::bibliography::Bibliography;
use crate::text::{Span, regex};

pub fn is_silenced(finding: &Finding, bibliography: &Bibliography, settings: &Settings) -> bool {
    let entry = finding.key.as_ref().and_then(|key| bibliography.find(key));
    let is_listed = |key: &str| settings.ignored.get(&finding.rule).is_some_and(|keys| keys.iter().any(|it| it == key));
    let mut keys = finding.key.as_deref().into_iter().chain(entry.map(|entry| entry.key()));
    let mut places = [finding.span.clone()].into_iter().chain(entry.map(|entry| entry.span()));
    keys.any(is_listed) || places.any(|place| asks_to_ignore(surroundings(&place), finding.rule))
}

/// The span's lines, and the lines before them that hold only a comment.
fn surroundings(span: &Span) -> &str {
    /// No comment is looked for further along a line than this.
    const REACH: usize = 10_000;
    const COMMENT_LINES: usize = 10;
    let text = span.source.text();
    let line_start = |at: usize| {
        let from = text.floor_char_boundary(at.saturating_sub(REACH));
        text[from..at].rfind('\n').map_or(from, |end| from + end + 1)
    };
    let comment = match span.source.extension().as_str() {
        "yaml" | "yml" => regex!(r"^\s*#"),
        "md" | "markdown" | "qmd" | "rmd" => regex!(r"^\s*(?:<!--(?:[^>]|[^-]>)*-->\s*$|% |# *citance:)"),
        _ => regex!(r"^\s*(?:%|(?i:@comment))"),
    };
    let previous = |&start: &usize| {
        let previous = line_start(text.floor_char_boundary(start.checked_sub(1)?));
        comment.is_match(&text[previous..start]).then_some(previous)
    };
    let starts = successors(Some(line_start(span.range.start)), previous);
    let start = starts.take(COMMENT_LINES + 1).last().unwrap_or(span.range.start);
    let rest = &text[span.range.end..text.floor_char_boundary(span.range.end + REACH)];
    &text[start..span.range.end + rest.find('\n').unwrap_or(rest.len())]
}

/// Any word after `ignore` is taken for a rule's name, so that a slip never silences more than was meant.
fn asks_to_ignore(text: &str, rule: Rule) -> bool {
    regex!(r"(?i)citance: *ignore\b[ :=\[(]*([a-z][a-z, -]*)?").captures_iter(text).any(|request| {
        let is_it = |name: &str| name.eq_ignore_ascii_case(&rule.to_string());
        request.get(1).is_none_or(|names| names.as_str().split([',', ' ']).any(is_it))
    })
}
