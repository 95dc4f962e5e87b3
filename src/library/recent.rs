//! The works that were last asked for. A hover comes back to a few, and putting one together takes milliseconds.

use std::num::NonZero;
use std::path::Path;

use itertools::Itertools;
use lru::LruCache;
use parking_lot::Mutex;

use super::cited_work::CitedWork;
use crate::graph::Work;
use crate::jobs::Digest;

const KEPT: NonZero<usize> = NonZero::new(64).unwrap();

/// By what they were made of, each beside the version of its PDFs.
pub struct RecentWorks(Mutex<LruCache<(Digest, Work), (Digest, CitedWork)>>);

impl Default for RecentWorks {
    fn default() -> Self {
        Self(LruCache::sparse(KEPT).into())
    }
}

impl RecentWorks {
    /// One that anything went wrong with is not kept, since the cause may pass.
    pub fn get(&self, key: (Digest, Work), make: impl FnOnce() -> Option<CitedWork>) -> Option<CitedWork> {
        let known = self.0.lock().get(&key).cloned();
        if let Some((_, work)) = known.filter(|(version, work)| *version == version_of_pdfs(work)) {
            return Some(work);
        }
        let work = make()?;
        if !work.is_pending && work.graph_failure.is_none() && work.remarks.is_empty() {
            self.0.lock().put(key, (version_of_pdfs(&work), work.clone()));
        }
        Some(work)
    }
}

/// Of the one that it was read from, and of one that it would have been if that were there.
fn version_of_pdfs(work: &CitedWork) -> Digest {
    let files = work.pdf.as_deref().into_iter().chain(work.paper.pdf_file.as_ref().map(Path::new));
    Digest::of(&files.map(Digest::of_file).collect_vec())
}
