//! `citance check`. Each format is a module.

mod fix;
mod github;
mod html;
mod json;
mod picture;
mod report;
mod sarif;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Status;
use super::output::{self, relative};
use crate::checks::Severity;
use crate::workspace::{Analysis, Engine, Workspace, config_around, real_path};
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
    #[arg(long, value_enum, default_value_t)]
    format: Format,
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
    /// One page to send to a co-author
    Html,
}

pub fn run(args: &Args, engine: &Engine) -> Result<Status> {
    let check = || Report::of(&manuscripts(&args.path)?, engine);
    let mut report = check()?;
    if args.diff {
        return fix::show(&report.findings).map(Status::faults_if);
    }
    if args.fix && fix::make(&report.findings)? {
        report = check()?;
    }
    report.caveats.iter().for_each(|caveat| tracing::warn!("{caveat}"));
    let printed = match args.format {
        Format::Text => text::print(&report),
        Format::Json => json::print(&report),
        Format::Sarif => sarif::print(&report),
        Format::Github => github::print(&report),
        Format::Html => html::print(&report),
    };
    // `citance check | head` must still fail.
    printed.or_else(|error| if output::is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    let fails = if args.strict { Severity::Warning } else { Severity::Error };
    Ok(Status::faults_if(report.findings.iter().any(|finding| finding.severity <= fails)))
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
