"""Trains word vectors whose sum over a sentence points where MiniLM's embedding of that sentence does."""

import random
import re
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from sklearn.decomposition import PCA
from torch.nn import functional

from .common import IR_VERSION, OPSET, Reals, through, training_arguments
from .corpora import Corpora
from .teacher import Teacher

SIZE = 128
STEMS = 40_000
# From each of the five sources of sentences.
SENTENCES = 18_000
HELD_OUT = 2_000
EPOCHS = 8
BATCH = 256
SEED = 13


def sources(corpora: Corpora) -> list[list[str]]:
    """Sentences of several fields. None is from a paper whose citances are tested on."""

    read = corpora.read

    def abstracts(corpus: str) -> list[str]:
        papers = read(f"{corpus}/train")
        return [text for paper in papers for text in [paper["title"], *re.split(r"(?<=\.) ", paper["abstract"])]]

    tested = {cited for claim in read("scifact/claims_dev") for cited in claim["cited_doc_ids"]}
    scifact = [paper for paper in read("scifact/corpus") if paper["doc_id"] not in tested]
    linguistics = [sentence["text"] for paper in read("clscisumm/weak-papers") for sentence in paper["sentences"][:60]]
    return [
        linguistics,
        abstracts("pmlr"),
        abstracts("biomed"),
        [work["title"] for paper in read("biomed/train") for work in paper["bibliography"] if work.get("title")],
        [text for paper in scifact for text in [paper["title"], *paper["abstract"]]],
    ]


def vocabulary(texts: list[str], teacher: Teacher, stemmer: list[str | Path]) -> dict[str, str]:
    """Each stem with its commonest word. The teacher's own words stand for the fields that the corpora lack."""
    counts = Counter(word for text in texts for word in re.findall(r"[a-z][a-z0-9]+", text.lower()))
    counts.update({word: 4 for word in sorted(teacher.tokenizer.get_vocab()) if re.fullmatch("[a-z]{3,}", word)})
    words = [word for word, count in counts.most_common() if count > 2]
    commonest: dict[str, str] = {}
    for word, stems in zip(words, through(stemmer, words), strict=True):
        if len(stems) == 1 and len(commonest) < STEMS:
            commonest.setdefault(stems[0], word)
    return commonest


def frequencies(corpora: Corpora, stemmer: list[str | Path]) -> dict[str, int]:
    """Each stem's uses in ten million, in the field that uses it most."""
    linguistics = [[sentence["text"] for sentence in p["sentences"]] for p in corpora.read("clscisumm/weak-papers")]
    others = [
        [[p["abstract"], *chain(*p["text"])] for p in corpora.read(f"{name}/train")] for name in ("pmlr", "biomed")
    ]
    most: dict[str, int] = {}
    for field in [linguistics, *others]:
        counts = Counter(stem for stems in through(stemmer, map(" ".join, field)) for stem in stems)
        total = counts.total()
        most |= {stem: max(most.get(stem, 0), round(1e7 * count / total)) for stem, count in counts.items()}
    return most


def distil(start: Reals, sentences: list[list[int]], targets: Reals) -> Reals:
    """A word's length is learned apart from its direction, so that a few sentences can set it."""
    counts = np.bincount(np.concatenate(sentences), minlength=len(start))
    lengths = torch.tensor(-np.log1p(counts / 1000), dtype=torch.float32)[:, None]
    directions, goals = functional.normalize(torch.from_numpy(start)), torch.from_numpy(targets)
    groups = [{"params": [directions.requires_grad_()], "lr": 3e-3}, {"params": [lengths.requires_grad_()], "lr": 2e-2}]
    optimiser: torch.optim.Optimizer = torch.optim.SparseAdam(groups)

    def likeness(rows: list[int]) -> torch.Tensor:
        ids = torch.tensor([word for row in rows for word in sentences[row]])
        owners = torch.repeat_interleave(torch.tensor([len(sentences[row]) for row in rows]))
        vectors = functional.normalize(functional.embedding(ids, directions, sparse=True))
        vectors = vectors * functional.embedding(ids, lengths, sparse=True).exp()
        return functional.cosine_similarity(torch.zeros(len(rows), SIZE).index_add(0, owners, vectors), goals[rows])

    rows = list(range(HELD_OUT, len(sentences)))
    for epoch in range(EPOCHS):
        random.shuffle(rows)
        for first in range(0, len(rows), BATCH):
            optimiser.zero_grad()
            torch.autograd.backward(-likeness(rows[first : first + BATCH]).mean())
            optimiser.step()
        print(f"epoch {epoch + 1}: held-out cosine {likeness(list(range(HELD_OUT))).mean():.3f}", flush=True)
    vectors: Reals = (functional.normalize(directions) * lengths.exp()).detach().numpy()
    return vectors / np.median(np.linalg.norm(vectors, axis=1))


def export(vectors: Reals, path: Path) -> None:
    """Each vector as bytes, with a scale of its own."""
    scales = np.abs(vectors).max(1, keepdims=True) / 127
    weights: dict[str, NDArray[Any]] = {
        "table": np.round(vectors / scales).astype(np.int8),
        "scales": scales.astype(np.float32),
    }
    nodes = [
        helper.make_node("Gather", ["table", "ids"], ["bytes"]),
        helper.make_node("Cast", ["bytes"], ["unscaled"], to=TensorProto.FLOAT),
        helper.make_node("Gather", ["scales", "ids"], ["scale"]),
        helper.make_node("Mul", ["unscaled", "scale"], ["vectors"]),
    ]
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, ["words"])
    output = helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["words", SIZE])
    graph = helper.make_graph(
        nodes, "words", [ids], [output], [numpy_helper.from_array(v, k) for k, v in weights.items()]
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION), path)


def main() -> None:
    args = training_arguments(__doc__)
    random.seed(SEED)
    stemmer: list[str | Path] = [args.citance, "training-data", "stems", "--texts"]
    corpora = Corpora(args.data)
    teacher, every = Teacher(), sources(corpora)
    words = vocabulary([text for source in every for text in source], teacher, stemmer)
    ids = {stem: number for number, stem in enumerate(words)}
    usable = [sorted({text for text in source if 30 <= len(text) <= 260}) for source in every]
    texts = [text for source in usable for text in random.sample(source, min(SENTENCES, len(source)))]
    random.shuffle(texts)
    known = ([ids[stem] for stem in stems if stem in ids] for stems in through(stemmer, texts))
    pairs = [(text, stems) for text, stems in zip(texts, known, strict=True) if stems]
    embedded, alone = teacher.embed([text for text, _ in pairs]), teacher.embed(list(words.values()))
    pca = PCA(SIZE, random_state=SEED).fit(embedded)
    start = (alone - alone.mean(0)) @ pca.components_.T
    vectors = distil(start, [stems for _, stems in pairs], pca.transform(embedded))
    args.out.mkdir(exist_ok=True)
    uses = frequencies(corpora, stemmer)
    (args.out / "stems").write_text("".join(f"{stem} {uses.get(stem, 0)}\n" for stem in words), encoding="utf-8")
    export(vectors, args.out / "vectors.onnx")


if __name__ == "__main__":
    main()
