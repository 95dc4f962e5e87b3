//! `citance graph add`

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressIterator;
use itertools::Itertools;
use serde_json::json;

use crate::bibliography::Entry;
use crate::cli::Status;
use crate::cli::output::{Format, files_in, print_json, progress_bar, relative, say};
use crate::manuscript;
use crate::workspace::{Engine, Workspace, config_around, real_path};

pub fn run(paths: &[PathBuf], format: Format, engine: &Engine) -> Result<Status> {
    let is_pdf = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"));
    let files = files_in(paths, is_pdf, "PDF")?;
    let here = real_path(&std::env::current_dir()?);
    let (config, entries) = (config_around(&here), entries_cited_in(&here));
    config.require_valid()?;
    let mut intake = engine.intake(&config.graphs)?;
    let (mut added, mut failed) = (Vec::new(), Vec::new());
    let progress = progress_bar("{wide_bar} {pos}/{len} PDFs");
    progress.set_length(files.len() as u64);
    for path in files.iter().progress_with(progress).map(|path| real_path(path)) {
        match engine.add_pdf(&mut intake, &path, &entries)? {
            Ok(paper) => added.push((relative(&path), paper)),
            Err(reason) => failed.push((relative(&path), format!("{reason:#}"))),
        }
    }
    intake.finish()?;
    if format == Format::Json {
        print_json(&json!({
            "added": added.iter().map(|(file, paper)| json!({"file": file, "paper": paper})).collect_vec(),
            "failed": failed.iter().map(|(file, reason)| json!({"file": file, "reason": reason})).collect_vec(),
        }))?;
    } else {
        added.iter().try_for_each(|(file, paper)| say!("{file}: added as {paper}"))?;
        failed.iter().try_for_each(|(file, reason)| say!("{file}: not added: {reason}"))?;
    }
    Ok(Status::faults_if(!failed.is_empty()))
}

/// What the manuscripts here cite, if this looks like a project's folder. A PDF's entry knows its authors and year.
fn entries_cited_in(folder: &Path) -> Vec<Entry> {
    let names = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    if !{ names }.any(|path| manuscript::Format::of(&path).is_some() || path.ends_with("citance.toml")) {
        return Vec::new();
    }
    Workspace::default().manuscripts_below(folder).iter().flat_map(|analysis| analysis.cited_entries()).collect()
}
