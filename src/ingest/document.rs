//! A paper from a PDF, and whether that is the work that an entry describes.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use super::pdf::PrintedSentence;
use super::pdf::{Extracted, READER_VERSION};
use super::{Incoming, Reference, abstract_field, isolated};
use crate::bibliography::Entry;
use crate::graph::{Paper, PaperId, TextSource, Work};
use crate::text::{content_stems, fold_unspaced};

/// A title with fewer letters may be in any paper's first page by chance.
const DISTINCTIVE_LETTERS: usize = 20;
/// Two thirds of a title's words.
const MOST: f64 = 0.66;

pub fn is_pdf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

/// One PDF's text.
#[derive(Clone, Serialize, Deserialize)]
pub struct Document(Extracted);

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        isolated::extract(path).map(Self)
    }

    pub(super) fn of_bytes(bytes: &[u8]) -> Result<Self> {
        let path = tempfile::NamedTempFile::new()?.into_temp_path();
        std::fs::write(&path, bytes)?;
        Self::read(&path)
    }

    /// For a PDF that a service offers: fails unless it shows that it is the work.
    pub fn of_work(self, work: &Work) -> Result<Self> {
        ensure!(self.shows(work), "it seems to be another work, “{}”", self.0.title);
        Ok(self)
    }

    /// For a PDF that the author has attached to the work's entry: fails only if it is plainly another paper.
    pub fn attached_to(self, work: &Work) -> Result<Self> {
        let has_identifier = self.0.identifiers.iter().any(|identifier| work.identifiers.contains(identifier));
        if has_identifier || !self.is_plainly_not(work) { Ok(self) } else { self.of_work(work) }
    }

    /// Whether its opening has the work's title, or its first author and most of that title.
    fn shows(&self, work: &Work) -> bool {
        let head = format!("{} {}", self.0.title, self.0.front);
        let has_author =
            work.family_names.first().is_none_or(|family| fold_unspaced(&head).contains(&fold_unspaced(family)));
        let title = fold_unspaced(&work.title);
        let has_title = title.len() >= DISTINCTIVE_LETTERS && fold_unspaced(&self.0.title).starts_with(&title);
        has_title || (has_author && share(&work.title, &head) >= MOST)
    }

    /// What was taken for its title may be a banner, but then its text does not bear that out.
    fn is_plainly_not(&self, work: &Work) -> bool {
        let Extracted { title, identifiers, .. } = &self.0;
        let text = self.sentences().map(|sentence| &sentence.text).join(" ");
        let has_own_title = content_stems(title).len() > 2 && share(title, &text) >= MOST;
        work.has_other_doi(&Paper { other_identifiers: identifiers.clone(), ..Paper::default() })
            || (has_own_title && share(&work.title, title).max(share(title, &work.title)) < MOST)
            || share(&work.title, &format!("{title} {text}")) < MOST
    }

    /// The abstract's, and then the body's.
    pub fn sentences(&self) -> impl Iterator<Item = &PrintedSentence> {
        self.0.summary.iter().chain(self.0.sections.iter().flat_map(|section| &section.sentences))
    }

    /// Which of its pages were not read, and why.
    pub fn warning(&self) -> Option<String> {
        self.0.warning()
    }

    /// Whether the PDF is of this entry, by an identifier, or by its title and first author on the first page.
    pub fn is_of(&self, entry: &Entry) -> bool {
        let (title, own, front) =
            (fold_unspaced(&entry.title), fold_unspaced(&self.0.title), fold_unspaced(&self.0.front));
        let has_author = entry.authors.first().is_none_or(|name| front.contains(&fold_unspaced(&name.family)));
        // The extracted title can have a footnote's mark at its end.
        let has_title = own
            .strip_prefix(&title)
            .is_some_and(|rest| rest.len() <= 1 && (title.len() >= DISTINCTIVE_LETTERS || !entry.authors.is_empty()));
        self.0.identifiers.iter().any(|identifier| entry.identifiers.contains(identifier))
            || (has_title && has_author && !title.is_empty())
    }

    /// The `Work::names` that an entry may share with it, if it is that entry's.
    pub fn names(&self) -> Vec<String> {
        let Extracted { title, identifiers, .. } = &self.0;
        let unmarked = &title[..title.floor_char_boundary(title.len().saturating_sub(1))];
        let work = |title: &str| Work { title: title.into(), identifiers: identifiers.clone(), ..Work::default() };
        [title, unmarked].into_iter().flat_map(|title| work(title).names()).unique().collect()
    }

    /// The paper, described by its entry if that is known.
    pub fn into_incoming(self, entry: Option<&Entry>) -> Incoming {
        let Extracted { title, identifiers, summary, sections, references, .. } = self.0;
        let mut paper = entry.map_or_else(placeholder, described_by);
        paper.absorb(Paper {
            title,
            other_identifiers: identifiers,
            summary: summary.into_iter().map(|sentence| sentence.text).collect(),
            section_names: sections.iter().map(|section| Some(section.name.clone())).collect(),
            sentence_pages: sections
                .iter()
                .map(|section| section.sentences.iter().map(|sentence| sentence.page).collect())
                .collect(),
            text: sections
                .into_iter()
                .map(|section| section.sentences.into_iter().map(|sentence| sentence.text).collect())
                .collect(),
            text_source: Some(TextSource::Pdf),
            text_version: Some(READER_VERSION),
            ..Paper::default()
        });
        let references =
            references.into_iter().map(|listed| Reference { text: listed.text, contexts: listed.contexts });
        Incoming { paper, references: references.collect() }
    }
}

/// The share of a title's words that a text has.
fn share(title: &str, text: &str) -> f64 {
    let (words, known) = (content_stems(title), HashSet::<_>::from_iter(content_stems(text)));
    let missing = words.iter().filter(|&word| !known.contains(word)).count();
    1.0 - missing as f64 / words.len().max(1) as f64
}

/// A paper with nothing but an id, which stands until `Intake` settles the real one.
pub(super) fn placeholder() -> Paper {
    Paper { id: PaperId("new".into()), ..Paper::default() }
}

/// What an entry says of its work.
pub fn described_by(entry: &Entry) -> Paper {
    let paper = Paper {
        title: entry.title.clone(),
        summary: entry.summary.as_ref().map(|field| abstract_field::sentences(field, &entry.title)).unwrap_or_default(),
        authors: entry.authors.iter().map(|name| name.family.clone()).collect(),
        year: entry.year,
        venue: entry.venue.clone(),
        doi: entry.doi.clone(),
        other_identifiers: entry.identifiers.clone(),
        ..Paper::default()
    };
    Paper { id: paper.id_by_content(), ..paper }
}
