//! A sentence names authors, as in "Smith et al. show", and the key beside them is someone else's.
//!
//! Only the entry is needed. The names may belong to any key of the citation, and "Smith and colleagues" to any of its
//! authors. A name that could be a tool's or a place's counts only if you cite a first author of that name. Entries by
//! organisations are not checked. If just one entry of the paragraph, or else of the bibliography, fits the names, a
//! fix cites that one. It is not a safe fix, since the names may be what is wrong.

use itertools::Itertools;

use crate::bibliography::may_be_a_body;
use crate::bibliography::{Entry, Name, spelling};
use crate::checks::mention::{Link, Mention, mention};
use crate::checks::names::is_name_of;
use crate::checks::{Fault, Fix, Subject};
use crate::manuscript::Citation;
use crate::text::fold;

/// With more entries that have the name somewhere, no fix is looked for among them.
const MOST_CANDIDATES: usize = 200;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let commands = subject.manuscript.citations.chunk_by(Citation::is_beside);
    commands.filter_map(|citations| fault(subject, &citations[0])).collect()
}

fn fault(subject: &Subject, citation: &Citation) -> Option<Fault> {
    let manuscript = subject.manuscript;
    let (before, after) = manuscript.text_around(citation)?;
    let mention = mention(before, after)?;
    let keys = match mention.link {
        Link::Adjacent => manuscript.keys_beside(citation),
        Link::Subject => manuscript.keys_in_sentence(citation),
        Link::Loose => manuscript.keys_in_paragraph(citation),
    };
    let cited: Vec<_> = keys.iter().map(|key| entry(subject, key)).collect::<Option<_>>()?;
    let is_cited = |name: &&str| cited.iter().any(|entry| may_be_by(entry, name, mention.names_the_first));
    let are_authors = || subject.cited.iter().any(|cited| starts_with(&cited.entry, &mention.names));
    if mention.names.iter().all(is_cited) || !(mention.is_of_people || are_authors()) {
        return None;
    }
    let fix =
        meant(subject, citation, &mention).filter(|_| manuscript.keys_beside(citation).len() == 1).and_then(|meant| {
            let key = meant.key.text();
            Some(Fix { title: format!("Change to {key}"), edits: vec![citation.rekeyed(key)?], is_safe: false })
        });
    let byline = entry(subject, &citation.key)?.byline()?;
    let message = format!("this sentence names {}, and `{}` is by {byline}", mention.written, citation.key);
    Some(Fault::at(&citation.span, message).of(&citation.key).fixed_by(fix))
}

fn entry(subject: &Subject, key: &str) -> Option<Entry> {
    subject.bibliography.find(key).map(|found| subject.bibliography.read(found))
}

/// In doubt, it may.
fn may_be_by(entry: &Entry, name: &str, is_first: bool) -> bool {
    let Some(first) = entry.authors.first() else { return true };
    let in_full = |author: &Name| format!("{} {}", author.given, author.family);
    let has_it = |author: &Name| is_name_of(name, &in_full(author));
    let is_later =
        || if is_first { entry.authors.last().is_some_and(has_it) } else { entry.authors.iter().any(has_it) };
    // A program or a data set has its name in the title, and a chapter can be known by its book's editors.
    let is_elsewhere = || {
        [entry.title.as_str(), entry.field("editor").unwrap_or_default()]
            .iter()
            .any(|text| fold(text).split(' ').contains(fold(name).as_str()))
    };
    has_it(first)
        || is_later()
        || is_elsewhere()
        || (entry.has_more_authors && !is_first)
        || !entry.has("author")
        || first.given.is_empty()
        || may_be_a_body(&in_full(first))
}

/// Whether these are its first authors.
fn starts_with(entry: &Entry, names: &[&str]) -> bool {
    let is = |(author, name): (&Name, &&str)| {
        format!(" {}", spelling(&author.family)).ends_with(&format!(" {}", spelling(name)))
    };
    entry.authors.len() >= names.len() && entry.authors.iter().zip(names).all(is)
}

/// The one entry that the names fit.
fn meant(subject: &Subject, citation: &Citation, mention: &Mention) -> Option<Entry> {
    let fits = |entry: &Entry| {
        starts_with(entry, &mention.names)
            && (!mention.names_the_first || entry.authors.len() > 1 || entry.has_more_authors)
            && mention.year.is_none_or(|year| entry.year == Some(year))
    };
    let nearby = subject.manuscript.keys_in_paragraph(citation).into_iter().filter_map(|key| entry(subject, key));
    let mut fitting = nearby.filter(fits).collect_vec();
    if fitting.is_empty() {
        let found = subject.bibliography.search(mention.names[0], MOST_CANDIDATES + 1);
        let found = Some(found).filter(|found| found.len() <= MOST_CANDIDATES)?;
        fitting.extend(found.into_iter().map(|found| subject.bibliography.read(found)).filter(fits));
    }
    fitting.into_iter().unique_by(|entry| entry.key.text().to_owned()).exactly_one().ok()
}
