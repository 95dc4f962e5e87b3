//! `citance check`. Each format is a module.

mod baseline;
mod fix;
mod github;
mod html;
mod json;
mod links;
mod map;
mod markdown;
mod report;
mod sarif;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::Status;
use super::output::{self, relative};
use crate::checks::Severity;
use crate::engine::Engine;
use crate::workspace::{Analysis, Workspace, real_path};
use baseline::Baseline;
use links::SourceLinks;
use report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// A file of a manuscript, or a folder of manuscripts
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Make the safe fixes, and report what is left
    #[arg(long)]
    fix: bool,
    /// Show the safe fixes without making them, and fail if there are any
    #[arg(long, conflicts_with_all = ["fix", "format"])]
    diff: bool,
    /// Report only the findings that this output of `check --format json` lacks
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    links: SourceLinks,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A summary for a CI job's page
    Markdown,
    /// One page to send to a co-author
    Html,
}

pub fn run(args: &Args, engine: &Arc<Engine>) -> Result<Status> {
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    let check = || manuscripts(&args.path).map(|(analyses, failures)| Report::of(&analyses, &failures, engine));
    let mut report = check()?;
    if args.fix && fix::make(&report.findings)? {
        report = check()?;
    }
    if let Some(baseline) = baseline {
        let all = report.findings.len();
        baseline.subtract_from(&mut report.findings);
        report.known = all - report.findings.len();
    }
    report.caveats.iter().for_each(|caveat| tracing::warn!("{caveat}"));
    report.failures.iter().for_each(|failure| tracing::error!("{failure}"));
    let status = |fails| if report.failures.is_empty() { Status::faults_if(fails) } else { Status::Incomplete };
    if args.diff {
        return fix::show(&report.findings).map(status);
    }
    let printed = match args.format {
        Format::Text => text::print(&report),
        Format::Json => json::print(&report),
        Format::Sarif => sarif::print(&report),
        Format::Github => github::print(&report),
        Format::Markdown => markdown::print(&report, &args.links),
        Format::Html => html::print(&report, &args.links, engine),
    };
    // `citance check | head` must still fail.
    printed.or_else(|error| if output::is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    let fails = if args.strict { Severity::Warning } else { Severity::Error };
    Ok(status(report.findings.iter().any(|finding| finding.severity <= fails)))
}

/// Those that can be checked, and why each of the others cannot.
fn manuscripts(path: &Path) -> Result<(Vec<Arc<Analysis>>, Vec<anyhow::Error>)> {
    let name = path.display();
    if !path.is_dir() {
        let analysis = super::analyse(path)?;
        let advice = "give the document that includes it, or name `root` or `bibliography` in citance.toml";
        ensure!(
            analysis.is_checkable(),
            "{name} names no bibliography, and no document that includes it was found; {advice}"
        );
        return Ok((vec![analysis], Vec::new()));
    }
    let (found, mut failures) = Workspace::default().manuscripts_below(&real_path(path));
    let mut analyses = Vec::new();
    for analysis in found {
        let root = relative(analysis.manuscript.root.path());
        let cites = analysis.manuscript.prose.has_parenthetical_citation();
        match analysis.config.require_valid() {
            Err(error) if cites || analysis.is_checkable() => {
                failures.push(error.context(format!("{root} was not checked")));
            }
            _ if analysis.is_checkable() => analyses.push(analysis),
            _ if cites => tracing::warn!("{root} cites but names no bibliography, so it was not checked"),
            _ => {}
        }
    }
    if analyses.is_empty() {
        ensure!(!failures.is_empty(), "no manuscript was found in {name}");
        bail!("{:#}", failures.iter().format("\n"));
    }
    Ok((analyses, failures))
}
