//! The fields that an entry takes from those that it names in `crossref` and `xdata`.

use super::entry::Fields;
use super::{Bibliography, Found, Record, bibtex};

/// How many entries one may inherit from in all.
const MAX_ANCESTORS: usize = 16;
/// These identify the parent, and would pass a chapter off as its book.
const NOT_INHERITED: [&str; 13] = [
    "title",
    "subtitle",
    "doi",
    "url",
    "eprint",
    "pmid",
    "file",
    "pdf",
    "files",
    "filename",
    "local-url",
    "abstract",
    "ids",
];

pub fn fields(bibliography: &Bibliography, found: Found) -> Fields {
    inherited(bibliography, found, &mut Vec::new())
}

fn inherited(bibliography: &Bibliography, found: Found, seen: &mut Vec<*const Record>) -> Fields {
    seen.push(found.identity());
    let read = || bibtex::fields(found.index, found.record, bibliography);
    let mut fields = found.record.fields.as_deref().cloned().unwrap_or_else(read);
    for (link, is_container) in [("xdata", false), ("crossref", true)] {
        let parents = fields.get(link).unwrap_or_default().to_owned();
        for key in parents.split(',') {
            let is_new = |parent: &Found| seen.len() <= MAX_ANCESTORS && !seen.contains(&parent.identity());
            let Some(parent) = bibliography.find(key.trim()).filter(is_new) else { continue };
            let parent = inherited(bibliography, parent, seen);
            for (name, value) in parent.iter().filter(|(name, _)| !is_container || !NOT_INHERITED.contains(name)) {
                fields.add(name, value);
            }
            if let Some(title) = parent.get("title").filter(|_| is_container) {
                fields.add("booktitle", title);
            }
        }
    }
    fields
}
