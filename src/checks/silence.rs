//! The findings that the author has asked not to see: by a comment, or in the settings.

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

/// The span's lines, and the line before them if that holds only a comment.
fn surroundings(span: &Span) -> &str {
    /// No comment is looked for further along a line than this.
    const REACH: usize = 10_000;
    let text = span.source.text();
    let line_start = |at: usize| {
        let from = text.floor_char_boundary(at.saturating_sub(REACH));
        text[from..at].rfind('\n').map_or(from, |end| from + end + 1)
    };
    let start = line_start(span.range.start);
    let previous = line_start(text.floor_char_boundary(start.saturating_sub(1)));
    let is_comment = regex!(r"^\s*(?:%|#|<!--|(?i:@comment))").is_match(&text[previous..start]);
    let rest = &text[span.range.end..text.floor_char_boundary(span.range.end + REACH)];
    &text[if is_comment { previous } else { start }..span.range.end + rest.find('\n').unwrap_or(rest.len())]
}

fn asks_to_ignore(text: &str, rule: Rule) -> bool {
    regex!(r"(?i)citance: *ignore\b *(?:\[([^\]]*)\])?").captures_iter(text).any(|request| {
        let names = |list: regex::Match| list.as_str().split(',').any(|name| name.trim() == rule.to_string());
        request.get(1).is_none_or(names)
    })
}
