//! One work is cited under two keys, so the list of references has it twice.
//!
//! Two entries are one work if they share an identifier, or their title, first author and year. A preprint and its
//! published version count as one. Two editions of a book, or a thesis and the article made of it, do not. Where
//! chapters have their own lists of references, only entries of one file that one chapter cites are compared.
//!
//! The fix cites the first key everywhere. It is safe if the two entries have the same fields, and the second key
//! stands only in citations of its own.

use std::collections::HashMap;

use itertools::Itertools;

use crate::bibliography::{Entry, Kind};
use crate::checks::subject::Cited;
use crate::checks::{Fault, Fix, Subject};
use crate::ingest::library::described_by;
use crate::text::fold;

/// A title that more entries than this share, such as "Editorial", says nothing.
const MOST_NAMESAKES: usize = 20;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let mut by_name = HashMap::<String, Vec<&Cited>>::new();
    let mut faults = Vec::new();
    for cited in &subject.cited {
        let names = cited.work.names();
        let mut earlier =
            names.iter().filter_map(|name| by_name.get(name)).flat_map(|all| all.iter().take(MOST_NAMESAKES));
        match earlier.find(|earlier| share_a_list(cited, earlier, subject) && is_same_work(cited, earlier)) {
            Some(first) => {
                let message = format!("is the same work as `{}`, and both are cited", first.found.key());
                faults.push(cited.fault(message).fixed_by(cite_instead(cited, first, subject)));
            }
            None => names.into_iter().for_each(|name| by_name.entry(name).or_default().push(cited)),
        }
    }
    faults
}

fn share_a_list(a: &Cited, b: &Cited, subject: &Subject) -> bool {
    let in_one_file =
        || a.citations.iter().cartesian_product(&b.citations).any(|(a, b)| a.span.path() == b.span.path());
    subject.may_meet(a.found, b.found) && (subject.manuscript.references.lists <= 1 || in_one_file())
}

fn is_same_work(cited: &Cited, other: &Cited) -> bool {
    let (a, b, paper) = (&cited.entry, &other.entry, described_by(&other.entry));
    // Ranges of pages are written in many ways, and only their starts are compared.
    let start = |entry: &Entry, field| fold(entry.field(field)?).split(' ').next().map(String::from);
    let differ_in = |field| start(a, field).zip(start(b, field)).is_some_and(|(a, b)| a != b);
    let is_one_a_preprint = a.is_preprint() || b.is_preprint();
    if a.identifiers.iter().any(|identifier| b.identifiers.contains(identifier)) {
        // The chapters of a book can all have its DOI.
        return cited.work.accepts_by_title(&paper)
            || (cited.work.accepts_by_identifier(&paper) && !differ_in("pages"));
    }
    let is_loose = |kind| matches!(kind, Kind::Other | Kind::Unknown);
    let stands_apart = |kind| matches!(kind, Kind::Thesis | Kind::Book | Kind::Report);
    let is_other_thing = match [a.kind, b.kind].map(is_loose) {
        [true, true] => a.url.as_ref().zip(b.url.as_ref()).is_some_and(|(a, b)| a != b),
        [false, false] => a.kind != b.kind && (stands_apart(a.kind) || stands_apart(b.kind)),
        _ => false,
    };
    let is_other_issue = a.year != b.year
        || is_other_thing
        || a.field("version").zip(b.field("version")).is_some_and(|(a, b)| a != b)
        || ["volume", "number", "pages", "edition", "chapter"].into_iter().any(differ_in);
    cited.work.accepts_by_title(&paper)
        && a.authors.first().map(|name| fold(&name.family)) == b.authors.first().map(|name| fold(&name.family))
        && !cited.work.has_other_doi(&paper)
        && (is_one_a_preprint || !is_other_issue)
}

fn cite_instead(cited: &Cited, first: &Cited, subject: &Subject) -> Option<Fix> {
    let key = first.found.key();
    let edits = cited.citations.iter().map(|citation| citation.rekeyed(key)).collect::<Option<_>>()?;
    // `\cite{a,b}` must not become `\cite{a,a}` unseen.
    let copies =
        subject.cited.iter().filter(|other| other.work == cited.work && other.found.key() != cited.found.key());
    let is_cited_with_a_copy =
        copies.flat_map(|copy| &copy.citations).any(|other| cited.citations.iter().any(|own| own.is_beside(other)));
    let manuscript = subject.manuscript;
    // `\defcitealias` and the author's macros can have the key too.
    let mentions = || manuscript.files.iter().map(|file| file.text().matches(cited.found.key()).count()).sum::<usize>();
    let is_safe = cited.entry.has_same_fields(&first.entry)
        && !is_cited_with_a_copy
        && !manuscript.may_cite_more
        && manuscript.references.lists <= 1
        && mentions() <= cited.citations.len();
    Some(Fix { title: format!("Cite {key} in place of {}", cited.found.key()), edits, is_safe })
}
