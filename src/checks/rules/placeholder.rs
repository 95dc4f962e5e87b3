//! A citation or an entry still has a note to yourself in place of a work.
//!
//! It finds `\cite{}`, a key such as `TODO`, `XXX`, `citation-needed` or `?` that no entry has, and a cited entry whose
//! title or author is such a word. It also finds an abstract that is one.

use crate::checks::{Fault, Subject};
use crate::text::regex;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let Subject { manuscript, bibliography, .. } = subject;
    let empty = manuscript.empty_citations.iter().map(|span| Fault::at(span, "this citation has no key"));
    let notes = manuscript.citations.iter().filter(|citation| is_placeholder(&citation.key));
    let notes = notes
        .filter(|citation| bibliography.find(&citation.key).is_none())
        .map(|citation| Fault::in_citation(citation, format!("`{}` stands in for a key", citation.key)));
    let entries = subject.cited.iter().filter_map(|cited| {
        // "TBA equations" is a title, if the entry is otherwise real.
        let is_a_note = |field| {
            let text = cited.entry.field(field).unwrap_or_default().trim_matches(['{', '}']);
            is_placeholder(text) && (!text.contains(' ') || cited.entry.year.is_none())
        };
        let field = ["title", "author"].into_iter().find(|&field| is_a_note(field))?;
        Some(cited.fault(format!("has a placeholder for its {field}")))
    });
    let is_unwritten = |text: &str| is_placeholder(text.trim_end_matches('.'));
    let unwritten = manuscript.written_abstract(is_unwritten).filter(|written| is_unwritten(&written.text));
    let unwritten =
        unwritten.map(|written| Fault::at(&written.place_of(&written.text), "the abstract is a placeholder"));
    empty.chain(notes).chain(entries).chain(unwritten).collect()
}

pub(super) fn is_placeholder(key: &str) -> bool {
    regex!(
        r"(?xi) ^(?: \?+ | \.{3} | x{2,} | (?:to-?do|fixme|tbd|tba)(?:\d*|[-_:\ ].*) | placeholder | refs? | cite(?:me)?
                   | (?:add|need|missing|insert)[-_\ ]?(?:ref(?:erence)?|cit(?:e|ation)|source)s?
                   | (?:ref(?:erence)?|cit(?:e|ation)|source)s?[-_\ ]?(?:needed|here) )$"
    )
    .is_match(key)
}
