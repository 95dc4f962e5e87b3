//! Links from a bibliography's DOIs, URLs and PDFs, and from a manuscript's keys to the works that they cite.

use anyhow::Result;
use itertools::Itertools;
use path_clean::PathClean;
use url::Url;

use super::snapshot::Snapshot;
use crate::bibliography::{Bibliography, Entry, Found};
use crate::library;
use crate::manuscript::Syntax;
use crate::text::{Span, regex, web_url};
use crate::workspace::File;

/// The entries of a library that get links. An editor asks for all of a file's links after each edit.
const MAX_ENTRIES: usize = 5000;

pub fn links(snapshot: &Snapshot, file: &File, from_citations: bool) -> Result<Vec<(Span, Url)>> {
    let in_entries = |bibliography: &Bibliography| {
        let entries = bibliography.all().filter(|found| found.path() == file.path).take(MAX_ENTRIES);
        entries.flat_map(|found| in_entry(found, &bibliography.read(found))).collect_vec()
    };
    Ok(match (snapshot.analysis(file)?, Syntax::of(&file.path)) {
        (Some(analysis), _) => {
            let citations = analysis.manuscript.citations.iter().filter(|citation| citation.span.path() == file.path);
            let from_keys = citations.unique_by(|citation| citation.span.range.start).filter_map(|citation| {
                let entry = analysis.entry(&citation.key)?;
                Some((citation.span.clone(), entry.link().and_then(|link| web_url(&link)).or_else(|| pdf(&entry))?))
            });
            let from_keys = from_keys.filter(|_| from_citations);
            from_keys.chain(in_entries(&analysis.bibliography)).collect()
        }
        // A bibliography that nothing uses has links all the same.
        (None, Some(syntax)) => in_entries(&snapshot.workspace.bibliography(file, syntax)?),
        (None, None) => Vec::new(),
    })
}

/// The entry's PDF, if it is on this machine or on the web.
pub(super) fn pdf(entry: &Entry) -> Option<Url> {
    let local = library::attachments(entry).find_map(|path| Url::from_file_path(path.clean()).ok());
    local.or_else(|| entry.pdfs.iter().find_map(|written| web_url(written)))
}

fn in_entry(found: Found, entry: &Entry) -> Vec<(Span, Url)> {
    let whole = found.span();
    let field =
        regex!(r#"(?im)(?:^|[,{\s])"?(doi|url|file|pdf)"?\s*[=:]\s*["'{]*((?:[^\r\n"{}]|\{[^{}\r\n]*\})*[^\s"'{},])"#);
    let link = |field: regex::Captures| {
        let target = match field[1].to_lowercase().as_str() {
            "doi" => web_url(&entry.link().filter(|_| entry.doi.is_some())?),
            "url" => web_url(entry.url.as_ref()?),
            _ => pdf(entry),
        };
        let value = field.get(2)?;
        Some((whole.source.span(whole.range.start + value.start()..whole.range.start + value.end()), target?))
    };
    field.captures_iter(whole.text()).filter_map(link).collect()
}
