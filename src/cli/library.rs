//! `citance library`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::Status;
use super::output::{Format, count, print_json, say};
use crate::engine::Engine;
use crate::library::is_zotero;
use crate::workspace::without_text;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Quote from the PDFs in and below a folder, or from those of a Zotero data folder, in all your manuscripts
    Add { folder: PathBuf },
    /// Stop looking in a folder. Its files are left as they are
    Remove { folder: PathBuf },
    /// Show the folders that are looked in
    List {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// List the cited works that have no text, the most cited first, each with its link
    Missing {
        /// Any file of the manuscript
        file: PathBuf,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Say which PDF is a key's. The bibliography is left as it is
    Attach {
        /// Any file of the manuscript
        file: PathBuf,
        #[arg(long)]
        key: String,
        pdf: PathBuf,
    },
}

pub fn run(command: Command, engine: &Arc<Engine>) -> Result<Status> {
    let locations = &engine.library.pdfs.surveyor.locations;
    match command {
        Command::Add { folder } => {
            locations.add(&folder)?;
            list(Format::Text, engine).map(|_| Status::Fine)
        }
        Command::Remove { folder } => locations.remove(&folder).map(|()| Status::Fine),
        Command::List { format } => list(format, engine),
        Command::Missing { file, format } => missing(&file, format, engine).map(|()| Status::Fine),
        Command::Attach { file, key, pdf } => {
            engine.attach(&*super::analyse_and_warn(&file)?, &key, &pdf)?;
            say!("{key} is now quoted from {}", pdf.display()).map(|()| Status::Fine)
        }
    }
}

fn list(format: Format, engine: &Engine) -> Result<Status> {
    let locations = &engine.library.pdfs.surveyor.locations;
    let (folders, holdings) = (locations.folders()?, super::survey(engine));
    let kind = |folder: &Path| if is_zotero(folder) { "zotero" } else { "folder" };
    if format == Format::Json {
        let libraries = folders.iter().map(|it| json!({"folder": it.display().to_string(), "kind": kind(it)}));
        let settings = locations.file.display().to_string();
        print_json(&json!({"libraries": libraries.collect_vec(), "pdfs": holdings.count(), "settings": settings}))?;
    } else if folders.is_empty() {
        say!("There is no library yet; `citance library add FOLDER` names one.")?;
    } else {
        folders.iter().try_for_each(|folder| say!("{}  {}", kind(folder), folder.display()))?;
        say!("{} in all. The list is in {}.", count(holdings.count(), "PDF"), locations.file.display())?;
    }
    Ok(Status::faults_if(!holdings.problems.is_empty()))
}

fn missing(file: &Path, format: Format, engine: &Arc<Engine>) -> Result<()> {
    let analysis = super::analyse_and_warn(file)?;
    let reviews = engine.look_up(&analysis)?;
    let works = without_text(&analysis, &reviews);
    if format == Format::Json {
        let missing = works.iter().map(|(key, work, citations)| {
            json!({"key": key, "title": work.entry.title, "citations": citations, "link": work.link()})
        });
        return print_json(&json!({"missing": missing.collect_vec()}));
    }
    for (key, work, citations) in &works {
        say!("{key}  {}  {}\n  {}", count(*citations, "citation"), work.entry.title, work.link())?;
        work.remarks.iter().try_for_each(|remark| say!("  {remark}"))?;
    }
    let undefined = analysis.cited_keys().filter(|key| !reviews.works.contains_key(*key)).join(", ");
    if !undefined.is_empty() {
        say!("Not looked up, for lack of an entry: {undefined}.")?;
    }
    match works.len() {
        0 if reviews.works.is_empty() => say!("No cited work was found."),
        0 if !undefined.is_empty() => say!("Every other cited work has text."),
        0 => say!("Every cited work has text."),
        lacking => say!(
            "No text: {lacking} of {}. Save a PDF in a library, or give it to `citance library attach`.",
            count(reviews.works.len(), "cited work")
        ),
    }
}
