//! The files as a reader sees them, with a record of what it asked for.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::texts::Texts;
use crate::manuscript::{Files, Searched};
use crate::text::Source;

type Read = Result<Option<Arc<Source>>, String>;

/// All that an analysis was made from, files that were looked for and absent included.
#[derive(Default)]
pub struct Dependencies {
    files: HashMap<PathBuf, Read>,
    folders: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Dependencies {
    /// Whether a new analysis would be given the same answers.
    pub(super) fn hold(&self, texts: &Texts) -> bool {
        let is_same = |then: &Read, now: Read| match (then, &now) {
            (Ok(Some(then)), Ok(Some(now))) => Arc::ptr_eq(then, now),
            (then, now) => then.as_ref().map(Option::is_some) == now.as_ref().map(Option::is_some),
        };
        self.files.iter().all(|(path, then)| is_same(then, read(texts, path)))
            && self.folders.iter().all(|(path, then)| *then == texts.list(path))
    }

    /// Each file by the name that it was asked for, and by its real one.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().flat_map(|(path, read)| {
            [path.as_path()].into_iter().chain(read.iter().flatten().map(|source| source.path()))
        })
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folders.keys().map(PathBuf::as_path)
    }
}

pub struct View<'a> {
    pub texts: &'a Texts,
    seen: RefCell<Dependencies>,
}

impl<'a> View<'a> {
    pub fn new(texts: &'a Texts) -> Self {
        Self { texts, seen: RefCell::default() }
    }

    /// Reads a file that must be there.
    pub fn require(&self, path: &Path) -> Result<Arc<Source>> {
        let source = self.read(path).and_then(|source| source.context("there is no such file"));
        source.with_context(|| format!("cannot read {}", path.display()))
    }

    /// What another view was asked for counts as asked of this one. The older answer stands, since it fails sooner.
    pub fn depend_on(&self, other: &Dependencies) {
        let mut seen = self.seen.borrow_mut();
        for (path, read) in &other.files {
            seen.files.entry(path.clone()).or_insert_with(|| read.clone());
        }
        for (path, list) in &other.folders {
            seen.folders.entry(path.clone()).or_insert_with(|| list.clone());
        }
    }

    /// Counts a text that was read earlier as the answer for its file.
    pub fn depend_on_text(&self, source: &Arc<Source>) {
        self.seen.borrow_mut().files.insert(source.path().to_owned(), Ok(Some(Arc::clone(source))));
    }

    pub fn into_dependencies(self) -> Dependencies {
        self.seen.into_inner()
    }
}

impl Files for View<'_> {
    fn read(&self, path: &Path) -> Result<Option<Arc<Source>>> {
        let mut seen = self.seen.borrow_mut();
        seen.files
            .entry(path.to_owned())
            .or_insert_with(|| read(self.texts, path))
            .clone()
            .map_err(|message| anyhow!(message))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        if !folder.is_dir() {
            return Vec::new();
        }
        self.seen.borrow_mut().folders.entry(folder.to_owned()).or_insert_with(|| self.texts.list(folder)).clone()
    }

    fn search(&self, name: &str, kind: Searched, folder: &Path) -> Option<PathBuf> {
        self.texts.tex_path.search(name, kind, folder, self)
    }
}

fn read(texts: &Texts, path: &Path) -> Read {
    texts.read(path).map_err(|error| format!("{error:#}"))
}
