//! The models' files: those built into the binary, or others from `--models`.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

macro_rules! built_in {
    ($($model:literal / $file:literal),* $(,)?) => {
        &[$(($model, $file, include_bytes!(concat!("../../models/", $model, "/", $file)))),*]
    };
}

static BUILT_IN: &[(&str, &str, &[u8])] = built_in![
    "words" / "stems",
    "words" / "vectors.onnx",
    "spans" / "model.onnx",
    "support" / "model.onnx",
    "classifiers" / "lexicon.json.gz",
    "classifiers" / "cnn.onnx",
    "classifiers" / "adaboost.onnx",
    "classifiers" / "gradient-boosting.onnx",
    "selector" / "model.onnx",
    "cgsum" / "encoder.onnx",
    "cgsum" / "decoder.onnx",
    "cgsum" / "config.json",
    "cgsum" / "vocab",
];

/// A model is a folder. One that the user's directory lacks is the built-in one.
pub struct ModelFiles(Option<PathBuf>);

impl ModelFiles {
    pub const MODELS: [&str; 6] = ["words", "spans", "support", "classifiers", "selector", "cgsum"];

    pub fn new(directory: Option<PathBuf>) -> Result<Self> {
        let files = Self(directory);
        if let Some(directory) = &files.0 {
            let has_a_model = Self::MODELS.iter().any(|model| files.folder(model).is_some());
            ensure!(
                has_a_model,
                "--models {} has none of the folders {}",
                directory.display(),
                Self::MODELS.join(", ")
            );
        }
        Ok(files)
    }

    /// The folder that replaces a built-in model.
    pub fn folder(&self, model: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(model)).filter(|folder| folder.is_dir())
    }

    pub fn read(&self, model: &str, file: &str) -> Result<Cow<'static, [u8]>> {
        if let Some(path) = self.folder(model).map(|folder| folder.join(file)) {
            return Ok(std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?.into());
        }
        let found = BUILT_IN.iter().find(|found| (found.0, found.1) == (model, file));
        Ok(found.with_context(|| format!("{model}/{file} is not built in"))?.2.into())
    }
}
