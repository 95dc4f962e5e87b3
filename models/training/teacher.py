"""MiniLM, the pretrained encoder that our word vectors start from. Only training uses it."""

import os
from collections.abc import Sequence

import numpy as np
from huggingface_hub import hf_hub_download
from sklearn.decomposition import PCA
from tokenizers import Tokenizer

from .common import Reals

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
BATCH = 64


class Teacher:
    def __init__(self) -> None:
        self.tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json", revision=REVISION))
        self.tokenizer.enable_padding()
        self.session = onnxruntime.InferenceSession(
            hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx", revision=REVISION)
        )

    def embed(self, texts: Sequence[str]) -> Reals:
        """A unit vector for each text."""
        order = np.argsort([len(text) for text in texts], kind="stable")
        vectors = np.zeros((len(texts), 384), np.float32)
        for start in range(0, len(texts), BATCH):
            rows = order[start : start + BATCH]
            encoded = self.tokenizer.encode_batch([texts[row] for row in rows])
            ids, mask = np.array([e.ids for e in encoded]), np.array([e.attention_mask for e in encoded])
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            vectors[rows] = (self.session.run(None, inputs)[0] * mask[:, :, None]).sum(1)
        unit: Reals = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def word_vectors(self, words: Sequence[str], size: int) -> Reals:
        """The principal components of each word's embedding, with a standard deviation of 1 over all of them."""
        components: Reals = PCA(size, random_state=0).fit_transform(self.embed(words))
        return components / components.std()
