//! What needs the graph or a model: evidence and drafts.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::home::Home;
use super::paper_copy::PaperCopy;
use super::remembered::Remembered;
use super::snapshots::Snapshots;
use super::{Analysis, Cited};
use crate::drafting::{self, Document, Draft, Drafter, Recipe};
use crate::evidence::{Judge, Text};
use crate::graph::{Graph, Paper, PaperId, Store};
use crate::inference::{Device, ModelFiles, Runtime};
use crate::ingest::Cache;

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

pub struct Engine {
    pub store: PathBuf,
    pub runtime: Arc<Runtime>,
    pub judge: Judge,
    pub drafter: Drafter,
    pub(super) is_offline: bool,
    /// The text of each PDF that has been read.
    pub(super) pdfs: Cache,
    /// What the services have answered.
    pub(super) replies: Cache,
    copies: PathBuf,
    snapshots: Snapshots,
    pub(super) remembered: Remembered,
}

impl Engine {
    pub fn new(options: Options) -> Result<Self> {
        let home = Home::find()?;
        let runtime =
            Arc::new(Runtime::new(ModelFiles::new(options.models)?, options.device, &home.cache, options.offline));
        Ok(Self {
            store: options.graph.unwrap_or_else(|| home.data.join("graph.sqlite")),
            judge: Judge::new(Arc::clone(&runtime)),
            drafter: Drafter::new(Arc::clone(&runtime)),
            runtime,
            is_offline: options.offline,
            pdfs: Cache(home.cache.join("pdfs")),
            replies: Cache(home.cache.join("replies")),
            copies: home.cache.join("papers"),
            snapshots: Snapshots::new(home.cache.join("graphs")),
            remembered: Remembered::default(),
        })
    }

    /// The SSN files and the store, as they are now.
    pub fn graph(&self, files: &[PathBuf]) -> Result<Graph> {
        let graph = self.graph_of(files)?;
        let has_store = self.store.metadata().is_ok_and(|file| file.len() > 0);
        Ok(if has_store { graph.with(Arc::new(Store::open_to_read(&self.store)?)) } else { graph })
    }

    /// The SSN files alone.
    pub fn graph_of(&self, files: &[PathBuf]) -> Result<Graph> {
        Ok(Graph::new(files.iter().map(|path| self.snapshots.open(path)).try_collect()?))
    }

    pub fn copy(&self, id: &PaperId, text: &Text) -> Result<PaperCopy> {
        PaperCopy::write(&self.copies, id, text)
    }

    pub fn draft(
        &self,
        analysis: &Analysis,
        recipe: Recipe,
        words: Option<usize>,
        proceed: &dyn Fn() -> Result<()>,
    ) -> Result<Draft> {
        let graph = self.graph(&analysis.config.graphs)?;
        // The neighbourhood has room for only so many, so the most cited come first. An entry's abstract serves too.
        let (mut references, own) = (Vec::new(), Store::temporary()?);
        for cited in self.all_cited(&graph, analysis) {
            let (_, Cited { resolution, paper, .. }) = cited?;
            if resolution.paper().is_some() || !paper.summary.is_empty() {
                own.add([Paper { id: paper.id.clone(), summary: paper.summary, ..Paper::default() }
                    .record()
                    .try_into()?])?;
                references.push(paper.id);
            }
            proceed()?;
        }
        let graph = graph.with(Arc::new(own));
        let words = words.or(analysis.config.checks.words).unwrap_or(drafting::DEFAULT_WORDS);
        self.drafter.draft(&Document::of(&analysis.manuscript, references), &graph, recipe, words, proceed)
    }
}
