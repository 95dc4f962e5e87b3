//! What the commands have in common: their formats, their paths and their progress.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tracing::Level;
use walkdir::WalkDir;

use super::inert;
use crate::graph::Paper;
use crate::text::Span;
use crate::workspace::real_path;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// As `println!`, but a closed pipe is an error to return, and users' text stays text.
macro_rules! say {
    ($($argument:tt)*) => { $crate::cli::output::print_line(&format!($($argument)*)) };
}
pub(super) use say;

pub fn print_line(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", inert::text(line))?)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", inert::json(&serde_json::to_string(value)?))?)
}

/// Its key, or else the id that `citance add` takes, and what it is.
pub fn print_work(paper: &Paper, key: Option<&str>, remark: Option<&str>) -> Result<()> {
    let facts = [paper.title.clone(), paper.byline(), remark.unwrap_or_default().to_uppercase()];
    let name = key.map_or_else(|| format!("({})", paper.id), String::from);
    say!("{name}  {}", itertools::join(facts.iter().filter(|fact| !fact.is_empty()), " · "))
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Logs to standard error, at the level in `CITANCE_LOG`.
pub fn start_log() {
    use tracing_subscriber::prelude::*;
    let level = std::env::var("CITANCE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::INFO);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(|| inert::Writer(io::stderr()))
        .with_ansi(false)
        .without_time()
        .with_target(false);
    tracing_subscriber::registry()
        .with(lines.with_filter(tracing_subscriber::filter::Targets::new().with_target("citance", level)))
        .init();
}

/// The path from the working directory.
pub fn relative(path: &Path) -> String {
    let from_here = std::env::current_dir().ok().and_then(|here| pathdiff::diff_paths(path, real_path(&here)));
    from_here.as_deref().unwrap_or(path).display().to_string()
}

/// The same, with forward slashes on every system.
pub fn portable(path: &Path) -> String {
    relative(path).replace(std::path::MAIN_SEPARATOR, "/")
}

/// Drawn on standard error, if that is a terminal.
pub fn progress_bar(template: &str) -> ProgressBar {
    ProgressBar::no_length().with_style(ProgressStyle::with_template(template).expect("a valid template"))
}

/// Moves the bar, when it is told how many are done and of how many.
pub fn advancing(bar: &ProgressBar) -> impl Fn(usize, usize) {
    |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

/// The named files, with each folder replaced by the wanted files in and below it.
pub fn files_in(paths: &[PathBuf], is_wanted: impl Fn(&Path) -> bool, kind: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if path.is_dir() {
            let below = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
            files.extend(
                below
                    .filter(|entry| entry.file_type().is_file() && is_wanted(entry.path()))
                    .map(|entry| entry.into_path()),
            );
        } else {
            files.push(path.clone());
        }
        ensure!(files.len() > before, "there is no {kind} in {}", path.display());
    }
    Ok(files)
}

/// "1 paper", "2 papers".
pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

#[derive(Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn of(span: &Span) -> Self {
        let (line, column) = span.line_column();
        Self { file: relative(span.path()), line, column }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
