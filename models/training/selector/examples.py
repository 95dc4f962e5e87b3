"""What `citance training-data selector` prints, as the network's inputs and targets."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from .model import PAIR_REPEATS, WORD_REPEATS, Features, Forecast

Integers = NDArray[np.int64]

# Keeps a short sentence from scoring high on a word or two.
DAMPING = 10


@dataclass
class Example:
    features: Features
    targets: Forecast
    # How clearly each sentence stands for one of the abstract's, and so has a place in it.
    likeness: torch.Tensor

    @staticmethod
    def of(record: dict[str, Any]) -> "Example":
        """Its words, pairs and tags are still hashes."""
        paper = {name: np.array(record["features"][name]) for name in Features._fields}
        numbers = {(a, b): number for number, (a, b) in enumerate(record["features"]["pair_words"])}
        said = [[word for word in sentence if word is not None] for sentence in record["summary"]]
        paired = [[numbers[pair] for pair in pairwise(sentence) if pair in numbers] for sentence in record["summary"]]
        sentences, token_pairs = paper["token_sentences"], paper["token_pairs"]
        token_words = paper["pair_words"][token_pairs, 1]
        word_counts, pair_counts = counts(said, len(paper["words"])), counts(paired, len(paper["pairs"]))

        def shared(tokens: Integers, gold: Integers) -> NDArray[Any]:
            """How many of each sentence's words or pairs a text with these counts has."""
            _, own, repeats = np.unique(sentences * len(gold) + tokens, return_inverse=True, return_counts=True)
            return np.bincount(sentences, np.minimum(1, gold[tokens] / repeats[own]), len(paper["parts"]))

        lengths = np.bincount(sentences, minlength=len(paper["parts"]))
        overlap = shared(token_words, word_counts.sum(0)) + 2 * shared(token_pairs, pair_counts.sum(0))
        likeness = np.array(
            [
                (shared(token_words, words) + 2 * shared(token_pairs, pairs)) / (lengths + len(sentence) + DAMPING)
                for words, pairs, sentence in zip(word_counts, pair_counts, record["summary"], strict=True)
            ]
        )
        targets = (
            word_counts.sum(0)[:, None] > np.arange(WORD_REPEATS),
            pair_counts.sum(0)[:, None] > np.arange(PAIR_REPEATS),
            (overlap / (lengths + DAMPING) / 3).astype(np.float32),
            np.linspace(0, 1, len(said), dtype=np.float32)[likeness.argmax(0)],
        )
        paper["shapes"] = paper["shapes"].astype(np.float32)
        return Example(
            Features(*map(torch.from_numpy, paper.values())),
            Forecast(*map(torch.from_numpy, targets)),
            torch.from_numpy(likeness.max(0)).float(),
        )


def counts(texts: list[list[int]], size: int) -> Integers:
    return np.array([np.bincount(np.array(text, np.int64), minlength=size) for text in texts])


class Vocabulary:
    """The hashes that the most papers have. The row of each is its rank, from 1."""

    def __init__(self, examples: list[Example], field: str, size: int) -> None:
        papers = Counter(key for example in examples for key in getattr(example.features, field).unique().tolist())
        known = papers.most_common(size - 1)
        self.rows = {key: row for row, (key, _) in enumerate(known, 1)}
        self.rarity = (len(examples) / torch.tensor([1, *(count for _, count in known)])).log() / 8

    def __len__(self) -> int:
        return len(self.rows) + 1

    def look_up(self, keys: torch.Tensor) -> torch.Tensor:
        return torch.tensor([self.rows.get(key, 0) for key in keys.flatten().tolist()]).view_as(keys)
