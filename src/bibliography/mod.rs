//! From BibTeX, biblatex, CSL and `\bibitem`s to entries.
//!
//! A file is first only indexed, which is what keeps one of 50 MB quick. An entry's fields are read when it is asked for.

mod attachment;
mod bbl;
mod bibtex;
mod csl;
mod entry;
mod identifier;
mod index;
mod inheritance;
mod item;
mod kind;
mod names;
mod ris;
mod search;
#[cfg(test)]
mod tests;

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;

pub use entry::Entry;
pub use identifier::Identifier;
pub use index::{Index, Record};
pub use kind::{Kind, is_preprint_server};
pub use names::{spelling, without_initials};

use crate::manuscript::{Backend, Item};
use crate::text::{Problem, Span};

const REMEMBERED_ENTRIES: NonZero<usize> = NonZero::new(5000).unwrap();

/// All the entries of one manuscript, looked up by the rules of its backend.
pub struct Bibliography {
    indexes: Vec<Arc<Index>>,
    backend: Backend,
    /// The entries that were last read, by the addresses of their records.
    entries: Arc<Mutex<LruCache<usize, Entry>>>,
}

/// An entry that has been found and not yet read.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    index: &'a Index,
    record: &'a Record,
}

impl<'a> Found<'a> {
    pub fn key(self) -> &'a str {
        self.index.key(self.record)
    }

    pub fn key_span(self) -> Span {
        self.index.source.span(self.record.key.clone())
    }

    /// Its key, authors, title and year, in lower case.
    pub fn search_text(self) -> &'a str {
        self.index.search_texts().line(self.index.records.element_offset(self.record).expect("a record of this index"))
    }

    /// What tells it from every other entry.
    pub fn identity(self) -> *const Record {
        self.record
    }

    pub fn path(self) -> &'a Path {
        self.index.source.path()
    }

    /// Whether it is a `\bibitem`.
    pub fn is_item(self) -> bool {
        self.record.whole == self.record.key
    }

    /// Whether it is written in BibTeX's syntax.
    pub fn is_bibtex(self) -> bool {
        self.record.fields.is_none()
    }

    /// All of it, as written.
    pub fn span(self) -> Span {
        self.index.source.span(self.record.whole.clone())
    }
}

impl Bibliography {
    pub fn new(mut indexes: Vec<Arc<Index>>, items: &[Item], backend: Backend) -> Self {
        indexes.extend(items.chunk_by(|a, b| a.span.path() == b.span.path()).map(|items| Arc::new(item::index(items))));
        Self { indexes, backend, entries: Mutex::new(LruCache::sparse(REMEMBERED_ENTRIES)).into() }
    }

    /// Takes over the entries that an earlier version has read, if nothing that they are made of has changed.
    pub fn succeed(&mut self, earlier: &Self) {
        let is_same = self.indexes.iter().map(Arc::as_ptr).eq(earlier.indexes.iter().map(Arc::as_ptr));
        if is_same && self.backend == earlier.backend {
            self.entries = Arc::clone(&earlier.entries);
        }
    }

    /// The entry that the backend would use for this key.
    pub fn find(&self, key: &str) -> Option<Found<'_>> {
        let is_key = |found: &Found| {
            found.key() == key
                || (self.backend == Backend::Bibtex
                    && found.index.ignores_case
                    && found.key().eq_ignore_ascii_case(key))
        };
        let is_alias =
            |found: &Found| self.backend == Backend::Biber && found.record.aliases.iter().any(|alias| alias == key);
        let similar = || self.similar(key);
        // BibTeX reads what looks like a comment, but an entry that is plainly there is the one that the author means.
        let is_plain = |found: &Found| !found.record.is_commented;
        similar().filter(is_plain).find(is_key).or_else(|| similar().find(|found| is_key(found) || is_alias(found)))
    }

    /// The entries whose key or alias is this one in some letter case.
    pub fn similar<'a>(&'a self, key: &str) -> impl Iterator<Item = Found<'a>> {
        let found = self.indexes.iter().flat_map(move |index| index.similar(key).map(|record| Found { index, record }));
        found.filter(|found| !found.record.is_commented || self.backend == Backend::Bibtex)
    }

    /// Every entry that is not commented out, in the order of the files.
    pub fn all(&self) -> impl Iterator<Item = Found<'_>> {
        self.indexes
            .iter()
            .flat_map(|index| index.records.iter().map(|record| Found { index, record }))
            .filter(|found| !found.record.is_commented)
    }

    /// The entry that a place in a file is in.
    pub fn at(&self, path: &Path, offset: usize) -> Option<Found<'_>> {
        self.all().find(|found| {
            (found.record.whole.contains(&offset) || found.record.key.end == offset) && found.path() == path
        })
    }

    /// The entry with its strings expanded, its fields inherited and its TeX decoded.
    pub fn read(&self, found: Found) -> Entry {
        let read = || Entry::new(found.key_span(), inheritance::fields(self, found));
        self.entries.lock().get_or_insert(found.identity().addr(), read).clone()
    }

    /// The places where entries name other entries, as `crossref` does.
    pub fn links(&self, found: Found) -> Vec<Span> {
        if found.record.fields.is_some() { Vec::new() } else { bibtex::links(found.index, found.record) }
    }

    /// What could not be read, and the entry that it is in if that has a key.
    pub fn problems(&self) -> impl Iterator<Item = (&Problem, Option<Found<'_>>)> {
        self.indexes.iter().flat_map(|index| {
            index
                .problems
                .iter()
                .map(|(problem, at)| (problem, at.map(|at| Found { index, record: &index.records[at] })))
        })
    }

    /// The entries that have a `%` between their fields, each with its place.
    pub fn inner_comments(&self) -> impl Iterator<Item = (Span, Found<'_>)> {
        self.indexes.iter().flat_map(|index| {
            let placed = |&(at, number): &(usize, usize)| {
                (index.source.span(at..at + 1), Found { index, record: &index.records[number] })
            };
            index.comments.iter().map(placed)
        })
    }

    /// Whether a file is so broken that keys may be in it that were not found.
    pub fn may_lack_keys(&self) -> bool {
        self.indexes.iter().any(|index| index.is_partial)
    }

    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The value of an `@string`. A later definition replaces an earlier one.
    fn string(&self, name: &str) -> Option<(&Index, &std::ops::Range<usize>)> {
        self.indexes.iter().rev().find_map(|index| Some((&**index, index.strings.get(&name.to_lowercase())?)))
    }
}
