//! The model that reads: does this premise say what this claim says, or the opposite, or neither?

use std::iter::zip;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};
use tokenizers::Tokenizer;

use super::question::Question;
use crate::inference::{Model, Origin, Provider, Row, Runtime, Tensor};
use crate::jobs::Transient;

const MODEL: &str = "verdict";
const PRETRAINED: &str = "deberta";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Supported,
    Contradicted,
    /// Read, and neither.
    Unclear,
    /// There is no text, no claim or no model to read with.
    #[default]
    Unchecked,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    pub verdict: Verdict,
    /// The chance that this is the paper meant, by the topic and the reading together.
    pub support: f32,
    pub is_weak: bool,
    /// The premise's passages, each with its chance of being what decides, the likeliest first.
    pub deciding: Vec<(usize, f32)>,
}

/// Chosen by training, on its validation part.
#[derive(Deserialize)]
struct Thresholds {
    supported: f32,
    contradicted: f32,
    weak: f32,
}

/// Loads each of its parts when that is first needed.
pub struct Reader {
    runtime: Arc<Runtime>,
    pretrained: OnceCell<PathBuf>,
    tokenizer: Transient<Tokenizer>,
    thresholds: OnceCell<Thresholds>,
    on_cpu: Transient<Model>,
    on_cuda: Transient<Model>,
}

impl Reader {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        let (pretrained, tokenizer, thresholds, on_cpu, on_cuda) = Default::default();
        Self { runtime, pretrained, tokenizer, thresholds, on_cpu, on_cuda }
    }

    pub fn is_here(&self) -> bool {
        !matches!(self.runtime.origin(Row::named(PRETRAINED)), Origin::NotFetched)
    }

    pub fn load(&self) -> Result<()> {
        self.tokenizer()?;
        self.thresholds()?;
        self.runtime.load()?.choice.run(|provider| self.model(provider).map(drop))
    }

    pub fn unload(&self, idle: Duration) -> bool {
        self.tokenizer.unload(idle) | self.on_cpu.unload(idle) | self.on_cuda.unload(idle)
    }

    /// Each question is a run of its own, so that no answer depends on another.
    pub fn answer(&self, question: &Question) -> Result<Answer> {
        let (ids, topical) = (Tensor::vector(question.ids.iter().copied()), Tensor::vector([question.support]));
        let sentences = Tensor::matrix(question.premise.iter().map(|shown| shown.tokens));
        let ranked = Tensor::vector(question.premise.iter().map(|shown| shown.chance));
        let inputs = [
            ("ids", (&ids).into()),
            ("sentences", (&sentences).into()),
            ("topical", (&topical).into()),
            ("ranked", (&ranked).into()),
        ];
        let run = |provider| self.model(provider)?.run(&inputs, ["verdicts", "support", "deciding"]);
        let [verdicts, support, deciding] = self.runtime.load()?.choice.run(run)?;
        let (&[supported, _, contradicted], &[support]) = (&verdicts.values[..], &support.values[..]) else {
            return Err(anyhow!("the model {MODEL} must give three chances of a verdict and one of support"));
        };
        let thresholds = self.thresholds()?;
        let verdict = if contradicted >= thresholds.contradicted && question.claim.is_attributed {
            Verdict::Contradicted
        } else if supported >= thresholds.supported && supported > contradicted {
            Verdict::Supported
        } else {
            Verdict::Unclear
        };
        let passages = question.premise.iter().map(|shown| shown.passage);
        let deciding = zip(passages, deciding.values).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect();
        Ok(Answer { verdict, support, is_weak: verdict == Verdict::Unclear && support < thresholds.weak, deciding })
    }

    pub fn tokenizer(&self) -> Result<Arc<Tokenizer>> {
        self.tokenizer.get(|| {
            let path = self.pretrained()?.join("tokenizer.json");
            Tokenizer::from_file(&path).map_err(|error| anyhow!("cannot load {}: {error}", path.display()))
        })
    }

    fn thresholds(&self) -> Result<&Thresholds> {
        self.thresholds.get_or_try_init(|| {
            let file = self.runtime.files.read(MODEL, "thresholds.json")?;
            serde_json::from_slice(&file).with_context(|| format!("cannot read {MODEL}/thresholds.json"))
        })
    }

    /// The CPU's graph multiplies in integers, and CUDA's in half precision.
    fn model(&self, provider: Provider) -> Result<Arc<Model>> {
        let (model, file) = match provider {
            Provider::Cpu => (&self.on_cpu, "cpu.onnx"),
            Provider::Cuda => (&self.on_cuda, "cuda.onnx"),
        };
        model.get(|| self.runtime.model_over(self.pretrained()?, provider, MODEL, file))
    }

    fn pretrained(&self) -> Result<&PathBuf> {
        self.pretrained.get_or_try_init(|| self.runtime.pretrained(PRETRAINED))
    }
}
