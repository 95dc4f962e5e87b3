//! What a rule looks at.

use std::collections::HashMap;

use super::facts::{Facts, Known};
use super::{Fault, Settings, Severity};
use crate::bibliography::{Bibliography, Entry, Found, Record};
use crate::evidence::Evidence;
use crate::graph::Work;
use crate::manuscript::{Citation, Manuscript};

pub struct Subject<'a> {
    pub manuscript: &'a Manuscript,
    pub bibliography: &'a Bibliography,
    pub settings: &'a Settings,
    /// In the order in which they are first cited.
    pub cited: Vec<Cited<'a>>,
    places: HashMap<*const Record, usize>,
}

/// An entry that the manuscript cites.
pub struct Cited<'a> {
    pub found: Found<'a>,
    pub entry: Entry,
    pub work: Work,
    pub citations: Vec<&'a Citation>,
    pub known: Option<&'a Known>,
}

impl<'a> Subject<'a> {
    pub fn new(
        manuscript: &'a Manuscript,
        bibliography: &'a Bibliography,
        settings: &'a Settings,
        facts: &'a Facts,
    ) -> Self {
        let (mut cited, mut places) = (Vec::new(), HashMap::new());
        for citation in &manuscript.citations {
            let Some(found) = bibliography.find(&citation.key) else { continue };
            let place = *places.entry(found.identity()).or_insert_with(|| {
                let entry = bibliography.read(found);
                let work = Work::of_entry(&entry);
                let known = facts.get(&citation.key).filter(|known| known.work == work);
                cited.push(Cited { found, entry, work, citations: Vec::new(), known });
                cited.len() - 1
            });
            cited[place].citations.push(citation);
        }
        Self { manuscript, bibliography, settings, cited, places }
    }

    pub fn cites(&self, entry: Found) -> bool {
        self.places.contains_key(&entry.identity())
    }

    /// Whether two entries can end up in one list of references. Where chapters have their own, two files may never meet.
    pub fn may_meet(&self, a: Found, b: Found) -> bool {
        self.manuscript.references.lists <= 1 || a.path() == b.path()
    }

    /// The cited entries that have been looked up.
    pub fn known(&self) -> impl Iterator<Item = (&Cited<'a>, &'a Known)> {
        self.cited.iter().filter_map(|cited| Some((cited, cited.known?)))
    }

    /// The citations whose evidence is of a kind. Only their keys' sentences need to be read.
    pub fn with_evidence(&self, is_wanted: fn(&Evidence) -> bool) -> Vec<Judged<'a>> {
        let works = self.known().filter(|(_, known)| known.evidence.values().any(is_wanted));
        let citations = works.flat_map(|(cited, known)| cited.citations.iter().map(move |&citation| (citation, known)));
        let judged = citations.filter_map(|(citation, known)| {
            let evidence = known.evidence.get(&self.manuscript.citance(citation)?)?;
            is_wanted(evidence).then_some(Judged { citation, known, evidence })
        });
        judged.collect()
    }
}

pub struct Judged<'a> {
    pub citation: &'a Citation,
    pub known: &'a Known,
    pub evidence: &'a Evidence,
}

impl Cited<'_> {
    /// A fault of the entry itself. The message goes on from its key.
    pub fn fault(&self, message: impl std::fmt::Display) -> Fault {
        let key = self.found.key();
        let is_conditional = self.citations.iter().all(|citation| citation.is_conditional);
        let fault = Fault::at(&self.entry.key, format!("`{key}` {message}")).of(key);
        fault.at_most(if is_conditional { Severity::Hint } else { Severity::Error })
    }
}

impl Fault {
    pub(super) fn in_citation(citation: &Citation, message: String) -> Self {
        if citation.is_conditional {
            let message = format!("{message}, which matters if this conditional text is typeset");
            Self::at(&citation.span, message).of(&citation.key).at_most(Severity::Hint)
        } else {
            Self::at(&citation.span, message).of(&citation.key)
        }
    }
}
