//! Owns what changes: the files on disk, the text in the editor, and the analyses of them.

mod analyses;
mod analysis;
mod assessment;
mod config;
mod disk;
mod file;
#[cfg(test)]
mod fuzz;
mod marks;
mod recent;
mod save;
#[cfg(test)]
mod shared_cases;
#[cfg(test)]
mod tests;
mod tex_path;
mod texts;
mod view;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use analyses::Analyses;
use analyses::Outcome;
pub use analysis::Analysis;
pub use assessment::{Assessed, Assessment, assess, without_text};
pub use config::{Config, FILE_NAME as CONFIG_FILE};
pub use disk::real_path;
pub use file::File;
use recent::Recent;
pub use save::save;
use texts::Texts;
pub use view::Dependencies;
use view::View;

use crate::bibliography::Bibliography;
use crate::manuscript::{self, Backend, Database, Syntax, Unreadable};
use crate::text::Source;

/// The files as they stand at one moment. A clone is cheap, and later edits do not show in it.
#[derive(Clone, Default)]
pub struct Workspace {
    pub texts: Texts,
    /// Every clone can use them, since each is checked against its inputs first.
    analyses: Arc<Analyses>,
    /// The roots that use each bibliography, but for this one.
    other_users: Arc<Recent<[PathBuf; 2], Vec<File>>>,
}

impl Workspace {
    pub fn source(&self, file: &File) -> Result<Arc<Source>> {
        View::new(&self.texts).require(&file.path)
    }

    /// Analyses the manuscript that the file belongs to, unless nothing that bears on it has changed.
    pub fn analyse(&self, file: &File) -> Result<Outcome> {
        self.analyses.of(file, &self.texts)
    }

    /// What the analysis would be if the file had this text.
    pub fn suppose(&self, file: &File, source: Arc<Source>) -> Result<Option<Arc<Analysis>>> {
        let mut texts = self.texts.clone();
        texts.set(source);
        self.analyses.once(file, &texts)
    }

    /// Every manuscript in and below a folder, and why each file that may be one could not be read.
    pub fn manuscripts_below(&self, folder: &Path) -> (Vec<Arc<Analysis>>, Vec<anyhow::Error>) {
        let view = View::new(&self.texts);
        let configured = Config::around(folder, &view).root.map(|root| File::at(&root));
        let unreadable = |Unreadable { path, reason }| anyhow!("cannot read {}: {reason}", path.display());
        let roots = match configured.filter(|root| root.path.starts_with(folder)) {
            Some(root) => vec![Ok(root)],
            None => {
                let found = manuscript::roots_below(folder, manuscript::FULL_DESCENT, &view).into_iter();
                found.map(|root| root.map(|root| File::from(&root)).map_err(unreadable)).collect()
            }
        };
        let (outcomes, failures): (Vec<_>, _) = roots.into_iter().map(|root| self.analyse(&root?)).partition_result();
        (Analysis::distinct(outcomes.into_iter().filter_map(|outcome| outcome.analysis)), failures)
    }

    /// The manuscripts near this one or near the file, or among the others given, that use the file.
    pub fn users(&self, path: &Path, known: &Arc<Analysis>, others: &[File]) -> Vec<Arc<Analysis>> {
        let files = self.roots_near(path, known).into_iter().chain(others.iter().cloned()).unique();
        let all = [Arc::clone(known)].into_iter().chain(self.analyse_each(files));
        Analysis::distinct(all.filter(|analysis| analysis.manuscript.uses(path)))
    }

    /// The `users` besides the known one, for each keystroke. Which they are may be seconds old, but not their text.
    pub fn other_users(&self, path: &Path, known: &Arc<Analysis>) -> Vec<Arc<Analysis>> {
        let root = known.manuscript.root.path();
        let is_other = |it: &Arc<Analysis>| it.manuscript.uses(path) && it.manuscript.root.path() != root;
        let search = || {
            let near = self.roots_near(path, known).into_iter();
            near.filter(|file| self.analyse_each([file.clone()]).iter().any(is_other)).collect()
        };
        self.analyse_each(self.other_users.get([path.into(), root.into()], search))
    }

    fn roots_near(&self, path: &Path, known: &Analysis) -> Vec<File> {
        let view = View::new(&self.texts);
        let folders = [known.manuscript.root.path(), path].into_iter().filter_map(Path::parent).dedup();
        let around = |folder| {
            let below = manuscript::roots_below(folder, manuscript::NEARBY_DESCENT, &view);
            manuscript::roots_around(folder, None, &view).chain(below.into_iter().flatten())
        };
        folders.flat_map(around).map(|root| File::from(&root)).unique().collect()
    }

    /// The manuscripts of those files that have one and can be read.
    pub fn analyse_each(&self, files: impl IntoIterator<Item = File>) -> Vec<Arc<Analysis>> {
        Analysis::distinct(files.into_iter().filter_map(|file| self.analyse(&file).ok()?.analysis))
    }

    /// A file of entries on its own.
    pub fn bibliography(&self, file: &File, syntax: Syntax) -> Result<Bibliography> {
        let index = self.analyses.index(&Database::file(&self.source(file)?, syntax));
        Ok(Bibliography::new(vec![index], &[], Backend::Biber))
    }
}

/// The settings that apply in a folder.
pub fn config_around(folder: &Path) -> Config {
    Config::around(folder, &View::new(&Texts::default()))
}
