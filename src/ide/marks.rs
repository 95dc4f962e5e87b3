//! "Mark as checked", and the sign beside each citation.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::key::Key;
use super::snapshot::{Cursor, Snapshot};
use crate::manuscript::Citation;
use crate::text::Span;
use crate::workspace::{Assessment, File, assess};

/// How each citation in these bytes of a file stands.
pub fn signs(snapshot: &Snapshot, file: &File, range: &Range<usize>) -> Result<Vec<(Citation, Assessment)>> {
    let Some(analysis) = snapshot.checkable(file)? else { return Ok(Vec::new()) };
    let is_shown = |key: &Span| key.path() == file.path && (range.start..=range.end).contains(&key.range.end);
    let reviews = snapshot.reviews(&analysis);
    let shown = assess(&analysis, &reviews, |citation| is_shown(&citation.span));
    Ok(shown.into_iter().map(|it| (it.citation.clone(), it.assessment)).collect())
}

/// How the citation at the cursor stands.
pub fn assessment(snapshot: &Snapshot, cursor: &Cursor) -> Result<Option<Assessment>> {
    let Some(key) = Key::at(snapshot, cursor)? else { return Ok(None) };
    let end = key.span.range.end;
    Ok(signs(snapshot, &cursor.file, &(end..end))?.pop().map(|(_, assessment)| assessment))
}

/// Marks the citation at the cursor, or takes its mark away. Returns the file that says so.
pub fn set(snapshot: &Snapshot, cursor: &Cursor, is_checked: bool) -> Result<PathBuf> {
    let found = Key::at(snapshot, cursor)?.and_then(|key| Some((key.analysis.mark(key.citation.as_ref()?)?, key)));
    let (mark, Key { analysis, .. }) = found.context("there is no citation here")?;
    analysis.marks.set(&[mark], is_checked)?;
    Ok(analysis.marks.path().into())
}
