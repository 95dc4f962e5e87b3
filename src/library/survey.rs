//! Looks through the author's libraries. A PDF that nothing describes is read once, to see which work it is.

use std::fs::File;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::{Result, ensure};
use itertools::{Either, Itertools};
use parking_lot::RwLock;
use walkdir::WalkDir;

use super::holdings::{Holding, Holdings};
use super::locations::{Locations, is_zotero};
use crate::graph::{Work, zotero};
use crate::ingest::document::{Document, is_pdf};
use crate::jobs::{Cache, Cancellation, Demand, Digest, Memo, Priority, Queue};

/// A folder with more files in and below it is a whole disk, and no library.
const MOST_FILES: usize = 200_000;
const IN_MEMORY: NonZero<usize> = NonZero::new(50_000).unwrap();
const ZOTERO_LIBRARIES: NonZero<usize> = NonZero::new(4).unwrap();
/// Only so many are in the queue at once, so that they hold up no other work for long.
const QUEUED: usize = 16;

#[derive(Clone)]
pub struct Surveyor {
    pub locations: Locations,
    holdings: Arc<RwLock<Arc<Holdings>>>,
    zotero: Memo<Arc<Vec<zotero::Attachment>>>,
    /// The `Document::names` of each file.
    names: Memo<Vec<String>>,
    cache: Cache,
}

impl Surveyor {
    pub(super) fn new(settings: PathBuf, cache: Cache) -> Self {
        let (zotero, names) = (Memo::new(ZOTERO_LIBRARIES), Memo::new(IN_MEMORY));
        Self { locations: Locations { file: settings }, holdings: Arc::default(), zotero, names, cache }
    }

    /// What the last survey found.
    pub fn holdings(&self) -> Arc<Holdings> {
        Arc::clone(&self.holdings.read())
    }

    /// Blocks while new PDFs are read. `advance` is told how many of them have been, and of how many.
    ///
    /// Once it is cancelled it reads no more, and the holdings are those that are known by then.
    pub fn survey(&self, queue: &Queue, cancellation: &Cancellation, advance: &dyn Fn(usize, usize)) -> Arc<Holdings> {
        let (folders, mut problems): (Vec<_>, Vec<_>) =
            [self.locations.folders()].into_iter().flatten_ok().partition_result();
        let found = folders.iter().filter_map(|it| self.pdfs_in(it).map_err(|error| problems.push(error)).ok());
        let (mut named, mut new): (Vec<_>, Vec<_>) =
            found.flatten().partition_map(|holding| match self.names(&holding, &Demand::Glance) {
                Ok(names) => Either::Left((holding, names)),
                Err(_) => Either::Right(holding),
            });
        new.retain(|it| File::open(&it.path).map_err(|error| problems.push(unreadable(it, error.into()))).is_ok());
        let (total, mut done) = (new.len(), 0);
        for batch in &new.into_iter().take_while(|_| !cancellation.is_cancelled()).chunks(QUEUED) {
            advance(done, total);
            for (holding, names) in self.read(batch, queue, cancellation) {
                done += 1;
                advance(done, total);
                match names {
                    Ok(names) => named.push((holding, names)),
                    Err(error) => problems.push(unreadable(&holding, error)),
                }
            }
        }
        // Those that were read just now came in no fixed order.
        named.sort_by_cached_key(|(holding, _)| holding.item.is_none().then(|| holding.path.clone()));
        let holdings = Arc::new(Holdings::new(folders, named, problems.iter().map(|it| format!("{it:#}")).collect()));
        *self.holdings.write() = Arc::clone(&holdings);
        holdings
    }

    fn read(
        &self,
        batch: impl Iterator<Item = Holding>,
        queue: &Queue,
        cancellation: &Cancellation,
    ) -> mpsc::Receiver<(Holding, Result<Vec<String>>)> {
        let (sender, read) = mpsc::channel();
        for holding in batch {
            let (this, sender) = (self.clone(), sender.clone());
            queue.spawn(Priority::Rest, cancellation, move || {
                let names = this.names(&holding, &Demand::Wait);
                sender.send((holding, names)).ok();
            });
        }
        read
    }

    fn pdfs_in(&self, folder: &Path) -> Result<Vec<Holding>> {
        ensure!(folder.is_dir(), "the library {} is not there (`citance library remove` forgets it)", folder.display());
        if is_zotero(folder) {
            let (key, folder) = (Digest::of(&zotero::files(folder).map(|it| Digest::of_file(&it))), folder.to_owned());
            let attachments =
                self.zotero.get(key, &Demand::Wait, move || zotero::attachments(&folder).map(Arc::new))?;
            let here = attachments.iter().filter(|it| it.path.is_file()).cloned();
            return Ok(here.map(|zotero::Attachment { path, item }| Holding { path, item }).collect());
        }
        let is_hidden = |file: &walkdir::DirEntry| file.depth() > 0 && file.file_name().as_encoded_bytes()[0] == b'.';
        let files = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|file| !is_hidden(file));
        let files = files.flatten().take(MOST_FILES + 1).map(walkdir::DirEntry::into_path).collect_vec();
        ensure!(files.len() <= MOST_FILES, "the library {} is over the limit of {MOST_FILES} files", folder.display());
        Ok(files.into_iter().filter(|it| is_pdf(it) && it.is_file()).map(|path| Holding { path, item: None }).collect())
    }

    fn names(&self, Holding { path, item }: &Holding, demand: &Demand) -> Result<Vec<String>> {
        if let Some(item) = item {
            return Ok(Work::of_paper(item).names());
        }
        let file = path.clone();
        self.names.get_cached(Digest::of_file(path), &self.cache, demand, move || match Document::read(&file) {
            // A scan or a broken file will be no better next time. One that could not be opened may be.
            Err(error) if !error.is::<std::io::Error>() => Ok(Vec::new()),
            document => Ok(document?.names()),
        })
    }
}

fn unreadable(holding: &Holding, error: anyhow::Error) -> anyhow::Error {
    error.context(format!("cannot read {}", holding.path.display()))
}
