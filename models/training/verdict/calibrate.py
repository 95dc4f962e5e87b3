"""On the validation part: weighs the reader against the topical support, chooses the thresholds, and exports both."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn import functional

from ..common import Reals, read_examples
from ..corpora import Record
from .examples import CONTRADICTED, SUPPORTED, UNCHECKED_PARTS, UNCLEAR
from .export import Served, export
from .model import Reader
from .train import logits

ACCURATE = ("integrity accurate", *UNCHECKED_PARTS)
# The most that may be called contradicted or weak of the accurate, and supported of all that are not.
WRONGLY_CONTRADICTED, WRONGLY_WEAK, WRONGLY_SUPPORTED = 0.015, 0.015, 0.08
PENALTY = 0.02


def fit_weighing(served: Served, examples: list[Record], signals: list[Tensor]) -> None:
    allowed = torch.tensor([[verdict in example["allowed"] for verdict in range(3)] for example in examples])
    allowed[:, UNCLEAR] |= torch.tensor([example["part"] in UNCHECKED_PARTS for example in examples])
    # Whether it is the paper meant is asked of real citances, and not of claims that were written for a corpus.
    known = torch.tensor([example["part"].startswith(("integrity", *UNCHECKED_PARTS)) for example in examples])
    is_cited = torch.tensor([[float(bool(example["is_cited"]))] for example in examples])
    start, optimiser = served.weighing.weight.detach().clone(), torch.optim.Adam(served.weighing.parameters(), 0.01)
    for _ in range(500):
        verdicts, support = served.weigh(*signals)
        loss = (
            functional.binary_cross_entropy(support[known], is_cited[known]) - (verdicts * allowed).sum(1).log().mean()
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss + PENALTY * (served.weighing.weight - start).square().sum())
        optimiser.step()


def fit_blend(served: Served, examples: list[Record], deciding: Iterable[Tensor]) -> None:
    marked = [
        (own, torch.tensor([shown["chance"] for shown in example["premise"]]), example["deciding"])
        for example, own in zip(examples, deciding, strict=True)
        if example["deciding"]
    ]
    optimiser = torch.optim.Adam([served.blend], 0.05)
    for _ in range(80):
        optimiser.zero_grad()
        losses = [-served.choose(own, ranked)[gold].sum().log() for own, ranked, gold in marked]
        torch.autograd.backward(torch.stack(losses).mean())
        optimiser.step()
    firsts = [
        [int(it.argmax()) in gold for it in (own, ranked, served.choose(own, ranked))] for own, ranked, gold in marked
    ]
    print(
        f"Of {len(marked)}, a marked sentence is first for the reader, the ranker and both:",
        np.mean(firsts, 0).round(2),
    )


def thresholds(examples: list[Record], verdicts: Reals, support: Reals) -> dict[str, float]:
    accurate = [example["part"] in ACCURATE for example in examples]
    unsupported = [SUPPORTED not in example["allowed"] for example in examples]
    chosen: dict[str, Any] = {
        "supported": max(0.5, np.quantile(verdicts[unsupported, SUPPORTED], 1 - WRONGLY_SUPPORTED)),
        "contradicted": max(0.5, np.quantile(verdicts[accurate, CONTRADICTED], 1 - WRONGLY_CONTRADICTED)),
        "weak": np.quantile(support[accurate], WRONGLY_WEAK),
    }
    return {name: round(float(value), 3) for name, value in chosen.items()}


def report(examples: list[Record], verdicts: Reals, support: Reals, limits: dict[str, float]) -> None:
    """How many of each part and true verdict are called supported, unclear and contradicted."""
    is_supported = verdicts[:, SUPPORTED] >= limits["supported"]
    given = np.select(
        [verdicts[:, CONTRADICTED] >= limits["contradicted"], is_supported], [CONTRADICTED, SUPPORTED], UNCLEAR
    )
    truths = [(example["part"], example["allowed"][0]) for example in examples]
    counts = Counter(zip(truths, given, strict=True))
    for truth in sorted({*truths}):
        print(*truth, [counts[truth, verdict] for verdict in range(3)])
    parts = np.array([part for part, _ in truths])
    right, wrong = np.isin(parts, UNCHECKED_PARTS), np.char.endswith(parts, "swapped")
    for name, scores in ("the topic", np.array([example["support"] for example in examples])), ("both", support):
        caught = np.mean(scores[wrong] < np.quantile(scores[right], 0.05))
        print(f"Swapped papers caught at 5% false alarms by {name}: {caught:.2f}")


def without_premise(example: Record) -> Record:
    return {"ids": example["ids"][:1] + example["ids"][example["sentences"][-1][1] :], "sentences": [[0, 1]]}


def report_blind(reader: Reader, examples: list[Record], work: Path) -> None:
    """A model that has learned to spot the edit, and not to read, does as well with no premise."""
    for true, false in ("scifact", "scifact"), ("integrity accurate", "reversed"):
        own = [e for e in examples if (e["part"], *e["allowed"]) in ((true, SUPPORTED), (false, CONTRADICTED))]
        for name, shown in ("with", own), ("without", [*map(without_premise, own)]):
            found = torch.stack([logits(reader, example, work)[0] for example in shown])
            area = roc_auc_score(
                [CONTRADICTED in e["allowed"] for e in own], found[:, CONTRADICTED] - found[:, SUPPORTED]
            )
            called = (found.argmax(1) != UNCLEAR).float().mean()
            print(f"{false}, false against true, {name} the premise: AUC {area:.2f}, {called:.0%} given a verdict")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    torch.set_num_threads(1)
    reader, examples = Reader(), [*read_examples([args.work / "validation.jsonl"])]
    reader.load_state_dict(torch.load(args.work / "checkpoint.pt")["average"], strict=False)
    served = Served(reader.requires_grad_(False))
    verdict_logits, cited, deciding = zip(*(logits(reader, example, args.work) for example in examples), strict=True)
    signals = [torch.stack(verdict_logits), torch.stack(cited), torch.tensor([[e["support"]] for e in examples])]
    fit_weighing(served, examples, signals)
    fit_blend(served, examples, deciding)
    verdicts, support = (chances.detach().numpy().squeeze() for chances in served.weigh(*signals))
    limits = thresholds(examples, verdicts, support)
    print(limits)
    report(examples, verdicts, support, limits)
    (args.out / "thresholds.json").write_text(json.dumps(limits) + "\n", encoding="utf-8")
    export(served, examples, args.out)
    report_blind(reader, examples, args.work)


if __name__ == "__main__":
    main()
