//! Every model that the program knows. Adding one is adding a row.

pub struct Row {
    /// Also the name of its folder, in `models/` and in the user's `--models`.
    pub name: &'static str,
    pub purpose: &'static str,
    pub source: Source,
}

pub enum Source {
    /// Our own: each file's name and content.
    BuiltIn(&'static [(&'static str, &'static [u8])]),
    /// Someone else's pretrained weights.
    Hub(Pinned),
}

pub struct Pinned {
    pub repository: &'static str,
    pub revision: &'static str,
    pub files: &'static [PinnedFile],
}

pub struct PinnedFile {
    pub name: &'static str,
    pub size: u64,
    pub sha256: &'static str,
}

macro_rules! built_in {
    ($name:literal, $purpose:literal, [$($file:literal),*]) => {
        Row {
            name: $name,
            purpose: $purpose,
            source: Source::BuiltIn(&[$(($file, include_bytes!(concat!("../../models/", $name, "/", $file)))),*]),
        }
    };
}

pub static MODELS: &[Row] = &[
    built_in!("words", "word vectors", ["stems", "vectors.onnx"]),
    built_in!("spans", "ranks the sentences to quote", ["model.onnx"]),
    built_in!("support", "tells the paper meant from another", ["model.onnx"]),
    built_in!("verdict", "gives verdicts, on top of deberta", ["cpu.onnx", "cuda.onnx", "thresholds.json"]),
    Row {
        name: "deberta",
        purpose: "pretrained weights that verdicts need",
        source: Source::Hub(Pinned {
            repository: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
            revision: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
            files: &[
                PinnedFile {
                    name: "tokenizer.json",
                    size: 8_656_646,
                    sha256: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
                },
                PinnedFile {
                    name: "model.safetensors",
                    size: 368_877_646,
                    sha256: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
                },
            ],
        }),
    },
    built_in!(
        "classifiers",
        "Jha et al.'s span classifiers",
        ["lexicon.json.gz", "cnn.onnx", "adaboost.onnx", "gradient-boosting.onnx"]
    ),
    built_in!("selector", "picks sentences for a draft", ["model.onnx"]),
    built_in!("cgsum", "drafts with the neighbourhood", ["encoder.onnx", "decoder.onnx", "config.json", "vocab"]),
];

impl Row {
    pub fn named(name: &str) -> &'static Self {
        MODELS.iter().find(|row| row.name == name).expect("a model of the manifest")
    }

    pub fn built_in_files(&self) -> &'static [(&'static str, &'static [u8])] {
        if let Source::BuiltIn(files) = self.source { files } else { &[] }
    }

    pub fn pinned(&self) -> Option<&Pinned> {
        if let Source::Hub(pinned) = &self.source { Some(pinned) } else { None }
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        match &self.source {
            Source::BuiltIn(files) => files.iter().map(|(_, content)| content.len() as u64).sum(),
            Source::Hub(pinned) => pinned.files.iter().map(|file| file.size).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_models_stay_under_30_mb() {
        assert!(MODELS.iter().filter(|row| row.pinned().is_none()).map(Row::size).sum::<u64>() < 30_000_000);
    }
}
