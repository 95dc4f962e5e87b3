"""Trains the three classifiers, and writes each as one ONNX graph from the features to the probability."""

import argparse
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from imblearn.pipeline import Pipeline
from onnx import TensorProto, helper, numpy_helper
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType

from ..common import IR_VERSION, OPSET, Reals
from .cnn import Cnn
from .method import CLASSIFIERS, fit, read

# In single precision, a row that lies on a tree's threshold can fall to its other side.
TOLERATED_SHARE = 0.001


def classifier_graph(pipeline: Pipeline) -> onnx.ModelProto:
    """From `components` to `probabilities`, whose last column is that of being cited."""
    classifier = pipeline["classify"]
    if isinstance(classifier, Cnn):
        return classifier.to_onnx()
    inputs = [("components", FloatTensorType([None, classifier.n_features_in_]))]
    model: onnx.ModelProto = to_onnx(classifier, initial_types=inputs, options={"zipmap": False}, target_opset=OPSET)
    return model


def whole_graph(pipeline: Pipeline) -> onnx.ModelProto:
    # Scaling and PCA are both affine, so one matrix product does the two.
    scale, pca = pipeline["scale"], pipeline["pca"]
    constants = {
        "projection": (pca.components_ / scale.scale_).T.astype(np.float32),
        "shift": (-pca.components_ @ (scale.mean_ / scale.scale_ + pca.mean_)).astype(np.float32),
        "last_column": np.array(-1),
    }
    classifier = classifier_graph(pipeline)
    nodes = [
        helper.make_node("Gemm", ["features", "projection", "shift"], ["components"]),
        *classifier.graph.node,
        helper.make_node("Gather", ["probabilities", "last_column"], ["scores"], axis=1),
    ]
    graph = helper.make_graph(
        nodes,
        "classifier",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", scale.n_features_in_])],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["rows"])],
        [*classifier.graph.initializer, *(numpy_helper.from_array(value, name) for name, value in constants.items())],
    )
    opsets = [helper.make_opsetid("", OPSET), *(opset for opset in classifier.opset_import if opset.domain)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)


def check(model: onnx.ModelProto, pipeline: Pipeline, rows: Reals) -> None:
    onnx.checker.check_model(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    (scores,) = session.run(["scores"], {"features": rows.astype(np.float32)})
    share = np.mean(np.abs(scores - pipeline.predict_proba(rows)[:, 1]) > 1e-3)
    if share > TOLERATED_SHARE:
        raise SystemExit(f"the exported graph differs from the trained model on {share:.1%} of the rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, nargs="+", required=True)
    parser.add_argument("--out", type=Path, required=True, help="a folder")
    args = parser.parse_args()
    citances = [citance for path in args.train for citance in read(path)]
    sample = np.vstack([citance.rows() for citance in citances[::10]])
    for classifier in CLASSIFIERS:
        pipeline = fit(classifier, citances)
        model = whole_graph(pipeline)
        check(model, pipeline, sample)
        onnx.save(model, args.out / f"{classifier}.onnx")


if __name__ == "__main__":
    main()
