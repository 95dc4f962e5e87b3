//! One work is cited under two keys, so the list of references has it twice.
//!
//! Two entries are one work if they share an identifier, or their title, first author and year. A preprint and its
//! published version count as one; two editions or volumes of a book do not.
//!
//! The fix cites the first key everywhere. It is safe if the two entries have the same fields.

use std::collections::HashMap;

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
        match earlier.find(|earlier| is_same_work(cited, earlier)) {
            Some(first) => {
                let message = format!("is the same work as `{}`, and both are cited", first.found.key());
                faults.push(cited.fault(message).fixed_by(cite_instead(cited, first, subject)));
            }
            None => names.into_iter().for_each(|name| by_name.entry(name).or_default().push(cited)),
        }
    }
    faults
}

fn is_same_work(cited: &Cited, other: &Cited) -> bool {
    let (a, b, paper) = (&cited.entry, &other.entry, described_by(&other.entry));
    let differ_in = |field| a.field(field).zip(b.field(field)).is_some_and(|(a, b)| a != b);
    let is_one_a_preprint = a.is_preprint() || b.is_preprint();
    if a.identifiers.iter().any(|identifier| b.identifiers.contains(identifier)) {
        // The chapters of a book can all have its DOI.
        return cited.work.accepts_by_title(&paper)
            || (cited.work.accepts_by_identifier(&paper) && !differ_in("pages"));
    }
    let is_other_issue = a.year != b.year || ["volume", "edition", "chapter", "version"].into_iter().any(differ_in);
    cited.work.accepts_by_title(&paper)
        && a.authors.first().map(|name| fold(&name.family)) == b.authors.first().map(|name| fold(&name.family))
        && !cited.work.has_other_doi(&paper)
        && (is_one_a_preprint || !is_other_issue)
}

fn cite_instead(cited: &Cited, first: &Cited, subject: &Subject) -> Option<Fix> {
    let key = first.found.key();
    let edits = cited.citations.iter().map(|citation| citation.rekeyed(key)).collect::<Option<_>>()?;
    // `\cite{a,b}` must not become `\cite{a,a}` unseen.
    let is_cited_with_it = cited.citations.iter().any(|own| first.citations.iter().any(|other| own.is_beside(other)));
    let is_safe = cited.entry.has_same_fields(&first.entry) && !is_cited_with_it && !subject.manuscript.may_cite_more;
    Some(Fix { title: format!("Cite {key} in place of {}", cited.found.key()), edits, is_safe })
}
