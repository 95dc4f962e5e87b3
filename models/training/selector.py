"""Trains the sentence selector: a ridge regression from a sentence's features to its overlap with the abstract."""

import argparse
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import Ridge

from .common import Reals, read_examples, save_scorer

BUCKETS = 1 << 18
# Scaling a feature up weakens its penalty: the few similarities are trusted more than the many words.
BUCKET_SCALE = 0.1
SIMILARITY_SCALE = 3.0


def load(paths: list[Path]) -> tuple[csr_matrix, Reals]:
    buckets, similarities, targets = [], [], []
    for paper in read_examples(paths):
        buckets += [np.array(sentence["buckets"], np.int32) for sentence in paper["features"]]
        similarities += [sentence["similarities"] for sentence in paper["features"]]
        targets += paper["targets"]
    columns = np.concatenate(buckets)
    starts = np.cumsum([0, *map(len, buckets)])
    hashed = csr_matrix((np.full(len(columns), BUCKET_SCALE), columns, starts), shape=(len(buckets), BUCKETS))
    return hstack([hashed, SIMILARITY_SCALE * np.array(similarities)], format="csr"), np.array(targets)


def export(model: Ridge, path: Path) -> None:
    weights = {
        "table": (BUCKET_SCALE * model.coef_[:BUCKETS]).astype(np.float32),
        "slopes": (SIMILARITY_SCALE * model.coef_[BUCKETS:]).astype(np.float32),
        "intercept": np.array(model.intercept_, np.float32),
        "columns": np.array([1]),
    }
    nodes = [
        helper.make_node("Gather", ["table", "buckets"], ["looked_up"]),
        helper.make_node("ReduceSum", ["looked_up", "columns"], ["hashed"], keepdims=0),
        helper.make_node("MatMul", ["similarities", "slopes"], ["dense"]),
        helper.make_node("Sum", ["hashed", "dense", "intercept"], ["scores"]),
    ]
    inputs = [
        helper.make_tensor_value_info("buckets", TensorProto.INT64, ["rows", "width"]),
        helper.make_tensor_value_info("similarities", TensorProto.FLOAT, ["rows", len(weights["slopes"])]),
    ]
    save_scorer(path, nodes, inputs, weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, nargs="+", required=True)
    parser.add_argument("--validation", type=Path, nargs="+", required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    model = Ridge(alpha=3, solver="sparse_cg", tol=1e-4).fit(*load(args.train))
    for path in args.validation:
        print(f"{path.name}: R² {model.score(*load([path])):.3f}")
    export(model, args.out)


if __name__ == "__main__":
    main()
