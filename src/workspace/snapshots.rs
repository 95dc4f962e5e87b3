//! The SSN files that settings name, as stores. A large one is imported once, and kept in the cache until it changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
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
        let mut open = self.open.lock();
        if let Some((_, store)) = open.get(path).filter(|(seen, _)| *seen == stamp) {
            return Ok(Arc::clone(store));
        }
        let own = self.folder.join(format!("{:016x}", term([real_path(path).to_string_lossy()])));
        let store = if path.metadata()?.len() >= CACHED_FROM_BYTES && std::fs::create_dir_all(&own).is_ok() {
            cached(path, &own, &format!("{:016x}", term([env!("CARGO_PKG_VERSION"), &format!("{stamp:?}")])))?
        } else {
            import(path, Store::temporary()?)?
        };
        let store = Arc::new(store);
        open.insert(path.to_owned(), (stamp, Arc::clone(&store)));
        Ok(store)
    }
}

/// `folder` holds this file's stores, and `version` names the one for its present content.
fn cached(path: &Path, folder: &Path, version: &str) -> Result<Store> {
    let finished = folder.join(version);
    if !finished.exists() {
        for older in
            folder.read_dir()?.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with(version))
        {
            std::fs::remove_file(older.path()).ok();
        }
        // It gets its name only when it is whole, and closed.
        let staging = tempfile::tempdir_in(folder)?;
        drop(import(path, Store::open(&staging.path().join(version))?)?);
        if !finished.exists() {
            std::fs::rename(staging.path().join(version), &finished)?;
        }
    }
    Store::open(&finished)
}

fn import(path: &Path, store: Store) -> Result<Store> {
    Import { store: &store, progress: ProgressBar::hidden(), report: &mut |error| tracing::warn!("{error:#}") }
        .file(path)?;
    Ok(store)
}
