//! `citance graph add`

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressIterator;
use itertools::Itertools;
use serde_json::json;

use crate::bibliography::Entry;
use crate::cli::Status;
use crate::cli::output::{Format, files_in, print_json, progress_bar, relative, say};
use crate::engine::Engine;
use crate::graph::Work;
use crate::ingest::document::is_pdf;
use crate::jobs::{Cancellation, Demand, Priority};
use crate::library::attachments;
use crate::manuscript;
use crate::workspace::{Workspace, config_around, real_path};

pub fn run(paths: &[PathBuf], format: Format, engine: &Engine) -> Result<Status> {
    let files = files_in(paths, is_pdf, "PDF")?.iter().map(|path| real_path(path)).collect_vec();
    let here = real_path(&std::env::current_dir()?);
    let (config, entries) = (config_around(&here), entries_cited_in(&here));
    config.require_valid()?;
    let mut intake = engine.library.graphs.intake()?;
    let attached = entries.iter().flat_map(|entry| attachments(entry).map(move |path| (real_path(&path), entry)));
    let owners = attached.into_group_map();
    let (mut added, mut failed, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let progress = progress_bar("{wide_bar} {pos}/{len} PDFs");
    progress.set_length(files.len() as u64);
    // The queue reads ahead on every core, while they are added here in order.
    for path in files.clone() {
        let pdfs = engine.library.pdfs.clone();
        engine.queue.spawn(Priority::Rest, &Cancellation::default(), move || drop(pdfs.read(&path, &Demand::Wait)));
    }
    for path in files.iter().progress_with(progress) {
        match engine.library.pdfs.read(path, &Demand::Wait) {
            Ok(document) => {
                let is_attached = |entry: &&Entry| document.clone().attached_to(&Work::of_entry(entry)).is_ok();
                let owner = owners.get(path).into_iter().flatten().copied().find(is_attached);
                let entry = owner.or_else(|| entries.iter().find(|entry| document.is_of(entry)));
                warnings.extend(document.warning().map(|warning| (relative(path), warning)));
                let mut incoming = document.into_incoming(entry);
                incoming.paper.pdf_file = path.to_str().map(String::from);
                added.push((relative(path), intake.add(&Work::of_paper(&incoming.paper), incoming)?.id));
            }
            Err(reason) => failed.push((relative(path), format!("{reason:#}"))),
        }
    }
    intake.finish()?;
    if format == Format::Json {
        print_json(&json!({
            "added": added.iter().map(|(file, paper)| json!({"file": file, "paper": paper})).collect_vec(),
            "failed": failed.iter().map(|(file, reason)| json!({"file": file, "reason": reason})).collect_vec(),
            "warnings": warnings.iter().map(|(file, reason)| json!({"file": file, "reason": reason})).collect_vec(),
        }))?;
    } else {
        added.iter().try_for_each(|(file, paper)| say!("{file}: added as {paper}"))?;
        warnings.iter().try_for_each(|(file, reason)| say!("{file}: {reason}"))?;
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
    let (analyses, _) = Workspace::default().manuscripts_below(folder);
    analyses.iter().flat_map(|analysis| analysis.cited_keys().filter_map(|key| analysis.entry(key))).collect()
}
