//! The text of the author's PDFs, each read once.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use path_clean::PathClean;

use super::attachments::attachments;
use super::holdings::Holding;
use super::released;
use super::survey::Surveyor;
use crate::bibliography::Entry;
use crate::graph::{Paper, TextSource, Work};
use crate::ingest::document::Document;
use crate::jobs::{Cache, Demand, Digest, Memo, Pending};

/// The others are a millisecond away, on disk.
const IN_MEMORY: NonZero<usize> = NonZero::new(32).unwrap();

#[derive(Clone)]
pub struct Pdfs {
    pub surveyor: Surveyor,
    documents: Memo<Document>,
    released: Memo<Arc<released::Files>>,
    cache: Cache,
}

impl Pdfs {
    pub(super) fn new(surveyor: Surveyor, cache: Cache) -> Self {
        Self { surveyor, documents: Memo::new(IN_MEMORY), released: Memo::new(NonZero::<usize>::MIN), cache }
    }

    pub fn read(&self, path: &Path, demand: &Demand) -> Result<Document> {
        let (key, path) = (Digest::of_file(path), path.to_owned());
        self.documents.get_cached(key, &self.cache, demand, move || Document::read(&path))
    }

    /// The author's copy of a work: one that its entry names, the one that its paper was read from, or one in a library.
    ///
    /// `None` if this machine has none.
    pub(super) fn of(&self, entry: &Entry, paper: &Paper, demand: &Demand) -> Option<Result<(PathBuf, Document)>> {
        let work = Work::of_entry(entry);
        let read = |path: PathBuf| {
            let document = self.read(&path, demand).and_then(|document| document.attached_to(&work));
            let name = path.file_name().unwrap_or_default().display();
            document.with_context(|| format!("{name} was not used")).map(|document| (path, document))
        };
        let attached = attachments(entry).map(|path| read(path.clean())).find_or_first(Result::is_ok);
        if matches!(&attached, Some(outcome) if is_of_use(outcome)) {
            return attached;
        }
        let held = |Holding { path, item }: &Holding| match item {
            Some(_) => read(path.clone()),
            None => {
                let document = self.read(path, demand)?;
                ensure!(document.is_of(entry));
                Ok((path.clone(), document.of_work(&work)?))
            }
        };
        // These were not named for the entry, so one that is not the work needs no word.
        let added = self.added_from(paper, demand).transpose().map(|path| path.and_then(read));
        added.into_iter().chain(self.surveyor.holdings().of(&work).into_iter().map(held)).find(is_of_use).or(attached)
    }

    fn added_from(&self, paper: &Paper, demand: &Demand) -> Result<Option<PathBuf>> {
        let mut file = paper.pdf_file.as_ref().map(PathBuf::from);
        if file.is_none() && paper.text_source == Some(TextSource::Pdf) {
            let cache = self.cache.folder().to_owned();
            let files = self.released.get(Digest::of(&()), demand, move || Ok(released::files_in(&cache).into()))?;
            file = released::file_of(paper, &files);
        }
        Ok(file.filter(|file| file.is_absolute() && file.is_file()))
    }
}

/// Whether it has been read, or may yet be.
fn is_of_use<T>(outcome: &Result<T>) -> bool {
    outcome.as_ref().err().is_none_or(|error| error.is::<Pending>())
}
