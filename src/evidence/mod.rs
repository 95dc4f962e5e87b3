//! From a citance to the sentences of the cited paper that stand behind it.

mod features;
mod passages;

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use once_cell::sync::OnceCell;
use serde::Serialize;

pub use features::{Prepared, Query};
pub use passages::{Basis, Passage, Text};

use crate::inference::{Model, Runtime, Tensor};

/// How many reference spans a citance gets. Three score best in cross-validation.
pub const SPANS: usize = 3;

#[derive(Clone, Serialize)]
pub struct ReferenceSpan {
    /// Word for word as the paper has it.
    pub text: String,
    pub section: String,
    pub page: Option<u32>,
    /// The model's estimate that this is the one sentence meant, among all of the paper's.
    pub score: f32,
    /// Its number among the text's passages.
    #[serde(skip)]
    pub passage: usize,
}

impl ReferenceSpan {
    /// "§4 Training, p. 3"
    pub fn place(&self) -> String {
        let section = match self.section.trim() {
            "" => "Body".into(),
            numbered if numbered.starts_with(|c: char| c.is_ascii_digit()) => format!("§{numbered}"),
            named => named.into(),
        };
        self.page.map_or_else(|| section.clone(), |page| format!("{section}, p. {page}"))
    }
}

/// Holds the model, from its first use on.
pub struct Ranker {
    runtime: Arc<Runtime>,
    model: OnceCell<Model>,
}

impl Ranker {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self { runtime, model: OnceCell::new() }
    }

    pub fn load(&self) -> Result<&Model> {
        self.model.get_or_try_init(|| self.runtime.model("spans", "model.onnx"))
    }

    /// The number of each passage with its score, best first.
    pub fn rank(&self, prepared: &Prepared, query: &Query) -> Result<Vec<(usize, f32)>> {
        let features = prepared.features(query);
        if features.is_empty() {
            return Ok(Vec::new());
        }
        let [scores] = self.load()?.run(&[("features", (&Tensor::matrix(&features)).into())], ["scores"])?;
        Ok(scores.values.into_iter().enumerate().sorted_by(|a, b| b.1.total_cmp(&a.1)).collect())
    }

    /// The passages to quote. One that shares no word with the citance is not evidence for it.
    pub fn spans(&self, text: &Text, query: &Query) -> Result<Vec<ReferenceSpan>> {
        let ranked = self.rank(text.prepared(), query)?.into_iter();
        let related = ranked.filter(|&(at, _)| text.prepared().shares_a_word(at, query));
        let spans = related.unique_by(|&(at, _)| &text.passages[at].text).take(SPANS).map(|(passage, score)| {
            let Passage { text, section, page } = text.passages[passage].clone();
            ReferenceSpan { text, section, page, score, passage }
        });
        Ok(spans.collect())
    }
}
