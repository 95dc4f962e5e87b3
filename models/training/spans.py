"""Trains the span classifier: a softmax over the cited paper's sentences, linear in their features."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper
from scipy.optimize import minimize

from .common import Reals, read_examples, save_scorer

PENALTIES = (0.03, 0.1, 0.3, 1.0)
ANSWERS = (1, 2, 3, 4)


@dataclass
class Citance:
    topic: str
    features: Reals
    gold: list[int]


def fit(citances: list[Citance], penalty: float) -> Reals:
    """The weights of the raw features. The penalty is on those of the standardised ones."""
    features = np.concatenate([citance.features for citance in citances])
    scale = features.std(0) + 1e-6
    features = (features - features.mean(0)) / scale
    starts = np.cumsum([0, *(len(citance.features) for citance in citances[:-1])])
    owner = np.repeat(np.arange(len(citances)), [len(citance.features) for citance in citances])
    target = np.zeros(len(features))
    for start, citance in zip(starts, citances, strict=True):
        target[start + np.array(citance.gold)] = 1 / len(citance.gold)

    def loss(weights: Reals) -> tuple[float, Reals]:
        logits = features @ weights
        logits -= np.maximum.reduceat(logits, starts)[owner]
        log_p = logits - np.log(np.add.reduceat(np.exp(logits), starts))[owner]
        gradient = features.T @ (np.exp(log_p) - target) / len(citances) + 2 * penalty * weights
        return float(-target @ log_p / len(citances) + penalty * weights @ weights), gradient

    weights: Reals = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x / scale
    return weights


def cross_validate(citances: list[Citance], penalty: float) -> dict[int, float]:
    """Micro F1 for each number of answers, leaving out one cited paper at a time."""
    hits = dict.fromkeys(ANSWERS, 0)
    for topic in sorted({citance.topic for citance in citances}):
        weights = fit([citance for citance in citances if citance.topic != topic], penalty)
        for citance in (citance for citance in citances if citance.topic == topic):
            ranked = np.argsort(-citance.features @ weights)
            for n in ANSWERS:
                hits[n] += len({*ranked[:n]} & {*citance.gold})
    gold = sum(len(citance.gold) for citance in citances)
    return {n: 2 * hits[n] / (n * len(citances) + gold) for n in ANSWERS}


def export(weights: Reals, path: Path) -> None:
    nodes = [
        helper.make_node("MatMul", ["features", "weights"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["scores"], axis=0),
    ]
    inputs = [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", len(weights)])]
    save_scorer(path, nodes, inputs, {"weights": weights.astype(np.float32)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, nargs="+", required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    examples = (example for example in read_examples(args.train) if example["gold"])
    citances = [Citance(example["topic"], np.array(example["features"]), example["gold"]) for example in examples]
    scores = {penalty: cross_validate(citances, penalty) for penalty in PENALTIES}
    for penalty, by_answers in scores.items():
        print(f"penalty {penalty}:", ", ".join(f"F1 of top {n} {f1:.3f}" for n, f1 in by_answers.items()))
    export(fit(citances, max(PENALTIES, key=lambda penalty: max(scores[penalty].values()))), args.out)


if __name__ == "__main__":
    main()
