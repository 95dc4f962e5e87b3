//! How the readers get at files. They do no I/O of their own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::text::Source;

/// The most that a LaTeX or Markdown file may have, and all that a Markdown file includes. A thesis has a megabyte.
pub const MAX_TEXT_BYTES: u64 = 32 << 20;
/// Files may include each other to this depth. TeX itself stops at 15.
pub const MAX_INCLUDE_DEPTH: usize = 32;
/// One manuscript may open files this often, which bounds files that each include the next several times.
pub const MAX_INCLUDES: usize = 20_000;

/// Which of TeX's search paths to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Searched {
    Input,
    Bibliography,
}

pub trait Files {
    /// The file's text, under its real path, or `None` if there is no such file.
    fn read(&self, path: &Path) -> Result<Option<Arc<Source>>>;

    /// What is in a folder, sorted.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// Where TeX, run in `folder`, would find a file that is not in the project.
    fn search(&self, name: &str, kind: Searched, folder: &Path) -> Option<PathBuf>;

    /// As `read`, but like TeX Live it takes a name in another letter case if there is no exact one.
    fn read_any_case(&self, path: &Path) -> Result<Option<Arc<Source>>> {
        if let Some(source) = self.read(path)? {
            return Ok(Some(source));
        }
        let name = |path: &Path| path.file_name().map(|name| name.to_string_lossy().to_lowercase());
        let siblings = path.parent().map(|folder| self.list(folder)).unwrap_or_default();
        siblings.iter().find(|sibling| name(sibling) == name(path)).map_or(Ok(None), |sibling| self.read(sibling))
    }

    /// For files that are looked for on the off chance, and are no loss if they cannot be read.
    fn probe(&self, path: &Path) -> Option<Arc<Source>> {
        self.read(path).ok().flatten()
    }
}
