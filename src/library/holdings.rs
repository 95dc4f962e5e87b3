//! The PDFs in the author's libraries, by the names of the works that they seem to be.

use std::collections::HashMap;
use std::path::PathBuf;

use itertools::Itertools;

use crate::graph::{Paper, Work};
use crate::jobs::Digest;
use crate::text::regex;

pub struct Holding {
    pub path: PathBuf,
    /// What Zotero has filed it as. One with nothing must show by itself which work it is.
    pub item: Option<Paper>,
}

pub struct Holdings {
    /// The libraries that they are from.
    pub folders: Vec<PathBuf>,
    /// Why a library, or a part of one, is left out.
    pub problems: Vec<String>,
    /// Changes when they do.
    pub version: Digest,
    all: Vec<Holding>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Default for Holdings {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new(), Vec::new())
    }
}

impl Holdings {
    /// Each holding comes with the `Work::names` that it is found by.
    pub fn new(folders: Vec<PathBuf>, named: Vec<(Holding, Vec<String>)>, problems: Vec<String>) -> Self {
        let files = named.iter().map(|(holding, names)| (Digest::of_file(&holding.path), names)).collect_vec();
        let version = Digest::of(&(folders.len(), files));
        let (all, names): (Vec<_>, Vec<_>) = named.into_iter().unzip();
        let numbered = names.into_iter().enumerate().flat_map(|(at, names)| names.into_iter().map(move |it| (it, at)));
        Self { folders, problems, version, all, by_name: numbered.into_group_map() }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Those that may be the work, the likeliest first. A supplement often has its paper's title.
    pub fn of(&self, work: &Work) -> Vec<&Holding> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let is_a_supplement = |holding: &Holding| {
            let name = holding.path.file_name().unwrap_or_default().to_string_lossy();
            regex!(r"(?i)suppl|appendix|(?:\b|_)(?:si|esm)(?:\b|_)").is_match(&name)
        };
        let numbers = work.names().into_iter().filter_map(|name| self.by_name.get(&name)).flatten().sorted().dedup();
        let fitting = numbers.map(|&at| &self.all[at]).filter(|it| it.item.as_ref().is_none_or(|item| work.is(item)));
        fitting.sorted_by_key(|holding| (is_a_supplement(holding), holding.item.is_none())).collect()
    }
}
