//! `--fix` and `--diff`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use similar::TextDiff;

use crate::checks::Finding;
use crate::cli::inert;
use crate::cli::output::{count, portable, relative};
use crate::text::{Source, Span};
use crate::workspace::save;

/// Returns whether there were any.
pub fn make(findings: &[Finding]) -> Result<bool> {
    let (files, fixes) = fixed(findings);
    for (source, text) in &files {
        save(source, text).with_context(|| format!("cannot fix {}", relative(source.path())))?;
    }
    tracing::info!("mended {} in {}", count(fixes, "finding"), count(files.len(), "file"));
    Ok(fixes > 0)
}

/// Returns whether there are any.
pub fn show(findings: &[Finding]) -> Result<bool> {
    let (files, fixes) = fixed(findings);
    // For `patch`, every byte must stay as it is.
    let is_shown = io::stdout().is_terminal() || std::env::var_os("CI").is_some();
    for (source, text) in &files {
        let name = portable(source.path());
        let diff = TextDiff::from_lines(source.text(), text).unified_diff().header(&name, &name).to_string();
        write!(io::stdout(), "{}", if is_shown { inert::text(&diff) } else { diff })?;
    }
    tracing::info!("`--fix` would mend {}", count(fixes, "finding"));
    Ok(fixes > 0)
}

/// Each file that the safe fixes change, with its new text, and how many they are. One that overlaps another waits.
fn fixed(findings: &[Finding]) -> (Vec<(Arc<Source>, String)>, usize) {
    let mut edits = BTreeMap::<(&Path, usize), &(Span, String)>::new();
    let mut fixes = 0;
    for fix in findings.iter().filter_map(Finding::safe_fix) {
        let is_free = |(span, _): &(Span, String)| {
            edits.range(..(span.path(), span.range.end)).next_back().is_none_or(|(_, (other, _))| !other.overlaps(span))
        };
        if fix.edits.iter().all(is_free) {
            edits.extend(fix.edits.iter().map(|edit| ((edit.0.path(), edit.0.range.start), edit)));
            fixes += 1;
        }
    }
    let edits = Vec::from_iter(edits.into_values());
    let apply = |edits: &[&(Span, String)]| {
        let (source, mut text, mut from) = (&edits[0].0.source, String::new(), 0);
        for (span, replacement) in edits {
            text.extend([&source.text()[from..span.range.start], replacement]);
            from = span.range.end;
        }
        (Arc::clone(source), text + &source.text()[from..])
    };
    (edits.chunk_by(|a, b| a.0.path() == b.0.path()).map(apply).collect(), fixes)
}
