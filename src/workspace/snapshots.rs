//! The SSN files that settings name, as stores. A large one is imported once, and kept in the cache until it changes.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use parking_lot::Mutex;

use super::disk::Stamp;
use super::real_path;
use crate::graph::Store;
use crate::ingest::ssn::Import;
use crate::text::term;

/// A smaller file is imported in less time than is worth a place in the cache.
const CACHED_FROM_BYTES: u64 = 256 << 10;

pub struct Snapshots {
    folder: PathBuf,
    open: Mutex<HashMap<PathBuf, (Stamp, Arc<Store>)>>,
}

impl Snapshots {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, open: Mutex::default() }
    }

    pub fn open(&self, path: &Path) -> Result<Arc<Store>> {
        let stamp = Stamp::of(path).with_context(|| format!("the graph file {} was not found", path.display()))?;
        ensure!(path.is_file(), "the graph file {} is not a regular file", path.display());
        let mut open = self.open.lock();
        if let Some((_, store)) = open.get(path).filter(|(seen, _)| *seen == stamp) {
            return Ok(Arc::clone(store));
        }
        let own = self.folder.join(format!("{:016x}", term([real_path(path).to_string_lossy()])));
        let version = format!("{:016x}", term([env!("CARGO_PKG_VERSION"), &format!("{stamp:?}")]));
        let cached = (path.metadata()?.len() >= CACHED_FROM_BYTES).then(|| cached(path, &own, &version));
        let cached = cached.and_then(|store| store.inspect_err(|error| tracing::debug!("not cached: {error:#}")).ok());
        let store = cached.map_or_else(|| import(path, Store::temporary()?), Ok)?;
        let store = Arc::new(store);
        open.insert(path.to_owned(), (stamp, Arc::clone(&store)));
        Ok(store)
    }
}

/// `folder` holds this file's stores, and `version` names the one for its present content.
fn cached(path: &Path, folder: &Path, version: &str) -> Result<Store> {
    let finished = folder.join(version);
    let is_sealed = finished.metadata().and_then(|file| file.modified()).is_ok_and(|time| time == seal());
    if let Some(Ok(store)) = is_sealed.then(|| Store::open_frozen(&finished)) {
        return Ok(store);
    }
    std::fs::create_dir_all(folder)?;
    folder.read_dir()?.flatten().for_each(|older| drop(std::fs::remove_file(older.path())));
    // It gets its name only when it is whole, and closed.
    let staging = tempfile::tempdir_in(folder)?;
    let staged = staging.path().join(version);
    drop(import(path, Store::open(&staged)?)?);
    let file = File::options().write(true).open(&staged)?;
    file.sync_all().and_then(|()| file.set_modified(seal()))?;
    drop(file);
    std::fs::rename(staged, &finished)?;
    Store::open_frozen(&finished)
}

/// The time of change that a finished store is given. Whatever writes to it afterwards changes that.
fn seal() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

fn import(path: &Path, store: Store) -> Result<Store> {
    Import { store: &store, progress: ProgressBar::hidden(), report: &mut |error| tracing::warn!("{error:#}") }
        .file(path)?;
    Ok(store)
}
