//! Writing an author's file.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use crate::text::Source;

/// Replaces the file's text, all at once and in its own encoding, unless it is no longer what was read.
pub fn save(read: &Source, text: &str) -> Result<()> {
    let path = read.path();
    let (saved, permissions) = (std::fs::read(path)?, path.metadata()?.permissions());
    ensure!(!permissions.readonly(), "it is read-only");
    let mark: &[u8] = saved.get(..3).filter(|&start| start == "\u{feff}".as_bytes()).unwrap_or_default();
    let encoding = [encoding_rs::UTF_8, encoding_rs::WINDOWS_1252]
        .into_iter()
        .find(|encoding| encoding.encode(read.text()).0 == &saved[mark.len()..]);
    let encoding = encoding.context("it has just changed, or is in neither UTF-8 nor Latin-1")?;
    let (bytes, _, is_lossy) = encoding.encode(text);
    ensure!(!is_lossy, "the new text has characters that Latin-1 lacks; save the file as UTF-8");
    let mut file = tempfile::NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    file.write_all(&[mark, &bytes].concat())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
