"""Trains the selector, and exports it as one ONNX file that holds its vocabularies too."""

import argparse
import itertools
import random
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import helper
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from ..common import OPSET, read_examples
from .examples import Example, Vocabulary
from .model import Features, Forecast, Selector

ROWS = {"words": 12000, "pairs": 30000, "tags": 1000}
EPOCHS = 3
# So many networks are trained, and their forecasts averaged.
MEMBERS = 3
BATCH = 4
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.02
# Most rows of a table are seldom seen, and would learn their papers by heart.
TABLE_DECAY = 0.5
# Of the losses for words, pairs, scores and places.
WEIGHTS = torch.tensor([1.0, 1.0, 5.0, 10.0])
SEED = 13


def losses(model: Selector, example: Example) -> Tensor:
    weights = (None, None, None, example.likeness**2)
    parts = zip(model(*example.features), example.targets, weights, strict=True)
    return torch.stack([cross_entropy(logits, gold.float(), weight, reduction="sum") for logits, gold, weight in parts])


def train(model: Selector, examples: list[Example], validation: list[Example], epochs: int) -> None:
    tables = [getattr(model, field).weight for field in ROWS]
    others = [weights for name, weights in model.named_parameters() if name.split(".")[0] not in ROWS]
    groups = [{"params": tables, "weight_decay": TABLE_DECAY}, {"params": others, "weight_decay": WEIGHT_DECAY}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    starts = range(0, len(examples), BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, epochs * len(starts), pct_start=0.05)
    for epoch in range(epochs):
        random.shuffle(examples)
        model.train()
        for start in starts:
            optimiser.zero_grad()
            for example in examples[start : start + BATCH]:
                torch.autograd.backward(losses(model, example) @ WEIGHTS)
            optimiser.step()
            schedule.step()
        model.eval()
        with torch.no_grad():
            means = torch.stack([losses(model, example) for example in validation]).mean(0)
        print(
            f"epoch {epoch + 1}:", *(f"{n} {v:.2f}" for n, v in zip(Forecast._fields, means, strict=True)), flush=True
        )


class Probabilities(nn.Module):
    def __init__(self, models: list[Selector]) -> None:
        super().__init__()
        self.models = nn.ModuleList(models)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        forecasts = zip(*(model(*inputs) for model in self.models), strict=True)
        return tuple(torch.stack(logits).sigmoid().mean(0) for logits in forecasts)


def export(models: list[Selector], vocabularies: dict[str, Vocabulary], example: Example, path: Path) -> None:
    for model, field in itertools.product(models, vocabularies):
        getattr(model, field).half()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Probabilities(models).eval(),
            tuple(example.features),
            path,
            input_names=Features._fields,
            output_names=Forecast._fields,
            dynamic_axes={name: {0: f"{name}_rows"} for name in Features._fields},
            opset_version=OPSET,
            dynamo=False,
        )
    # The inputs are hashes, so a node that finds their rows goes in front of each table.
    exported = onnx.load(path)
    for field, vocabulary in vocabularies.items():
        for node in exported.graph.node:
            node.input[:] = [f"{field}_known" if name == field else name for name in node.input]
        table: dict[str, Any] = {"keys_int64s": [*vocabulary.rows], "values_int64s": [*vocabulary.rows.values()]}
        look_up = helper.make_node(
            "LabelEncoder", [field], [f"{field}_known"], domain="ai.onnx.ml", default_int64=0, **table
        )
        exported.graph.node.insert(0, look_up)
    exported.opset_import.append(helper.make_opsetid("ai.onnx.ml", 2))
    onnx.checker.check_model(exported, full_check=True)
    onnx.save(exported, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, nargs="+", required=True)
    parser.add_argument("--validation", type=Path, nargs="+", required=True)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    random.seed(SEED)
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    torch.set_num_threads(1)
    examples, validation = (list(map(Example.of, read_examples(files))) for files in (args.train, args.validation))
    vocabularies = {field: Vocabulary(examples, field, size) for field, size in ROWS.items()}
    for example in examples + validation:
        rows = {field: known.look_up(getattr(example.features, field)) for field, known in vocabularies.items()}
        example.features = example.features._replace(**rows)
    sizes = len(vocabularies["pairs"]), len(vocabularies["tags"])
    models = [Selector(vocabularies["words"].rarity, *sizes) for _ in range(MEMBERS)]
    for model in models:
        train(model, examples, validation, args.epochs)
    export(models, vocabularies, examples[0], args.out)


if __name__ == "__main__":
    main()
