//! `citance check`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anyhow::{Result, ensure};
use itertools::Itertools;
use serde_json::json;

use super::Status;
use super::output::{self, Format, Place, count, print_json, relative, say};
use crate::checks::{self, Finding, Rule, Severity};
use crate::workspace::{Analysis, Workspace, config_around, real_path};

/// Looking for near keys takes a pass over the bibliography, so only this many findings get them.
const MAX_SUGGESTED: usize = 25;
/// A finding further into its line than this is shown without the line.
const WIDEST_EXCERPT: usize = 2000;

#[derive(clap::Args)]
pub struct Args {
    /// A file of a manuscript, or a folder of manuscripts
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> Result<Status> {
    let analyses = manuscripts(&args.path)?;
    let findings = Analysis::merged_findings(&analyses);
    let citations: usize = analyses.iter().map(|analysis| analysis.manuscript.citations.len()).sum();
    let roots = analyses.iter().map(|analysis| relative(analysis.manuscript.root.path())).collect_vec();
    for (_, root) in analyses.iter().zip(&roots).filter(|(analysis, _)| !analysis.manuscript.references.are_complete) {
        tracing::warn!("{root} has a bibliography that could not be read, so its keys were not checked");
    }
    let printed = match args.format {
        Format::Json => print_json(&json!({
            "findings": findings.iter().map(as_json).collect_vec(),
            "checked": {"manuscripts": roots, "citations": citations},
        })),
        Format::Text => {
            print_text(&findings, &analyses, &format!("{} in {}", count(citations, "citation"), roots.join(", ")))
        }
    };
    // `citance check | head` must still fail.
    printed.or_else(|error| if output::is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    let fails = if args.strict { Severity::Warning } else { Severity::Error };
    Ok(Status::faults_if(findings.iter().any(|finding| finding.severity <= fails)))
}

fn manuscripts(path: &Path) -> Result<Vec<Arc<Analysis>>> {
    let name = path.display();
    if !path.is_dir() {
        let analysis = super::analyse(path)?;
        let advice = "give the document that includes it, or name `root` or `bibliography` in citance.toml";
        ensure!(
            analysis.is_checkable(),
            "{name} names no bibliography, and no document that includes it was found; {advice}"
        );
        return Ok(vec![analysis]);
    }
    let folder = real_path(path);
    config_around(&folder).require_valid()?;
    let (analyses, loose): (Vec<_>, Vec<_>) =
        Workspace::default().manuscripts_below(&folder).into_iter().partition(|analysis| analysis.is_checkable());
    for analysis in loose.iter().filter(|analysis| analysis.manuscript.prose.has_parenthetical_citation()) {
        tracing::warn!(
            "{} cites but names no bibliography, so it was not checked",
            relative(analysis.manuscript.root.path())
        );
    }
    ensure!(!analyses.is_empty(), "no manuscript was found in {name}");
    analyses.iter().try_for_each(|analysis| analysis.config.require_valid())?;
    Ok(analyses)
}

fn as_json(Finding { rule, severity, span, key, message }: &Finding) -> serde_json::Value {
    let Place { file, line, column } = Place::of(span);
    json!({"rule": rule, "severity": severity, "file": file, "line": line, "column": column, "key": key, "message": message})
}

fn print_text(findings: &[Finding], analyses: &[Arc<Analysis>], checked: &str) -> Result<()> {
    let mut undefined = 0;
    for finding in findings {
        undefined += usize::from(finding.rule == Rule::UndefinedKey);
        let owner = analyses.iter().find(|analysis| analysis.manuscript.uses(finding.span.path()));
        let wanted = finding.key.as_ref().filter(|_| finding.rule == Rule::UndefinedKey && undefined <= MAX_SUGGESTED);
        let nearest =
            owner.zip(wanted).map(|(owner, key)| checks::nearest_keys(&owner.bibliography, key)).unwrap_or_default();
        writeln!(anstream::stdout(), "{}\n", render(finding, &nearest))?;
    }
    let tally = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Hint, "hint")]
        .map(|(severity, name)| count(findings.iter().filter(|finding| finding.severity == severity).count(), name));
    say!("Checked {checked}: {}.", tally.join(", "))
}

fn render(finding: &Finding, nearest: &[&str]) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::HELP.with_name("hint"),
    };
    let title = level.primary_title(&finding.message).id(finding.rule.name());
    let Place { file, line, column } = Place::of(&finding.span);
    let (text, range) = (finding.span.source.text(), &finding.span.range);
    if column > WIDEST_EXCERPT {
        return Renderer::styled().render(&[title.element(Origin::path(file).line(line).char_column(column))]);
    }
    let start = text[..range.start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let rest = &text[range.end..text.floor_char_boundary(range.end + WIDEST_EXCERPT)];
    let end = range.end + rest.find(['\n', '\r']).unwrap_or(rest.len());
    let label = (!nearest.is_empty())
        .then(|| format!("did you mean {}?", nearest.iter().map(|key| format!("`{key}`")).join(" or ")));
    let annotation = AnnotationKind::Primary.span(range.start - start..range.end - start).label(label);
    let snippet = Snippet::source(&text[start..end]).line_start(line).path(file).annotation(annotation);
    Renderer::styled().render(&[title.element(snippet)])
}
