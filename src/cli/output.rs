//! What the commands print in common.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use tracing::Level;

use crate::text::Span;
use crate::workspace::real_path;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// As `println!`, but a closed pipe is an error to return, and control characters in users' text are dropped.
macro_rules! say {
    ($($argument:tt)*) => { $crate::cli::output::print_line(&format!($($argument)*)) };
}
pub(super) use say;

pub fn print_line(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", line.replace(|c: char| c.is_control() && c != '\n' && c != '\t', ""))?)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(value)?)?)
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Logs to standard error, at the level in `CITANCE_LOG`.
pub fn start_log() {
    use tracing_subscriber::prelude::*;
    let level = std::env::var("CITANCE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::INFO);
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).without_time().with_target(false);
    tracing_subscriber::registry()
        .with(lines.with_filter(tracing_subscriber::filter::Targets::new().with_target("citance", level)))
        .init();
}

/// The path from the working directory.
pub fn relative(path: &Path) -> String {
    let from_here = std::env::current_dir().ok().and_then(|here| pathdiff::diff_paths(path, real_path(&here)));
    from_here.as_deref().unwrap_or(path).display().to_string()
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
