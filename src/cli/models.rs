//! `citance models`

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::output::{Format, print_json, progress_bar, say};
use crate::inference::{MODELS, Origin, Row, Runtime};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Download the pretrained weights, from HF_ENDPOINT if that is set. An interrupted download is resumed.
    /// With `--device cuda`, set up the GPU runtime too
    Fetch,
    /// Say what each model is for, and where it is
    List {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

pub fn run(command: &Command, runtime: &Runtime) -> Result<Status> {
    match command {
        Command::Fetch => fetch(runtime)?,
        Command::List { format: Format::Json } => {
            print_json(&json!({"models": MODELS.iter().map(|row| describe(row, runtime)).collect::<Vec<_>>()}))?;
        }
        Command::List { format: Format::Text } => MODELS.iter().try_for_each(|row| print_row(row, runtime))?,
    }
    Ok(Status::Fine)
}

pub fn origin(row: &Row, runtime: &Runtime) -> String {
    match runtime.origin(row) {
        Origin::BuiltIn => "built in".into(),
        Origin::Named(folder) | Origin::Fetched(folder) => folder.display().to_string(),
        Origin::NotFetched => "not here: run `citance models fetch`".into(),
    }
}

fn fetch(runtime: &Runtime) -> Result<()> {
    if let size @ 1.. = runtime.download_size() {
        tracing::info!("the pretrained weights take {} MB", size.div_ceil(1_000_000));
    }
    let bar = progress_bar("Fetching {wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left");
    let fetched = runtime.fetch(&|done, total| {
        bar.set_length(total);
        bar.set_position(done);
        Ok(())
    });
    bar.finish_and_clear();
    fetched?;
    for row in MODELS.iter().filter(|row| row.pinned().is_some()) {
        say!("{} is in {}", row.name, runtime.pretrained(row.name)?.display())?;
    }
    if runtime.insists_on_cuda() {
        say!("CUDA is ready, with {}", runtime.set_up_cuda()?.library.display())?;
    }
    Ok(())
}

fn print_row(row: &Row, runtime: &Runtime) -> Result<()> {
    say!("{:12}{:6.1} MB  {:39}{}", row.name, row.size() as f64 / 1e6, row.purpose, origin(row, runtime))
}

fn describe(row: &Row, runtime: &Runtime) -> serde_json::Value {
    json!({
        "name": row.name,
        "purpose": row.purpose,
        "bytes": row.size(),
        "present": !matches!(runtime.origin(row), Origin::NotFetched),
        "origin": origin(row, runtime),
        "repository": row.pinned().map(|pinned| pinned.repository),
        "revision": row.pinned().map(|pinned| pinned.revision),
    })
}
