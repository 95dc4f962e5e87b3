//! The fields that an entry takes from those that it names in `crossref` and `xdata`.

use super::entry::Fields;
use super::{Bibliography, Found, bibtex};

/// How many entries one may inherit from in all. This also ends a cycle.
const MAX_ANCESTORS: usize = 16;
/// These identify the parent, and would pass a chapter off as its book.
const NOT_INHERITED: [&str; 10] =
    ["doi", "url", "eprint", "pmid", "file", "pdf", "abstract", "ids", "subtitle", "crossref"];

pub fn fields(bibliography: &Bibliography, found: Found) -> Fields {
    inherited(bibliography, found, &mut { MAX_ANCESTORS })
}

fn inherited(bibliography: &Bibliography, found: Found, ancestors_left: &mut usize) -> Fields {
    let mut fields = found
        .record
        .fields
        .as_deref()
        .cloned()
        .unwrap_or_else(|| bibtex::fields(found.index, found.record, Some(bibliography)));
    for link in ["xdata", "crossref"] {
        for key in fields.get(link).unwrap_or_default().to_owned().split(',') {
            let Some(parent) = bibliography.find(key.trim()).filter(|_| *ancestors_left > 0) else { continue };
            *ancestors_left -= 1;
            let parent = inherited(bibliography, parent, ancestors_left);
            let is_container = link == "crossref";
            for (name, value) in
                parent.iter().filter(|(name, _)| !is_container || (*name != "title" && !NOT_INHERITED.contains(name)))
            {
                fields.add(name, value);
            }
            if let Some(title) = parent.get("title").filter(|_| is_container) {
                fields.add("booktitle", title);
            }
        }
    }
    fields
}
