"""Scores each classifier on held-out papers, and the CNN with each class of feature removed. Prints a table."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from ..common import Reals
from .method import CLASSES, CLASSIFIERS, Citance, fit, post_filter, read

# How many positives the post-filter keeps. None is all of them.
KEPT = (1, 2, 3, 4, 5, None)


def micro_f1(citances: list[Citance], probabilities: list[Reals], kept: int | None) -> float:
    hits = [one.cited[post_filter(one, own, kept)] for one, own in zip(citances, probabilities, strict=True)]
    answers = np.concatenate(hits)
    return float(2 * answers.sum() / (len(answers) + sum(citance.cited.sum() for citance in citances)))


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def report(name: str, citances: list[Citance], probabilities: list[Reals]) -> None:
    auc = roc_auc_score(np.concatenate([citance.cited for citance in citances]), np.concatenate(probabilities))
    print_row(name, *(f"{micro_f1(citances, probabilities, kept):.3f}" for kept in KEPT), f"{auc:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, required=True)
    parser.add_argument("--validation", type=Path, required=True)
    args = parser.parse_args()
    train, validation = read(args.train), read(args.validation)
    runs = [(classifier, classifier, list(CLASSES)) for classifier in CLASSIFIERS]
    runs += [(f"cnn without {gone}", "cnn", [name for name in CLASSES if name != gone]) for gone in CLASSES]

    heads = ["Model", *(f"k = {kept}" if kept else "No filter" for kept in KEPT), "AUC"]
    print_row(*heads)
    print_row(*("---" for _ in heads))
    # Scores above 1 make every sentence a positive, and leave the choice to the post-filter.
    report("TF-IDF alone", validation, [1 + citance.tf_idf for citance in validation])
    for name, classifier, classes in runs:
        pipeline = fit(classifier, train, classes)
        report(name, validation, [pipeline.predict_proba(citance.rows(classes))[:, 1] for citance in validation])


if __name__ == "__main__":
    main()
