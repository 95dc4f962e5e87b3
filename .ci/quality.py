"""Scores the built-in models on the test sets with the shared scorers, and fails if one does not beat its baseline."""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The better of BM25's micro F1 with two answers and with three.
BM25 = {"test2016": 0.149, "test2017": 0.109}
# The words asked for, and ROUGE-1, ROUGE-2 and ROUGE-Lsum of the paper's opening.
LEAD = {"acl-graph": (110, 34.8, 9.2, 31.0), "pmlr": (165, 35.9, 9.1, 32.4), "biomed": (205, 34.5, 8.6, 31.4)}


@dataclass
class Evaluation:
    citance: Path
    shared: Path
    model: str

    def score(self, arguments: list[str | Path], scorer: list[str], gold: Path) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            predictions = Path(folder, "predictions.jsonl")
            command: list[str | Path] = [self.citance, "--graph", Path(folder, "empty"), "eval", *arguments]
            predictions.write_bytes(subprocess.check_output(command))
            script: list[str | Path] = [sys.executable, "-B", self.shared / "eval" / scorer[0], *scorer[1:]]
            scores: dict[str, Any] = json.loads(subprocess.check_output([*script, gold, predictions]))
        return scores

    def spans(self, test: str) -> bool:
        data = self.shared / "data" / "clscisumm"
        gold = data / f"{test}.citances.jsonl.gz"
        arguments: list[str | Path] = ["spans", "--papers", data / "papers.jsonl.gz", "--citances", gold]
        scores = self.score(arguments, ["score_spans.py", "--json"], gold)
        f1: float = scores["micro"]["f1"]
        print(f"{test}: F1 {f1:.3f}, hit@3 {scores['hit@3']:.3f} (BM25: F1 {BM25[test]})", flush=True)
        return f1 > BM25[test]

    def abstracts(self, corpus: str) -> bool:
        data = self.shared / "data" / corpus
        words, *lead = LEAD[corpus]
        graphs = (path for path in sorted(data.glob("*.jsonl.gz")) if not path.name.startswith("citances"))
        arguments: list[str | Path] = ["abstracts", "--papers", data / "test.jsonl.gz", f"--words={words}"]
        arguments += [f"--model={self.model}", *(f"--graph-file={path}" for path in graphs)]
        scores = self.score(arguments, ["score_rouge.py"], data / "test.jsonl.gz")
        rouge = [scores[name] for name in ("rouge1", "rouge2", "rougeLsum")]
        print(f"{corpus}: ROUGE {rouge} at {scores['words']} words (Lead: {lead})", flush=True)
        return all(ours > theirs for ours, theirs in zip(rouge, lead, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citance", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--model", default="default", help="the abstract model")
    evaluation = Evaluation(**vars(parser.parse_args()))
    with ThreadPoolExecutor(2) as pool:
        results = [*pool.map(evaluation.spans, BM25), *pool.map(evaluation.abstracts, reversed(LEAD))]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
