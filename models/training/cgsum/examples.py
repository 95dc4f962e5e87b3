"""The vocabulary, and training examples as tensors."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from .model import Config

PAD, UNKNOWN = 0, 1


def count_words(records: Iterable[dict[str, Any]], size: int) -> str:
    """The text of a `vocab` file: the words that the most papers use."""
    counts = Counter(word for record in records for word in sorted({*record["input"]["source"], *record["target"]}))
    return "".join(f"{word}\t{n}\n" for word, n in [("[PAD]", 0), ("[UNK]", 0), *counts.most_common(size - 4)])


def read_words(vocab: str, size: int) -> dict[str, int]:
    words = [line.split("\t")[0] for line in vocab.splitlines()][: size - 2]
    return {word: number for number, word in enumerate([*words, "[START]", "[STOP]"])}


@dataclass
class Example:
    """`source` and `target` hold extended ids."""

    source: Tensor
    target: Tensor
    neighbours: Tensor
    lengths: Tensor
    edges: Tensor

    @staticmethod
    def of(record: dict[str, Any], words: dict[str, int], config: Config) -> "Example":
        source = record["input"]["source"][: config.max_enc_steps]
        unknown = dict.fromkeys(word for word in source if word not in words)
        copyable = {word: len(words) + number for number, word in enumerate(unknown)}
        target = [*record["target"], "[STOP]"][: config.max_dec_steps]
        width, count = config.max_graph_enc_steps, config.max_neighbor_num
        rows = [[words.get(word, UNKNOWN) for word in text[:width]] for text in record["input"]["neighbours"][:count]]
        return Example(
            source=torch.tensor([words.get(word) or copyable[word] for word in source]),
            target=torch.tensor([words.get(word) or copyable.get(word, UNKNOWN) for word in target]),
            neighbours=torch.tensor([row + [PAD] * (width - len(row)) for row in rows]).long().view(-1, width),
            lengths=torch.tensor([max(len(row), 1) for row in rows]).long(),
            edges=torch.tensor(record["input"]["edges"])[: count + 1, : count + 1],
        )


def batches(examples: list[Example], size: int, seed: int) -> list[list[Example]]:
    """One epoch. The abstracts of a batch are of about one length, so that few steps are spent on padding."""
    generator = random.Random(seed)
    ordered = sorted(examples, key=lambda example: len(example.target) + generator.uniform(0, 20))
    epoch = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    generator.shuffle(epoch)
    return epoch
