//! From any file of a manuscript to the whole of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::{Files, Format, Manuscript, Root, latex, markdown};
use crate::text::Source;

/// How many folders above a file its root is looked for.
const MAX_CLIMB: usize = 5;
/// A folder that has one of these is the top of a project.
const TOP_MARKERS: [&str; 2] = [".git", "citance.toml"];
/// How many levels of folders are searched when the user names a folder, and when we look for a file's other users.
pub const FULL_DESCENT: usize = 8;
pub const NEARBY_DESCENT: usize = 4;
/// How many folders of a level are looked at, which also bounds symbolic links that lead in circles.
const MAX_FOLDERS: usize = 5_000;

/// The manuscript that a file in `folder` belongs to. A bibliography has no `format`, and may belong to none.
///
/// A file that nothing includes is a manuscript of its own.
pub fn find(file: &Arc<Source>, folder: &Path, format: Option<Format>, files: &dyn Files) -> Option<Manuscript> {
    let own = format.map(|format| Root { source: Arc::clone(file), folder: folder.to_owned(), format });
    if let Some(own) = &own {
        let named = own.named_root(files).map(|root| Manuscript::read(&root, files));
        if let Some(manuscript) = named.filter(|manuscript| manuscript.uses(file.path())) {
            return Some(manuscript);
        }
        if own.stands_alone() {
            return Some(Manuscript::read(own, files));
        }
    }
    let may_include = |root: &Root| {
        root.source.path() != file.path()
            && (format != Some(Format::Markdown) || markdown::may_include(root.source.text()))
    };
    // A shared bibliography often sits above the folders of the papers that use it.
    let below = std::iter::once_with(|| roots_below(folder, if format.is_none() { NEARBY_DESCENT } else { 0 }, files))
        .flatten();
    let mut manuscripts = roots_around(folder, format, files)
        .chain(below)
        .filter(may_include)
        .map(|root| Manuscript::read(&root.named_root(files).unwrap_or(root), files));
    manuscripts.find(|manuscript| manuscript.uses(file.path())).or_else(|| Some(Manuscript::read(&own?, files)))
}

/// The files that may be roots of documents that use a file in this folder, the likeliest first.
pub fn roots_around(folder: &Path, format: Option<Format>, files: &dyn Files) -> impl Iterator<Item = Root> {
    folders_around(folder, files).flat_map(move |folder| roots_in(&folder, format, files))
}

/// The files in and below a folder that may be roots, the uppermost first.
pub fn roots_below(folder: &Path, levels: usize, files: &dyn Files) -> Vec<Root> {
    let below = |level: &Vec<PathBuf>| {
        Some(
            level
                .iter()
                .flat_map(|folder| subfolders(folder, files))
                .filter(|folder| !files.list(folder).is_empty())
                .take(MAX_FOLDERS)
                .collect(),
        )
    };
    let folders = std::iter::successors(Some(vec![folder.to_owned()]), below).take(levels).flatten();
    folders.flat_map(|folder| roots_in(&folder, None, files)).collect()
}

impl Root {
    pub fn at(path: &Path, files: &dyn Files) -> Option<Self> {
        Some(Self {
            format: Format::of(path)?,
            source: files.read_any_case(path).ok()??,
            folder: path.parent()?.to_owned(),
        })
    }

    /// The root that the file itself names, or that lists it.
    fn named_root(&self, files: &dyn Files) -> Option<Self> {
        match self.format {
            Format::Latex => latex::named_root(self, files),
            Format::Markdown => markdown::named_root(self, files),
        }
    }

    /// Whether the file is surely a whole document.
    fn stands_alone(&self) -> bool {
        match self.format {
            Format::Latex => latex::is_document(self.source.text()),
            Format::Markdown => markdown::names_a_bibliography(self.source.text()),
        }
    }
}

/// The folder and those above it, then the folders in it and beside it.
fn folders_around(folder: &Path, files: &dyn Files) -> impl Iterator<Item = PathBuf> {
    let is_top =
        |folder: &Path| files.list(folder).iter().any(|entry| TOP_MARKERS.iter().any(|marker| entry.ends_with(marker)));
    let above = folder.ancestors().take(MAX_CLIMB + 1).take_while_inclusive(move |folder| !is_top(folder));
    let sideways = above.clone().take(2).flat_map(|folder| subfolders(folder, files));
    above.map(Path::to_owned).chain(sideways).unique()
}

/// What may be a folder of the project. Listing one that is not costs nothing.
fn subfolders(folder: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let is_generated = |name: &str| {
        name.starts_with('.')
            || ["node_modules", "target", "venv", "renv", "_build", "_site", "_book", "_freeze", "_extensions"]
                .contains(&name)
    };
    let is_candidate = |path: &PathBuf| {
        path.file_name().is_some_and(|name| !is_generated(&name.to_string_lossy())) && Format::of(path).is_none()
    };
    files.list(folder).into_iter().filter(is_candidate).collect()
}

/// The files in a folder that may be roots, the likeliest first.
fn roots_in(folder: &Path, format: Option<Format>, files: &dyn Files) -> Vec<Root> {
    let name = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_package = |path: &Path| {
        path.extension().is_some_and(|extension| ["sty", "cls", "bbl", "tikz"].iter().any(|other| extension == *other))
    };
    let paths = files
        .list(folder)
        .into_iter()
        .filter(|path| !is_package(path) && (format.is_none() || Format::of(path) == format));
    // "thesis_old.tex" and "thesis copy.tex" come after "thesis.tex".
    let paths = paths
        .sorted_by_key(|path| (!["main", "index", "paper", "thesis"].contains(&name(path).as_str()), name(path).len()));
    let may_be_root = |root: &Root| match root.format {
        Format::Latex => latex::may_be_root(root.source.text()),
        Format::Markdown => markdown::may_be_root(&root.source),
    };
    paths.filter_map(|path| Root::at(&path, files)).filter(may_be_root).collect()
}
