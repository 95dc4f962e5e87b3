//! Owns what changes: the files on disk, the text in the editor, and what has been worked out from them.

mod analysis;
mod candidates;
mod cited;
mod config;
mod disk;
mod engine;
mod facts;
mod filling;
mod home;
mod paper_copy;
mod recent;
mod remembered;
mod save;
mod snapshots;
mod tex_path;
mod view;

use std::collections::HashMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use lru::LruCache;
use parking_lot::Mutex;

pub use analysis::Analysis;
pub use candidates::Candidate;
pub use cited::Cited;
pub use config::{Config, FILE_NAME as CONFIG_FILE};
pub use disk::real_path;
pub use engine::{Engine, Options};
pub use facts::Gathered;
pub use save::save;
pub use view::Dependencies;
use view::View;

use crate::bibliography::{Bibliography, Index};
use crate::manuscript::{self, Format, Syntax};
use crate::text::Source;

const CACHED_ANALYSES: NonZero<usize> = NonZero::new(64).unwrap();
const CACHED_INDEXES: NonZero<usize> = NonZero::new(64).unwrap();

/// A file as the user named it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct File {
    /// With symbolic links resolved.
    pub path: PathBuf,
    /// The folder that it was named in, which its relative paths start from.
    pub folder: PathBuf,
    /// A bibliography has none.
    pub format: Option<Format>,
}

impl File {
    pub fn at(path: &Path) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self {
            path: real_path(&absolute),
            folder: real_path(absolute.parent().unwrap_or(&absolute)),
            format: Format::of(path),
        }
    }
}

/// The files as they stand at one moment. A clone is cheap, and later edits do not show in it.
#[derive(Clone)]
pub struct Workspace {
    /// What the editor has, which hides what is on disk.
    unsaved: Arc<HashMap<PathBuf, Arc<Source>>>,
    shared: Arc<Shared>,
}

/// Results that every clone can use. An analysis or an index is checked against its inputs first.
struct Shared {
    disk: disk::Disk,
    tex_path: tex_path::TexPath,
    /// The roots of the manuscripts that use each bibliography.
    users: recent::Recent<PathBuf, Vec<File>>,
    indexes: Mutex<LruCache<(PathBuf, usize, Syntax), Arc<Index>>>,
    analyses: Mutex<LruCache<File, Outcome>>,
    turns: Mutex<LruCache<File, Arc<Mutex<()>>>>,
}

#[derive(Clone)]
pub struct Outcome {
    /// `None` for a bibliography that no manuscript uses.
    pub analysis: Option<Arc<Analysis>>,
    pub dependencies: Arc<Dependencies>,
}

impl Default for Workspace {
    fn default() -> Self {
        let (indexes, analyses) = (LruCache::new(CACHED_INDEXES).into(), LruCache::new(CACHED_ANALYSES).into());
        Self {
            unsaved: Arc::default(),
            shared: Arc::new(Shared {
                disk: Default::default(),
                tex_path: Default::default(),
                users: Default::default(),
                indexes,
                analyses,
                turns: LruCache::new(CACHED_ANALYSES).into(),
            }),
        }
    }
}

impl Workspace {
    pub fn set_text(&mut self, source: Arc<Source>) {
        Arc::make_mut(&mut self.unsaved).insert(source.path().to_owned(), source);
    }

    /// Goes back to what the disk has.
    pub fn unset_text(&mut self, path: &Path) {
        Arc::make_mut(&mut self.unsaved).remove(path);
    }

    /// Notes that a file has changed, in case its size and time of change do not show it.
    pub fn touch(&self, path: &Path) {
        self.shared.disk.forget(&real_path(path));
    }

    pub fn source(&self, file: &File) -> Result<Arc<Source>> {
        View::new(self).require(&file.path)
    }

    /// Analyses the manuscript that the file belongs to, unless nothing that bears on it has changed.
    pub fn analyse(&self, file: &File) -> Result<Outcome> {
        // A request and the diagnostics often want the same analysis at once. The second waits, and finds it made.
        let turn = Arc::clone(self.shared.turns.lock().get_or_insert(file.clone(), Arc::default));
        let _turn = turn.lock();
        let cached = self.shared.analyses.lock().get(file).cloned();
        if let Some(outcome) = cached.filter(|outcome| outcome.dependencies.hold(self)) {
            return Ok(outcome);
        }
        let outcome = self.analyse_afresh(file)?;
        let earlier = self.shared.analyses.lock().put(file.clone(), outcome.clone());
        // Freeing a thesis takes milliseconds, which no answer needs to wait for.
        rayon::spawn(move || drop(earlier));
        Ok(outcome)
    }

