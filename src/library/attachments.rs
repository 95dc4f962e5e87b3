//! Where the PDFs that an entry names are on this machine.

use std::path::PathBuf;

use super::locations::in_home;
use crate::bibliography::{Bibliography, Entry, Found};
use crate::jobs::Digest;
use crate::text::regex;

/// The entry's PDFs that exist. The field's forms are ambiguous, so each reading of a path is tried.
pub fn attachments(entry: &Entry) -> impl Iterator<Item = PathBuf> {
    entry.pdfs.iter().filter_map(|written| {
        let written = if cfg!(windows) { written.clone() } else { written.replace('\\', "/") };
        let decoded = percent_encoding::percent_decode_str(&written).decode_utf8_lossy();
        let beside = entry.key.path().with_file_name("");
        // Mendeley leaves out the first slash.
        let readings = in_home(&written).into_iter().chain([
            beside.join(&written),
            beside.join(&*decoded),
            format!("/{written}").into(),
        ]);
        let in_jabrefs_folders = std::iter::once_with(|| jabref_folders(entry.key.source.text()))
            .flatten()
            .map(|folder| beside.join(folder).join(&written));
        readings.chain(in_jabrefs_folders).find(|path| path.is_file())
    })
}

/// The folders that JabRef notes at the end of a library.
fn jabref_folders(library: &str) -> Vec<String> {
    let end = &library[library.floor_char_boundary(library.len().saturating_sub(1 << 16))..];
    let folders = regex!(r"jabref-meta: fileDirectory[^:]*:(.+?);\s*\}").captures_iter(end);
    folders.map(|folder| folder[1].replace("\\\\", "/").replace("\\:", ":")).collect()
}

/// Changes when the entry's text does, or one of its PDFs.
pub fn version_of(bibliography: &Bibliography, entry: Found) -> Digest {
    let pdfs = Vec::from_iter(attachments(&bibliography.read(entry)).map(|pdf| Digest::of_file(&pdf)));
    Digest::of(&(entry.span().text(), pdfs))
}
