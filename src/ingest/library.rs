//! What the author already has of the cited works: their PDFs, and the `abstract` fields of their entries.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::pdf::Extracted;
use super::{Cache, Incoming, isolated};
use crate::bibliography::{Entry, Identifier};
use crate::graph::{Paper, PaperId, TextSource, Work};
use crate::text::{content_stems, fold_unspaced, regex, split_sentences};

/// How long a PDF that could not be read is left alone. It may only have met a busy machine.
const RETRY_AFTER: Duration = Duration::from_secs(3600);
/// A title with fewer letters may be in any paper's first page by chance.
const DISTINCTIVE_LETTERS: usize = 20;

/// One PDF's text.
pub struct Document(Extracted);

impl Document {
    /// Reads the file, unless it has been read as it is now.
    pub fn read(path: &Path, cache: &Cache) -> Result<Self> {
        let key = cache_key(path)?;
        let known = |age| cache.get::<Result<Extracted, String>>(&key, age);
        let extracted =
            known(Duration::MAX).filter(Result::is_ok).or_else(|| known(RETRY_AFTER)).unwrap_or_else(|| {
                let extracted = isolated::extract(path).map_err(|error| format!("{error:#}"));
                cache.put(&key, &extracted);
                extracted
            });
        extracted.map(Self).map_err(|reason| anyhow!(reason))
    }

    /// Whether `of_entry` would be quick.
    pub fn are_read(entry: &Entry, cache: &Cache) -> bool {
        attachments(entry).all(|path| cache_key(&path).is_ok_and(|key| cache.has(&key)))
    }

    pub(super) fn of_bytes(bytes: &[u8]) -> Result<Self> {
        let path = tempfile::NamedTempFile::new()?.into_temp_path();
        std::fs::write(&path, bytes)?;
        isolated::extract(&path).map(Self)
    }

    /// The first PDF in the entry's `file` field that is on this machine, if there is one.
    pub fn of_entry(entry: &Entry, cache: &Cache) -> Option<Result<Self>> {
        let read = |path: PathBuf| {
            let document = Self::read(&path, cache).and_then(|document| document.of_work(&Work::of_entry(entry)));
            document.with_context(|| format!("{} was not used", path.file_name().unwrap_or_default().display()))
        };
        attachments(entry).map(read).find_or_first(Result::is_ok)
    }

    /// Fails unless the head of its first page has the work's title, or its first author and most of that title.
    pub(super) fn of_work(self, work: &Work) -> Result<Self> {
        let head = format!("{} {}", self.0.title, self.0.front);
        let (known, words) = (content_stems(&head), content_stems(&work.title));
        let has_most_words = 3 * words.iter().filter(|word| known.contains(word)).count() >= 2 * words.len();
        let has_author =
            work.family_names.first().is_none_or(|family| fold_unspaced(&head).contains(&fold_unspaced(family)));
        let title = fold_unspaced(&work.title);
        let has_title = title.len() >= DISTINCTIVE_LETTERS && fold_unspaced(&self.0.title).starts_with(&title);
        ensure!(has_title || (has_most_words && has_author), "it seems to be another work, “{}”", self.0.title);
        Ok(self)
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
        self.identifiers().iter().any(|identifier| entry.identifiers.contains(identifier))
            || (has_title && has_author && !title.is_empty())
    }

    /// The paper, described by its entry if that is known.
    pub fn into_incoming(self, entry: Option<&Entry>) -> Incoming {
        let other_identifiers = self.identifiers();
        let Extracted { title, summary, sections, references, .. } = self.0;
        let mut paper = entry.map_or_else(placeholder, described_by);
        paper.absorb(Paper {
            title,
            other_identifiers,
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
            ..Paper::default()
        });
        Incoming { paper, references }
    }

    fn identifiers(&self) -> Vec<Identifier> {
        Identifier::find_in(&self.0.front)
    }
}

fn cache_key(path: &Path) -> Result<String> {
    let metadata = path.metadata()?;
    Ok(format!("{} {} {} {:?}", env!("CARGO_PKG_VERSION"), path.display(), metadata.len(), metadata.modified()?))
}

/// A paper with nothing but an id, which stands until `Intake` settles the real one.
pub(super) fn placeholder() -> Paper {
    Paper { id: PaperId("new".into()), ..Paper::default() }
}

/// What an entry says of its work.
pub fn described_by(entry: &Entry) -> Paper {
    let summary =
        entry.summary.as_deref().map(|text| regex!(r"^(?i:abstract|summary)[:.]?\s+(\p{Lu})").replace(text, "$1"));
    let paper = Paper {
        title: entry.title.clone(),
        summary: summary.map(|text| split_sentences(&text)).unwrap_or_default(),
        authors: entry.authors.iter().map(|name| name.family.clone()).collect(),
        year: entry.year,
        venue: entry.venue.clone(),
        doi: entry.doi.clone(),
        other_identifiers: entry.identifiers.clone(),
        ..Paper::default()
    };
    Paper { id: paper.id_by_content(), ..paper }
}

/// The entry's PDFs that exist. The field's forms are ambiguous, so each reading of a path is tried.
pub fn attachments(entry: &Entry) -> impl Iterator<Item = PathBuf> {
    entry.pdfs.iter().filter_map(|written| {
        let written = if cfg!(windows) { written.clone() } else { written.replace('\\', "/") };
        let in_home = written.strip_prefix("~/").and_then(|below| Some(std::env::home_dir()?.join(below)));
        let decoded = percent_encoding::percent_decode_str(&written).decode_utf8_lossy();
        let beside = entry.key.path().with_file_name("");
        // Mendeley leaves out the first slash.
        let readings =
            in_home.into_iter().chain([beside.join(&written), beside.join(&*decoded), format!("/{written}").into()]);
        let in_jabrefs_folders = std::iter::once_with(|| jabref_folders(entry.key.source.text()))
            .flatten()
            .map(|folder| beside.join(folder).join(&written));
        readings.chain(in_jabrefs_folders).find(|path| path.is_file())
    })
}

/// The folders that JabRef notes at the end of a library.
fn jabref_folders(library: &str) -> Vec<String> {
    let end = &library[library.floor_char_boundary(library.len().saturating_sub(1 << 16))..];
    let folders = regex!(r"jabref-meta: fileDirectory[^:]*:(.+?);\s*\}").captures_iter(end);
    folders.map(|folder| folder[1].replace("\\\\", "/").replace("\\:", ":")).collect()
}
