"""Prints the figures of docs/evidence.md, and fails if the default models do not beat their baselines.

Each interval holds 95% of 1,000 bootstrap samples of the cited papers.
"""

import argparse
import importlib
import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

sys.path.insert(0, str(Path(__file__).parent.parent / "models"))
from training.common import through
from training.corpora import BIOMED_DRAWS, Corpora, Pair, Record, swapped

# The better of BM25's micro F1 with two answers and with three.
BM25 = {"test2016": 0.149, "test2017": 0.109}
# A first attempt's share of swapped papers caught, and the AUC of word overlap on reference-errors.
CAUGHT, OVERLAP = 0.68, 0.82
CLASSIFIERS = ("cnn", "adaboost", "gradient-boosting")


def with_interval(measure: Callable[[list[Any]], float], groups: Sequence[Sequence[Any]]) -> tuple[float, str]:
    generator = np.random.default_rng(13)
    draws = (generator.choice(len(groups), len(groups)) for _ in range(1000))
    low, high = np.quantile([measure([row for at in draw for row in groups[at]]) for draw in draws], [0.025, 0.975])
    value = measure([row for group in groups for row in group])
    return value, f"{value:.3f} ({low:.3f} to {high:.3f})"


def grouped[T](rows: list[T], key: Callable[[T], str]) -> list[list[T]]:
    return [[row for row in rows if key(row) == name] for name in dict.fromkeys(map(key, rows))]


def caught(rows: list[Record]) -> float:
    """The share of wrong papers that score below 95% of right ones."""
    right, wrong = ([row["support"] for row in rows if row["is_supported"] == label] for label in (True, False))
    return float(np.mean(wrong < np.quantile(right, 0.05)))


def auc(rows: list[Record]) -> float:
    return float(roc_auc_score([row["is_supported"] for row in rows], [row["support"] for row in rows]))


@dataclass
class Evaluation:
    citance: Path
    shared: Path

    def spans(self, name: str, papers: list[Record], citances: list[Record], model: str) -> tuple[float, str]:
        scorer = importlib.import_module("score_spans")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "papers.jsonl")
            path.write_text("".join(json.dumps(paper) + "\n" for paper in papers), encoding="utf-8")
            command: list[str | Path] = [self.citance, "eval", "spans", f"--model={model}", "--papers", path]
            predictions = through([*command, "--citances"], (citance | {"gold": None} for citance in citances))
        rows = []
        for citance, prediction in zip(citances, predictions, strict=True):
            gold = {*citance["gold"][0]["sids"]}
            counts = len(gold & {*prediction["sids"][: prediction["n"]]}), len(gold) + prediction["n"]
            rows.append((citance["topic"], *counts, bool(gold & {*prediction["sids"][:3]})))
        by_paper = grouped(rows, lambda row: row[0])
        f1, f1_text = with_interval(lambda some: 2 * sum(r[1] for r in some) / sum(r[2] for r in some), by_paper)
        hits, hits_text = with_interval(lambda some: sum(row[3] for row in some) / len(some), by_paper)
        official = scorer.score(citances, predictions)
        if not np.allclose([f1, hits], [official["micro"]["f1"], official["hit@3"]]):
            raise SystemExit(f"{name}: the counts behind the intervals differ from the shared scorer's")
        answers = np.mean([prediction["n"] for prediction in predictions])
        return f1, f"{name}, {model}: F1 {f1_text}, hit@3 {hits_text}, {answers:.1f} answers"

    def support(self, name: str, pairs: list[Pair], measure: Callable[[list[Record]], float]) -> tuple[float, str]:
        pairs = sorted(pairs, key=lambda pair: pair.paper.id)
        scored = through([self.citance, "eval", "support", "--pairs"], (pair.record() for pair in pairs))
        rows = [row | vars(pair) for row, pair in zip(scored, pairs, strict=True)]
        value, text = with_interval(measure, grouped(rows, lambda row: str(row["cited"])))
        right, wrong = ([row for row in rows if row["is_supported"] == label] for label in (True, False))
        flagged = ", ".join(
            f"{np.mean([row['flagged'] for row in part]):.1%} of {len(part)}" for part in (right, wrong)
        )
        figures = sum(row["number_mismatch"] for row in right)
        return value, (
            f"{name}: {measure.__name__} {text}; AUC {auc(rows):.3f}; right and wrong flagged: {flagged}; "
            f"number-mismatch on {figures} right"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citance", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--classifiers", action="store_true", help="score the paper's three classifiers too")
    args = parser.parse_args()
    sys.path.append(str(args.shared / "eval"))
    evaluation, corpora = Evaluation(args.citance, args.shared), Corpora(args.shared / "data")
    papers, linguistics = corpora.read("clscisumm/papers"), corpora.clscisumm("test2016", "test2017")
    linguistics += swapped(linguistics)
    # Citances of the papers that training cites are left out.
    trained_on = {pair.cited for pair in corpora.biomed("train")}
    biomed = [pair for pair in corpora.biomed("val", "test") if pair.cited not in trained_on]
    biomed += swapped(biomed, BIOMED_DRAWS)
    abstracts = [replace(pair, paper=pair.paper.without_body()) for pair in linguistics if pair.paper.abstract]

    with ThreadPoolExecutor(2) as pool:
        runs = [
            (pool.submit(evaluation.spans, test, papers, corpora.read(f"clscisumm/{test}.citances"), model), floor)
            for model in ("default", *CLASSIFIERS[: 3 * args.classifiers])
            for test, floor in (BM25 if model == "default" else dict.fromkeys(BM25, 0.0)).items()
        ]
        runs += [(pool.submit(evaluation.spans, "SciFact dev", *corpora.scifact_rationales("dev"), "default"), 0.0)]
        runs += [
            (pool.submit(evaluation.support, name, list(pairs), measure), floor)
            for name, pairs, measure, floor in [
                ("Swapped, CL-SciSumm tests", linguistics, caught, CAUGHT),
                ("Swapped, CL-SciSumm tests, abstracts alone", abstracts, caught, 0.0),
                ("Swapped, biomed", biomed, caught, 0.0),
                ("reference-errors", corpora.reference_errors(), auc, OVERLAP),
                ("SciFact dev", corpora.scifact("dev"), auc, 0.5),
                ("Citation-Integrity dev", corpora.citation_integrity("dev"), auc, 0.5),
            ]
        ]
        for run, floor in runs:
            print(run.result()[1] + ("" if run.result()[0] > floor else f"  FAILS: not above {floor}"), flush=True)
    sys.exit(any(run.result()[0] <= floor for run, floor in runs))


if __name__ == "__main__":
    main()
