//! CGSum (An et al., AAAI 2021): a pointer-generator that also attends to a paper's citation neighbourhood.
//!
//! The networks are in `models/training/cgsum/`. Here they are run, one decoder step at a time.

mod beam;
mod credit;
mod decoder;
mod input;
#[cfg(test)]
mod reference;
mod tokeniser;
mod vocabulary;

use anyhow::{Context, Result};
use serde::Deserialize;

pub use decoder::Decoder;
pub use input::Input;
pub use tokeniser::Tokeniser;
pub use vocabulary::Id;
use vocabulary::Vocabulary;

use crate::inference::{Model, ModelFiles, Provider, Runtime};

/// A model's `config.json`. The names are those of the authors' checkpoints.
#[derive(Clone, Deserialize)]
pub struct Config {
    vocab_size: usize,
    /// Tokens of the source.
    pub max_enc_steps: usize,
    /// Tokens of each neighbour.
    max_graph_enc_steps: usize,
    pub max_neighbor_num: usize,
    pub n_hop: usize,
    /// Whether it was trained on the selector's shortlist in our tokens, and not on SSN's openings in SSN's.
    #[serde(default)]
    pub reads_shortlist: bool,
    #[serde(flatten)]
    pub search: beam::Settings,
}

impl Config {
    pub fn read(files: &ModelFiles) -> Result<Self> {
        serde_json::from_slice(&files.read("cgsum", "config.json")?).context("in cgsum/config.json")
    }
}

pub struct CgSum {
    pub config: Config,
    pub tokeniser: Tokeniser,
    vocabulary: Vocabulary,
    encoder: Model,
    decoder: Model,
}

impl CgSum {
    pub fn load(runtime: &Runtime, provider: Provider) -> Result<Self> {
        let config = Config::read(&runtime.files)?;
        let vocabulary = runtime.files.read("cgsum", "vocab")?;
        let vocabulary = Vocabulary::parse(&String::from_utf8_lossy(&vocabulary), config.vocab_size)?;
        Ok(Self {
            tokeniser: if config.reads_shortlist { Tokeniser::Own } else { Tokeniser::of_ssn(&vocabulary.words) },
            vocabulary,
            encoder: runtime.model_on(provider, "cgsum", "encoder.onnx")?,
            decoder: runtime.model_on(provider, "cgsum", "decoder.onnx")?,
            config,
        })
    }

    /// Reads one word and takes one step, which is when a provider shows whether it works.
    pub fn try_out(&self) -> Result<()> {
        let input = Input { source: vec![".".into()], neighbours: Vec::new(), edges: vec![vec![1.0]] };
        self.read(&input)?.first_step().map(drop)
    }
}
