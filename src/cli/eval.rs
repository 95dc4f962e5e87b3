//! `citance eval`: predictions for a corpus, made by the code that serves authors.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Status;
use super::output::print_json;
use crate::drafting::{Document, Method};
use crate::evidence::{Passage, Prepared, Query, SPANS};
use crate::graph::Paper;
use crate::ingest::json_lines;
use crate::workspace::Engine;

const RANKED: usize = 10;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Rank the cited paper's sentences for each citance of a CL-SciSumm file
    Spans {
        #[command(flatten)]
        corpus: SpanCorpus,
        #[arg(long, value_parser = ["default"], default_value = "default")]
        model: String,
    },
    /// Draft an abstract for each record of an SSN file
    Abstracts {
        #[arg(long, value_name = "FILE")]
        papers: PathBuf,
        /// An SSN file of papers that those cite
        #[arg(long = "graph-file", value_name = "FILE")]
        graph_files: Vec<PathBuf>,
        #[arg(long, value_name = "N", value_parser = super::draft::words)]
        words: usize,
        #[arg(long, value_enum, default_value_t)]
        model: Method,
    },
}

#[derive(clap::Args)]
pub struct SpanCorpus {
    #[arg(long, value_name = "FILE")]
    papers: PathBuf,
    #[arg(long, value_name = "FILE")]
    citances: PathBuf,
}

#[derive(Deserialize)]
struct ReferencePaper {
    id: String,
    title: Option<String>,
    sentences: Vec<NumberedPassage>,
}

#[derive(Deserialize)]
struct NumberedPassage {
    sid: i64,
    section: Option<String>,
    text: String,
}

#[derive(Deserialize)]
pub struct PublishedCitance {
    pub topic: String,
    citance: Value,
    text: String,
    marker: Option<String>,
    previous: Option<String>,
    next: Option<String>,
    /// Only training looks at it.
    #[serde(default)]
    pub gold: Value,
}

/// Reports each input that cannot be used, and remembers that there was one.
#[derive(Default)]
pub struct Skipped(AtomicBool);

impl Skipped {
    pub fn unless<T>(&self, result: Result<T>) -> Option<T> {
        self.0.fetch_or(result.is_err(), Ordering::Relaxed);
        result.inspect_err(|error| tracing::warn!("{error:#}")).ok()
    }

    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<impl Iterator<Item = T>> {
        Ok(json_lines::read(path)?.filter_map(|line| self.unless(line)))
    }

    pub fn status(&self) -> Status {
        Status::faults_if(self.0.load(Ordering::Relaxed))
    }
}

impl SpanCorpus {
    /// Visits each citance with the sentence ids of the paper that it cites, that paper prepared, and the query.
    pub fn visit(
        &self,
        mut visit: impl FnMut(&PublishedCitance, &[i64], &Prepared, &Query) -> Result<()>,
    ) -> Result<Status> {
        let skipped = Skipped::default();
        let papers: HashMap<_, _> =
            skipped.read(&self.papers)?.map(|paper: ReferencePaper| (paper.id.clone(), paper)).collect();
        for (topic, citances) in
            &skipped.read(&self.citances)?.chunk_by(|citance: &PublishedCitance| citance.topic.clone())
        {
            let Some(paper) = skipped
                .unless(papers.get(&topic).with_context(|| format!("{} has no paper {topic}", self.papers.display())))
            else {
                continue;
            };
            let passage = |sentence: &NumberedPassage| Passage {
                section: sentence.section.clone().unwrap_or_default(),
                text: sentence.text.clone(),
                page: None,
            };
            let prepared = Prepared::new(
                paper.title.as_deref().unwrap_or_default(),
                &paper.sentences.iter().map(passage).collect_vec(),
            );
            let sids = paper.sentences.iter().map(|sentence| sentence.sid).collect_vec();
            for citance in citances {
                let context = [&citance.previous, &citance.next].into_iter().flatten().join(" ");
                visit(
                    &citance,
                    &sids,
                    &prepared,
                    &Query::published(&citance.text, citance.marker.as_deref(), &context),
                )?;
            }
        }
        Ok(skipped.status())
    }
}

pub fn run(command: Command, engine: &Engine) -> Result<Status> {
    match command {
        Command::Spans { corpus, .. } => corpus.visit(|citance, sids, prepared, query| {
            // The corpus gives sentences that it has no id for negative ones, which cannot be answered with.
            let ranked = engine.ranker.rank(prepared, query)?.into_iter().map(|(at, _)| sids[at]).filter(|&sid| sid >= 0).take(RANKED).collect_vec();
            print_json(&json!({"topic": citance.topic, "citance": citance.citance, "n": SPANS.min(ranked.len()), "sids": ranked}))
        }),
        Command::Abstracts { papers, graph_files, words, model } => {
            let (graph, skipped) = (engine.graph(&graph_files)?, Skipped::default());
            engine.drafter.load()?;
            for paper in skipped.read::<Paper>(&papers)? {
                let draft = engine.drafter.draft(&Document::from(&paper), &graph, model, words, &|| Ok(()));
                let summary = skipped.unless(draft.with_context(|| paper.id.to_string())).map(|draft| draft.text());
                print_json(&json!({"paper_id": paper.id, "summary": summary.unwrap_or_default()}))?;
            }
            Ok(skipped.status())
        }
    }
}