    /// What the analysis would be if the file had this text.
    pub fn suppose(&self, file: &File, source: Arc<Source>) -> Result<Option<Arc<Analysis>>> {
        let mut supposed = self.clone();
        supposed.set_text(source);
        Ok(supposed.analyse_afresh(file)?.analysis)
    }

    /// Every manuscript in and below a folder.
    pub fn manuscripts_below(&self, folder: &Path) -> Vec<Arc<Analysis>> {
        let view = View::new(self);
        let configured = config::Config::around(folder, &view)
            .root
            .map(|root| File::at(&root))
            .filter(|root| root.path.starts_with(folder));
        let found =
            || manuscript::roots_below(folder, manuscript::FULL_DESCENT, &view).into_iter().map(File::from).collect();
        self.analyse_each(configured.map_or_else(found, |root| vec![root]))
    }

    /// The manuscripts near this one or near the file, or among the others given, that use the file.
    pub fn users(&self, path: &Path, known: &Arc<Analysis>, others: &[File]) -> Vec<Arc<Analysis>> {
        let view = View::new(self);
        let folders = [known.manuscript.root.path(), path].into_iter().filter_map(Path::parent).dedup();
        let around = |folder| {
            manuscript::roots_around(folder, None, &view).chain(manuscript::roots_below(
                folder,
                manuscript::NEARBY_DESCENT,
                &view,
            ))
        };
        let nearby = folders.flat_map(around).map(File::from);
        let all =
            [Arc::clone(known)].into_iter().chain(self.analyse_each(nearby.chain(others.iter().cloned()).unique()));
        Analysis::distinct(all.filter(|analysis| analysis.manuscript.uses(path)))
    }

    /// The `users` besides the known one, for each keystroke: the search for them may be seconds old.
    pub fn other_users(&self, path: &Path, known: &Arc<Analysis>) -> Vec<Arc<Analysis>> {
        let roots = || self.users(path, known, &[]).iter().map(|user| File::at(user.manuscript.root.path())).collect();
        let roots = self.shared.users.get(path.to_owned(), roots).into_iter();
        self.analyse_each(roots.filter(|root| root.path != known.manuscript.root.path()))
    }

    fn analyse_each(&self, files: impl IntoIterator<Item = File>) -> Vec<Arc<Analysis>> {
        Analysis::distinct(files.into_iter().filter_map(|file| self.analyse(&file).ok()?.analysis))
    }

    fn analyse_afresh(&self, file: &File) -> Result<Outcome> {
        let view = View::new(self);
        let source = view.require(&file.path)?;
        let mut analysis = Analysis::of(&source, file, &view, |database| self.index(database));
        if let Some(analysis) = &mut analysis
            && let Some(Outcome { analysis: Some(earlier), .. }) = self.shared.analyses.lock().peek(file)
        {
            analysis.bibliography.succeed(&earlier.bibliography);
        }
        Ok(Outcome { analysis: analysis.map(Arc::new), dependencies: Arc::new(view.into_dependencies()) })
    }

    /// A file of entries on its own.
    pub fn library(&self, source: &Arc<Source>, syntax: Syntax) -> Bibliography {
        Bibliography::new(
            vec![self.index(&manuscript::Database::file(source, syntax))],
            &[],
            manuscript::Backend::Biber,
        )
    }

    fn index(&self, database: &manuscript::Database) -> Arc<Index> {
        let key = (database.span.path().to_owned(), database.span.range.start, database.syntax);
        let mut indexes = self.shared.indexes.lock();
        if indexes.get(&key).is_some_and(|index| !index.is_of(&database.span.source)) {
            indexes.pop(&key);
        }
        Arc::clone(indexes.get_or_insert(key, || Arc::new(Index::new(database))))
    }
}

impl From<manuscript::Root> for File {
    fn from(root: manuscript::Root) -> Self {
        Self { path: root.source.path().to_owned(), folder: real_path(&root.folder), format: Some(root.format) }
    }
}

/// The settings that apply in a folder.
pub fn config_around(folder: &Path) -> config::Config {
    config::Config::around(folder, &View::new(&Workspace::default()))
}

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod shared_cases;
