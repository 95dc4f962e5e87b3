"""Trains the support model: a small network that tells the paper that a sentence cites from another of its field."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from .common import Reals, save_scorer, through, training_arguments
from .corpora import BIOMED_DRAWS, Corpora, Pair, swapped

FOLDS = 5
HIDDEN = 16
PENALTY = 1.0
WEIGHT_OF_OTHERS = 0.3
FALSE_ALARMS = 0.05


@dataclass
class Part:
    features: Reals
    labels: Reals
    folds: Reals


def parts(corpora: Corpora) -> dict[str, list[Pair]]:
    """Right and wrong papers, each as whole as an author may have it."""
    annotated, weak = corpora.clscisumm("train2016", "dev2016"), corpora.weak(papers=400, each=4)
    linguistics = [*annotated, *swapped(annotated), *weak, *swapped(weak)]
    true = corpora.biomed("train")
    biomed = [*true, *swapped(true, BIOMED_DRAWS)]
    return {
        "linguistics": linguistics,
        "linguistics, abstracts": [replace(p, paper=p.paper.without_body()) for p in linguistics if p.paper.abstract],
        "biomed": biomed[::2],
        "biomed, abstracts": [replace(pair, paper=pair.paper.without_body()) for pair in biomed],
        "titles": [replace(p, paper=p.paper.title_alone()) for p in (linguistics + biomed)[::4] if p.paper.title],
        "scifact": list(corpora.scifact("train")),
        "citation-integrity": list(corpora.citation_integrity("train")),
    }


def examples(citance: Path, pairs: list[Pair]) -> Part:
    pairs = sorted(pairs, key=lambda pair: pair.paper.id)
    features = through([citance, "training-data", "support", "--pairs"], (pair.record() for pair in pairs))
    folds = [zlib.crc32(pair.cited.encode()) % FOLDS for pair in pairs]
    return Part(np.array(features), np.array([pair.is_supported for pair in pairs]), np.array(folds))


def fit(features: Reals, labels: Reals, weights: Reals) -> Pipeline:
    network = MLPClassifier([HIDDEN], alpha=PENALTY, learning_rate_init=3e-3, max_iter=300, random_state=13)
    return make_pipeline(StandardScaler(), network).fit(features, labels, mlpclassifier__sample_weight=weights)


def train(data: dict[str, Part]) -> Pipeline:
    """Prints how it does on each part, in cross-validation grouped by cited paper."""
    whole = Part(*(np.concatenate([getattr(part, name) for part in data.values()]) for name in Part.__annotations__))
    names = np.concatenate([[name] * len(part.labels) for name, part in data.items()])
    # Within each part, the right and the wrong papers weigh the same.
    weights = np.concatenate([0.5 / np.where(p.labels, p.labels.mean(), 1 - p.labels.mean()) for p in data.values()])
    # The other parts' claims and passages were chosen to match, and a title alone is never judged.
    is_natural = np.array([name.startswith(("linguistics", "biomed")) for name in names])
    weights *= np.where(is_natural, 1, WEIGHT_OF_OTHERS)
    scores = np.zeros(len(names))
    for held_out in (whole.folds == fold for fold in range(FOLDS)):
        model = fit(whole.features[~held_out], whole.labels[~held_out], weights[~held_out])
        scores[held_out] = model.predict_proba(whole.features[held_out])[:, 1]
    weak = np.quantile(scores[(whole.labels == 1) & is_natural], FALSE_ALARMS)
    print(f"{FALSE_ALARMS:.0%} of true citations score under {weak:.3f}")
    for name, part in data.items():
        own = scores[names == name]
        right, wrong = ((own[part.labels == label] < weak).mean() for label in (1, 0))
        print(f"{name}: AUC {roc_auc_score(part.labels, own):.3f}; flagged: {right:.1%} of right, {wrong:.1%} of wrong")
    return fit(whole.features, whole.labels, weights)


def export(model: Pipeline, path: Path) -> None:
    scaler, network = model
    first = network.coefs_[0] / scaler.scale_[:, None]
    weights = {
        "first": first,
        "first_bias": network.intercepts_[0] - scaler.mean_ @ first,
        "second": network.coefs_[1][:, 0],
        "second_bias": network.intercepts_[1],
    }
    nodes = [
        helper.make_node("Gemm", ["features", "first", "first_bias"], ["summed"]),
        helper.make_node("Relu", ["summed"], ["hidden"]),
        helper.make_node("MatMul", ["hidden", "second"], ["output"]),
        helper.make_node("Add", ["output", "second_bias"], ["odds"]),
        helper.make_node("Sigmoid", ["odds"], ["scores"]),
    ]
    inputs = [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", len(first)])]
    save_scorer(path, nodes, inputs, {name: value.astype(np.float32) for name, value in weights.items()})


def main() -> None:
    args = training_arguments(__doc__)
    data = {name: examples(args.citance, pairs) for name, pairs in parts(Corpora(args.data)).items()}
    export(train(data), args.out / "model.onnx")


if __name__ == "__main__":
    main()
