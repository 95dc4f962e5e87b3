//! Analyses that are kept for as long as nothing that they were made from has changed.

use std::hash::Hash;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use anyhow::Result;
use lru::LruCache;
use parking_lot::Mutex;

use super::analysis::{Analysis, roots_of};
use super::config::Config;
use super::file::File;
use super::texts::Texts;
use super::view::{Dependencies, View};
use crate::bibliography::Index;
use crate::manuscript::{Database, Files, Root, Syntax};

const CAPACITY: NonZero<usize> = NonZero::new(64).unwrap();

#[derive(Clone)]
pub struct Outcome {
    /// `None` for a bibliography that no manuscript uses.
    pub analysis: Option<Arc<Analysis>>,
    pub dependencies: Arc<Dependencies>,
}

#[derive(Default)]
pub struct Analyses {
    /// By root, and by the settings that it was read with.
    by_root: Slots<(File, Option<PathBuf>), Arc<Analysis>>,
    /// Which of those each file belongs to.
    by_file: Slots<File, Option<Weak<Analysis>>>,
    indexes: Slots<(PathBuf, usize, Syntax), Arc<Index>>,
}

/// Each slot has a lock, since a request and the diagnostics often want one result at once. The second finds it made.
struct Slots<K, V>(Mutex<LruCache<K, Slot<V>>>);
type Slot<V> = Arc<Mutex<Option<(V, Arc<Dependencies>)>>>;

impl<K: Eq + Hash, V> Default for Slots<K, V> {
    fn default() -> Self {
        Self(LruCache::new(CAPACITY).into())
    }
}

impl<K: Eq + Hash, V> Slots<K, V> {
    fn of(&self, key: K) -> Slot<V> {
        Arc::clone(self.0.lock().get_or_insert(key, Arc::default))
    }
}

impl Analyses {
    /// The manuscript that the file belongs to. All its files get the same analysis.
    pub fn of(&self, file: &File, texts: &Texts) -> Result<Outcome> {
        let slot = self.by_file.of(file.clone());
        let mut slot = slot.lock();
        if let Some((analysis, dependencies)) = &*slot
            && let Some(analysis) = analysis.as_ref().map_or(Some(None), |kept| kept.upgrade().map(Some))
            && dependencies.hold(texts)
        {
            return Ok(Outcome { analysis, dependencies: Arc::clone(dependencies) });
        }
        let view = View::new(texts);
        let analysis = find(file, &view, |root, config| self.of_root(root, config, &view))?;
        let dependencies = Arc::new(view.into_dependencies());
        *slot = Some((analysis.as_ref().map(Arc::downgrade), Arc::clone(&dependencies)));
        Ok(Outcome { analysis, dependencies })
    }

    /// As `of`, for texts that will not be asked about again.
    pub fn once(&self, file: &File, texts: &Texts) -> Result<Option<Arc<Analysis>>> {
        let view = View::new(texts);
        find(file, &view, |root, config| Analysis::of(root, config.clone(), &view, |at| self.index(at)).into())
    }

    pub fn index(&self, database: &Database) -> Arc<Index> {
        let slot = self.indexes.of((database.span.path().to_owned(), database.span.range.start, database.syntax));
        let mut slot = slot.lock();
        // The old one goes first: two of a large bibliography would double the memory.
        slot.take_if(|(index, _)| !index.is_of(&database.span.source));
        Arc::clone(&slot.get_or_insert_with(|| (Arc::new(Index::new(database)), Arc::default())).0)
    }

    /// `asker` comes to depend on all that the analysis does.
    fn of_root(&self, root: &Root, config: &Config, asker: &View) -> Arc<Analysis> {
        let settings = config.file.as_ref().map(|file| file.path().to_owned());
        let slot = self.by_root.of((root.into(), settings.clone()));
        let mut slot = slot.lock();
        let earlier = slot.take_if(|(_, dependencies)| !dependencies.hold(asker.texts));
        let (analysis, dependencies) = slot.get_or_insert_with(|| {
            let view = View::new(asker.texts);
            // The reader is handed these, and they could have changed since they were read.
            [&root.source].into_iter().chain(&config.file).for_each(|source| view.depend_on_text(source));
            if let Some(path) = &config.root {
                view.probe(path);
            }
            let mut analysis = Analysis::of(root, config.clone(), &view, |database| self.index(database));
            if let Some((earlier, _)) = &earlier {
                analysis.bibliography.succeed(&earlier.bibliography);
            }
            (Arc::new(analysis), Arc::new(view.into_dependencies()))
        });
        // Freeing a thesis takes milliseconds, which no answer needs to wait for.
        if earlier.is_some() {
            std::thread::spawn(move || drop(earlier));
        }
        asker.depend_on(dependencies);
        Arc::clone(analysis)
    }
}

fn find(file: &File, view: &View, analyse: impl Fn(&Root, &Config) -> Arc<Analysis>) -> Result<Option<Arc<Analysis>>> {
    let (source, config) = (view.require(&file.path)?, Config::around(&file.folder, view));
    let mut analyses = roots_of(&source, file, &config, view).map(|root| analyse(&root, &config));
    Ok(analyses.find(|analysis| analysis.manuscript.uses(&file.path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manuscript::Format;
    use crate::text::Source;
    use crate::workspace::real_path;

    #[test]
    fn an_analysis_of_a_text_that_changed_meanwhile_is_not_kept() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = real_path(temporary.path());
        let (analyses, mut texts, path) = (Analyses::default(), Texts::default(), folder.join("paper.md"));
        let [before, after] = ["[@a]", "[@b]"].map(|text| Source::new(&path, text));
        let format = Format::of(&path).unwrap();
        texts.set(Arc::clone(&after));
        for (source, key) in [(before, "a"), (after, "b")] {
            let (root, view) = (Root { source, folder: folder.clone(), format }, View::new(&texts));
            let analysis = analyses.of_root(&root, &Config::around(&folder, &view), &view);
            assert_eq!(Vec::from_iter(analysis.cited_keys()), [key]);
        }
    }
}
