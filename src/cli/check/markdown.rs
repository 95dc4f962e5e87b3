//! `--format markdown`: a summary for a CI job's page, or for a comment on a pull request.

use anyhow::Result;
use itertools::Itertools;

use super::Report;
use super::links::SourceLinks;
use crate::checks::Finding;
use crate::cli::output::{count, say};
use crate::text::markdown::{escape_inline, link};
use crate::text::{regex, squeeze};

/// GitHub refuses a summary of over a megabyte.
const MOST_FINDINGS: usize = 200;

pub fn print(report: &Report, links: &SourceLinks) -> Result<()> {
    say!("## References\n\n{}\n", report.summary().iter().map(|line| format!("- {}", prose(line))).join("\n"))?;
    if !report.findings.is_empty() {
        say!("| | Rule | Where | Finding |\n| --- | --- | --- | --- |")?;
    }
    let gravest = report.findings.iter().sorted_by_key(|finding| finding.severity).take(MOST_FINDINGS);
    for Finding { rule, severity, span, message, .. } in gravest {
        say!("| {severity} | {rule} | {} | {} |", link(&span.name_and_line(), &links.to(span)), prose(message))?;
    }
    match report.findings.len().saturating_sub(MOST_FINDINGS) {
        0 => Ok(()),
        more => say!("\nThe job's log has {} more.", count(more, "finding")),
    }
}

/// A message, whose keys and commands stay code and whose other words stay text.
fn prose(message: &str) -> String {
    let message = squeeze(message);
    let pieces = regex!(r"`[^`|]+`|[^`]+|`").find_iter(&message).map(|piece| piece.as_str());
    let is_code = |piece: &str| piece.len() > 1 && piece.starts_with('`');
    pieces
        .map(|piece| {
            if is_code(piece) {
                format!("<code>{}</code>", escape_inline(piece.trim_matches('`')))
            } else {
                escape_inline(piece)
            }
        })
        .collect()
}
