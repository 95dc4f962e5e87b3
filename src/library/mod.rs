//! From an entry to the work that it cites, ready to quote. Checks, evidence, drafts and both front ends ask here.
//!
//! The `Library` is all that this machine has. A `Catalogue` is one project's view of it, and gives `CitedWork`s.

mod attachments;
mod body;
mod catalogue;
mod cited_work;
mod copy;
mod graphs;
mod holdings;
mod locations;
mod pdfs;
mod printed;
mod recent;
mod released;
mod snapshots;
mod survey;
mod text;

use std::path::{Path, PathBuf};

pub use attachments::{attachments, version_of};
pub use body::Body;
pub use catalogue::{Catalogue, Settings};
pub use cited_work::{CitedWork, Origin, PdfPlace, State, link_to};
pub use copy::Copies;
pub use graphs::Graphs;
pub use holdings::Holdings;
pub use locations::is_zotero;
pub use pdfs::Pdfs;
use recent::RecentWorks;
use survey::Surveyor;
pub use text::{Basis, Passage, Text};

use crate::bibliography::Bibliography;
use crate::graph::Work;
use crate::jobs::{Cache, Demand, Digest};

const MB: u64 = 1 << 20;

pub struct Library {
    pub graphs: Graphs,
    pub pdfs: Pdfs,
    pub copies: Copies,
    /// What the services have answered.
    pub replies: Cache,
    recent: RecentWorks,
}

impl Library {
    pub fn new(store: PathBuf, settings: PathBuf, cache: &Path) -> Self {
        let cache = |name, max_bytes| Cache::new(cache.join(name), max_bytes);
        Self {
            graphs: Graphs::new(store, cache("graphs", 8000 * MB)),
            pdfs: Pdfs::new(Surveyor::new(settings, cache("titles", 400 * MB)), cache("pdfs", 500 * MB)),
            copies: Copies(cache("papers", 100 * MB)),
            replies: cache("replies", 500 * MB),
            recent: RecentWorks::default(),
        }
    }

    /// Changes when a paper in the graphs may have, or a PDF in the author's libraries.
    pub fn version(&self, settings: &Settings) -> Digest {
        Digest::of(&(self.graphs.version(&settings.snapshots), self.pdfs.surveyor.holdings().version))
    }

    pub fn catalogue(&self, settings: &Settings, demand: &Demand) -> Catalogue {
        Catalogue::open(&self.graphs, &self.pdfs, settings, demand)
    }

    /// As `Catalogue::work`, for one key on its own. The graphs are opened only if something has changed.
    pub fn work(
        &self,
        settings: &Settings,
        bibliography: &Bibliography,
        key: &str,
        demand: &Demand,
    ) -> Option<CitedWork> {
        let found = bibliography.find(key)?;
        let version = Digest::of(&(self.version(settings), version_of(bibliography, found), settings.pin(key, found)));
        let described = Work::of_entry(&bibliography.read(found));
        self.recent.get((version, described), || self.catalogue(settings, demand).work(bibliography, key))
    }
}
