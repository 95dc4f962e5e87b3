"""The paper's sections 3.2 and 3.3: resampling, PCA, a classifier and the post-filter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from imblearn.under_sampling import RandomUnderSampler
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier
from sklearn.preprocessing import StandardScaler

from ..common import Reals, read_examples
from .cnn import Cnn

CLASSES = ("lexical", "knowledge", "corpus", "surface")
NEGATIVES_KEPT = 0.3
COMPONENTS = 35
THRESHOLD = 0.5
SEED = 13

# With the settings of the paper's table 1.
CLASSIFIERS: dict[str, Callable[[], BaseEstimator]] = {
    "adaboost": lambda: AdaBoostClassifier(learning_rate=1.3, random_state=SEED),
    "gradient-boosting": lambda: GradientBoostingClassifier(learning_rate=0.15, n_estimators=100, random_state=SEED),
    "cnn": lambda: Cnn(random_state=SEED),
}


@dataclass
class Citance:
    """Every array has a row for each sentence of the cited paper."""

    features: dict[str, Reals]
    tf_idf: Reals
    cited: NDArray[np.int64]

    def rows(self, classes: Sequence[str] = CLASSES) -> Reals:
        return np.hstack([self.features[name] for name in classes])


def read(path: Path) -> list[Citance]:
    citances = []
    for example in read_examples([path]):
        rows = example["features"]
        features = {name: np.array([row[name] for row in rows]) for name in CLASSES}
        cited = np.isin(np.arange(len(rows)), example["gold"]).astype(np.int64)
        citances.append(Citance(features, np.array([row["tf_idf"] for row in rows]), cited))
    return citances


def fit(classifier: str, citances: list[Citance], classes: Sequence[str] = CLASSES) -> Pipeline:
    """The pipeline resamples when it is fitted, and never when it predicts."""
    rows = np.vstack([citance.rows(classes) for citance in citances])
    cited = np.concatenate([citance.cited for citance in citances])
    negatives = round(NEGATIVES_KEPT * (cited == 0).sum())
    steps = [
        ("scale", StandardScaler()),
        ("undersample", RandomUnderSampler(sampling_strategy={0: negatives}, random_state=SEED)),
        ("smote", SMOTE(random_state=SEED)),
        ("pca", PCA(min(COMPONENTS, rows.shape[1]), random_state=SEED)),
        ("classify", CLASSIFIERS[classifier]()),
    ]
    return Pipeline(steps).fit(rows, cited)


def post_filter(citance: Citance, probabilities: Reals, kept: int | None) -> NDArray[np.intp]:
    by_tf_idf = np.argsort(-citance.tf_idf, kind="stable")
    answers: NDArray[np.intp] = by_tf_idf[probabilities[by_tf_idf] > THRESHOLD][:kept]
    return answers
