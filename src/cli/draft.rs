//! `citance abstract`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde_json::json;

use super::Status;
use super::output::{Format, Place, print_json, say};
use crate::drafting::{self, Method};
use crate::manuscript::Placement;
use crate::text::Span;
use crate::workspace::Engine;

#[derive(clap::Args)]
pub struct Args {
    /// Any file of the manuscript
    file: PathBuf,
    /// The length to aim for [default: `words` in citance.toml, or 150]
    #[arg(long, value_name = "N", value_parser = words)]
    words: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    model: Method,
    /// Put the draft into the manuscript
    #[arg(long)]
    write: bool,
    /// Replace an abstract that is there
    #[arg(long, requires = "write")]
    force: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn words(text: &str) -> Result<usize, String> {
    let range = drafting::WORDS;
    text.parse()
        .ok()
        .filter(|words| range.contains(words))
        .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
}

pub fn run(args: &Args, engine: &Engine) -> Result<Status> {
    let analysis = super::analyse_and_warn(&args.file)?;
    let slot = analysis.manuscript.slot();
    ensure!(
        !args.write || args.model != Method::Cgsum,
        "free decoding can write what the manuscript does not say, so --write does not take --model cgsum"
    );
    if let Some(existing) = slot.existing().filter(|_| args.write && !args.force) {
        bail!("there is an abstract at {}; add --force to replace it", Place::of(existing));
    }
    let draft = engine.draft(&analysis, args.model, args.words, &|| Ok(()))?;
    draft.remarks().for_each(|remark| tracing::info!("{remark}"));
    if args.write {
        let (span, text) = slot.edit(&draft.text(), Placement::Replace);
        write(&span, &text).with_context(|| format!("cannot write {}", span.path().display()))?;
        tracing::info!("wrote the draft at {}", Place::of(&span));
    }
    if args.format == Format::Json {
        let sentences = draft.sentences.iter().map(|sentence| {
            let (file, line) = sentence.span.as_ref().map(Place::of).map(|place| (place.file, place.line)).unzip();
            json!({"text": sentence.text, "file": file, "line": line})
        });
        print_json(&json!({"text": draft.text(), "sentences": sentences.collect_vec()}))?;
    } else if !args.write {
        say!("{}", draft.text())?;
    }
    Ok(Status::Fine)
}

/// Replaces the span in its file, all at once and in the file's own encoding.
fn write(span: &Span, replacement: &str) -> Result<()> {
    let path = span.path();
    let (saved, permissions) = (std::fs::read(path)?, path.metadata()?.permissions());
    ensure!(!permissions.readonly(), "it is read-only");
    let mark: &[u8] = saved.get(..3).filter(|&start| start == "\u{feff}".as_bytes()).unwrap_or_default();
    let encoding = [encoding_rs::UTF_8, encoding_rs::WINDOWS_1252]
        .into_iter()
        .find(|encoding| encoding.encode(span.source.text()).0 == &saved[mark.len()..]);
    let encoding = encoding.context("it has just changed, or is in neither UTF-8 nor Latin-1")?;
    let edited = span.source.edit(span.range.clone(), replacement);
    let (bytes, _, is_lossy) = encoding.encode(edited.text());
    ensure!(!is_lossy, "the draft has characters that Latin-1 lacks; save the file as UTF-8");
    let mut file = tempfile::NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    file.write_all(&[mark, &bytes].concat())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
