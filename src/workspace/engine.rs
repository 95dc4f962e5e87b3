//! What needs the graph or a model: which paper a key means, its evidence, and drafts.

use std::collections::HashMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use lru::LruCache;
use parking_lot::Mutex;

use super::disk::Stamp;
use super::home::Home;
use super::paper_copy::PaperCopy;
use super::{Analysis, Config};
use crate::drafting::{self, Document, Draft, Drafter, Method};
use crate::evidence::{Ranker, ReferenceSpan, Text};
use crate::graph::{Graph, Paper, PaperId, Resolution, Store, Work};
use crate::inference::{Device, ModelFiles, Runtime};
use crate::ingest::ssn;
use crate::manuscript::Citance;
use crate::text::{Term, term};

const CACHED_TEXTS: NonZero<usize> = NonZero::new(64).unwrap();

/// The options that every command has.
#[derive(Default, clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Options {
    /// The graph's store [default: graph.sqlite in CITANCE_HOME, or in the platform's data folder]
    #[arg(long, global = true, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// A folder of models to use in place of the built-in ones
    #[arg(long, global = true, value_name = "DIR")]
    models: Option<PathBuf>,
    /// Where models run
    #[arg(long, global = true, value_enum, default_value_t)]
    device: Device,
    /// Never use the network
    #[arg(long, global = true)]
    offline: bool,
}

type Snapshot = (Option<Stamp>, Arc<Store>);

pub struct Engine {
    pub store: PathBuf,
    pub runtime: Arc<Runtime>,
    pub ranker: Ranker,
    pub drafter: Drafter,
    copies: PathBuf,
    /// The SSN files that settings name, each as it was when it was read.
    snapshots: Mutex<HashMap<PathBuf, Snapshot>>,
    /// By a hash of their content.
    texts: Mutex<LruCache<Term, Arc<Text>>>,
}

impl Engine {
    pub fn new(options: Options) -> Result<Self> {
        let home = Home::find()?;
        let runtime =
            Arc::new(Runtime::new(ModelFiles::new(options.models)?, options.device, &home.cache, options.offline));
        Ok(Self {
            store: options.graph.unwrap_or_else(|| home.data.join("graph.sqlite")),
            ranker: Ranker::new(Arc::clone(&runtime)),
            drafter: Drafter::new(Arc::clone(&runtime)),
            runtime,
            copies: home.cache.join("papers"),
            snapshots: Mutex::default(),
            texts: LruCache::new(CACHED_TEXTS).into(),
        })
    }

    /// The SSN files and the store, as they are now.
    pub fn graph(&self, files: &[PathBuf]) -> Result<Graph> {
        let stored = self.store.exists().then(|| Store::open(&self.store).map(Arc::new));
        Ok(Graph::new(files.iter().map(|path| self.snapshot(path)).chain(stored).try_collect()?))
    }

    /// The SSN files alone.
    pub fn graph_of(&self, files: &[PathBuf]) -> Result<Graph> {
        Ok(Graph::new(files.iter().map(|path| self.snapshot(path)).try_collect()?))
    }

    pub fn resolve(&self, graph: &Graph, analysis: &Analysis, key: &str) -> Result<Resolution> {
        let Some(entry) = analysis.entry(key) else { return Ok(Resolution::Absent) };
        if let Some(id) = pin(&analysis.config, [key, entry.key.text()]) {
            let absent = || Resolution::Doubtful(format!("citance.toml pins it to {id}, which is not in the graph"));
            return Ok(graph.paper(id)?.map_or_else(absent, |paper| Resolution::Found(paper.into())));
        }
        let family_names = entry.authors.into_iter().map(|name| name.family).collect();
        graph.resolve(&Work { identifiers: entry.identifiers, title: entry.title, family_names, year: entry.year })
    }

    /// What can be quoted from the paper.
    pub fn text(&self, paper: &Paper) -> Arc<Text> {
        let text = Text::of(paper);
        let content =
            term(text.passages.iter().flat_map(|passage| [&passage.section, &passage.text]).chain([&text.title]));
        Arc::clone(self.texts.lock().get_or_insert(content, || Arc::new(text)))
    }

    pub fn spans(&self, text: &Text, citance: &Citance) -> Result<Vec<ReferenceSpan>> {
        self.ranker.spans(text, &citance.into())
    }

    pub fn copy(&self, id: &PaperId, text: &Text) -> Result<PaperCopy> {
        PaperCopy::write(&self.copies, id, text)
    }

    pub fn draft(
        &self,
        analysis: &Analysis,
        method: Method,
        words: Option<usize>,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Draft> {
        let graph = self.graph(&analysis.config.graphs)?;
        // The neighbourhood has room for only so many, so the most cited come first.
        let keys = analysis.manuscript.citations.iter().map(|citation| &citation.key);
        let counts = keys.clone().counts();
        let resolutions = keys
            .unique()
            .sorted_by_key(|key| std::cmp::Reverse(counts[key]))
            .map(|key| self.resolve(&graph, analysis, key));
        let references = resolutions.filter_map_ok(|resolution| Some(resolution.paper()?.id.clone())).try_collect()?;
        let words = words.or(analysis.config.words).unwrap_or(drafting::DEFAULT_WORDS);
        self.drafter.draft(&Document::of(&analysis.manuscript, references), &graph, method, words, proceed)
    }

    fn snapshot(&self, path: &Path) -> Result<Arc<Store>> {
        let stamp = Stamp::of(path);
        let mut snapshots = self.snapshots.lock();
        if let Some((_, store)) = snapshots.get(path).filter(|(seen, _)| *seen == stamp) {
            return Ok(Arc::clone(store));
        }
        ensure!(stamp.is_some(), "the graph file {} was not found", path.display());
        let store = Arc::new(Store::temporary()?);
        ssn::import(path, &store, |error| tracing::warn!("{error:#}"))?;
        snapshots.insert(path.to_owned(), (stamp, Arc::clone(&store)));
        Ok(store)
    }
}

fn pin<'a>(config: &'a Config, keys: [&str; 2]) -> Option<&'a PaperId> {
    keys.iter().find_map(|&key| config.pins.get(key))
}
