//! A cited entry lacks a field that its type requires, so its reference is printed with a gap.
//!
//! | Type | Needs a title, an author or editor, a year, and |
//! | --- | --- |
//! | `article` | `journal`, unless it has an `eprint` or a preprint's DOI |
//! | `inproceedings`, `incollection` | `booktitle` |
//! | `book` | `publisher`, under BibTeX |
//! | `phdthesis`, `mastersthesis`, `thesis` | `school` or `institution` |
//! | `techreport`, `report` | `institution` |
//!
//! Any other entry needs only something to print. Fields that come through `crossref` count, and so do biblatex's
//! names for them.

use itertools::Itertools;

use crate::bibliography::{Entry, Kind};
use crate::checks::{Fault, Subject};
use crate::manuscript::Backend;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let broken = subject.bibliography.problems().filter_map(|(_, entry)| Some(entry?.identity())).collect_vec();
    let faults = subject.cited.iter().filter(|cited| !broken.contains(&cited.found.identity())).filter_map(|cited| {
        let lacking = required(&cited.entry, subject.bibliography.backend());
        let lacking = lacking.iter().filter(|names| !names.iter().any(|name| cited.entry.has(name)));
        let is_csl = !cited.found.is_bibtex() && cited.entry.key.source.extension() != "ris";
        let lacking = lacking.map(|names| format!("`{}`", if is_csl { in_csl(names[0]) } else { names[0] })).join(", ");
        (!lacking.is_empty()).then(|| cited.fault(format!("lacks {lacking}")))
    });
    faults.collect()
}

fn in_csl(field: &str) -> &str {
    match field {
        "journal" | "booktitle" => "container-title",
        "school" | "institution" => "publisher",
        "year" => "issued",
        same => same,
    }
}

/// Each field, with the others that can stand for it.
fn required(entry: &Entry, backend: Backend) -> Vec<&'static [&'static str]> {
    let place: Option<&[_]> = match entry.kind {
        Kind::Unknown => return Vec::new(),
        Kind::Other => return vec![&["title", "author", "editor", "note", "howpublished", "url", "entryset"]],
        Kind::Article if entry.is_preprint() => None,
        Kind::Article => Some(&["journal", "journaltitle", "eprint", "arxivid"]),
        Kind::ConferencePaper | Kind::Chapter if backend == Backend::Pandoc => {
            Some(&["booktitle", "journal", "eventtitle"])
        }
        Kind::ConferencePaper | Kind::Chapter => Some(&["booktitle", "eventtitle"]),
        Kind::Book => (backend == Backend::Bibtex).then_some(&["publisher"]),
        Kind::Thesis => Some(&["school", "institution", "publisher"]),
        Kind::Report => Some(&["institution", "school", "publisher"]),
    };
    let always: [&[_]; 3] = [&["title"], &["author", "editor", "organization", "key"], &["year", "date", "pubstate"]];
    always.into_iter().chain(place).collect()
}
