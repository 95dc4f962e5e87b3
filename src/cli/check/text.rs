//! The terminal's format: each finding with its line of source.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anyhow::Result;
use itertools::Itertools;

use super::Report;
use crate::checks::{self, Finding, Rule, Severity};
use crate::cli::inert;
use crate::cli::output::{Place, count, say};
use crate::text::regex;

/// Looking for near keys takes a pass over the bibliography, so only this many findings get them.
const MAX_SUGGESTED: usize = 25;
/// A finding further into its line than this is shown without the line.
const WIDEST_EXCERPT: usize = 2000;

pub fn print(report: &Report) -> Result<()> {
    let mut undefined = 0;
    for finding in &report.findings {
        undefined += usize::from(finding.rule == Rule::UndefinedKey);
        let owner = report.manuscripts.iter().find(|(analysis, _)| analysis.manuscript.uses(finding.span.path()));
        let wanted = finding.key.as_ref().filter(|_| finding.rule == Rule::UndefinedKey && undefined <= MAX_SUGGESTED);
        let nearest = owner.zip(wanted).map(|((owner, _), key)| checks::nearest_keys(&owner.bibliography, key));
        writeln!(anstream::stdout(), "{}\n", render(finding, &nearest.unwrap_or_default()))?;
    }
    report.summary().iter().try_for_each(|line| say!("{line}"))?;
    match report.findings.iter().filter(|finding| finding.safe_fix().is_some()).count() {
        0 => Ok(()),
        fixable => say!("`--fix` can mend {}, and `--diff` shows how.", count(fixable, "finding")),
    }
}

fn render(finding: &Finding, nearest: &[&str]) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::HELP.with_name("hint"),
    };
    let one_line = |text: &str| inert::text(&text.replace('\n', " "));
    let title = level.primary_title(one_line(&finding.message)).id(finding.rule.to_string());
    let Place { file, line, column } = Place::of(&finding.span);
    let file = one_line(&file);
    let (text, range) = (finding.span.source.text(), &finding.span.range);
    if column > WIDEST_EXCERPT {
        return Renderer::styled().render(&[title.element(Origin::path(file).line(line).char_column(column))]);
    }
    let start = text[..range.start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let rest = &text[range.end..text.floor_char_boundary(range.end + WIDEST_EXCERPT)];
    let end = range.end + rest.find(['\n', '\r']).unwrap_or(rest.len());
    let label = (!nearest.is_empty())
        .then(|| one_line(&format!("did you mean {}?", nearest.iter().map(|key| format!("`{key}`")).join(" or "))));
    let annotation = AnnotationKind::Primary.span(range.start - start..range.end - start).label(label);
    // The renderer shows most control characters as pictures. The others become as many bytes of something else.
    let excerpt = regex!(r"[\x80-\x9f]").replace_all(&text[start..end], "¿");
    let snippet = Snippet::source(excerpt).line_start(line).path(file).annotation(annotation);
    inert::without_directives(&Renderer::styled().render(&[title.element(snippet)])).into_owned()
}
