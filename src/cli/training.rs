//! `citance training-data`: the inputs of the scripts in `models/training`. Its output may change with the models.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::Status;
use super::eval::{Skipped, SpanCorpus};
use super::output::print_json;
use crate::drafting::training::selector_example;
use crate::workspace::Engine;

#[derive(clap::Subcommand)]
pub enum Command {
    Spans(SpanCorpus),
    Selector {
        #[arg(long)]
        papers: PathBuf,
    },
    Cgsum {
        #[arg(long)]
        papers: PathBuf,
        #[arg(long = "graph-file")]
        graph_files: Vec<PathBuf>,
        #[arg(long, default_value_t = 400)]
        source_tokens: usize,
    },
}

pub fn run(command: Command, engine: &Engine) -> Result<Status> {
    let skipped = Skipped::default();
    match command {
        Command::Spans(corpus) => {
            return corpus.visit(|citance, sids, prepared, query| {
                let answers = citance
                    .gold
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|answer| answer["sids"].as_array())
                    .flatten();
                let gold = answers.filter_map(|gold| sids.iter().position(|&sid| *gold == sid)).unique().collect_vec();
                print_json(&json!({"topic": citance.topic, "features": prepared.features(query), "gold": gold}))
            });
        }
        Command::Selector { papers } => {
            skipped.read(&papers)?.try_for_each(|paper| print_json(&selector_example(&paper)))?;
        }
        Command::Cgsum { papers, graph_files, source_tokens } => {
            // Not the user's own store: it could hold the test papers.
            let graph = engine.graph_of(&graph_files)?;
            skipped
                .read(&papers)?
                .try_for_each(|paper| print_json(&engine.drafter.cgsum_example(&paper, &graph, source_tokens)?))?;
        }
    }
    Ok(skipped.status())
}
