"""Reading the examples that `citance training-data` prints, and writing small ONNX graphs."""

import argparse
import gzip
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

OPSET = 17
IR_VERSION = 8

Reals = NDArray[np.floating[Any]]


def read_examples(paths: Iterable[Path]) -> Iterator[dict[str, Any]]:
    for path in paths:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            yield from map(json.loads, lines)


def through(command: list[str | Path], records: Iterable[object]) -> list[Any]:
    """The JSON lines that a command prints when its last argument is a file of these records."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "records.jsonl")
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return [json.loads(line) for line in subprocess.check_output([*command, path]).splitlines()]


def save_scorer(
    path: Path, nodes: list[onnx.NodeProto], inputs: list[onnx.ValueInfoProto], weights: dict[str, NDArray[Any]]
) -> None:
    """Writes a graph whose one output, `scores`, has a number for each row of the inputs."""
    scores = helper.make_tensor_value_info("scores", onnx.TensorProto.FLOAT, ["rows"])
    initializers = [numpy_helper.from_array(value, name) for name, value in weights.items()]
    graph = helper.make_graph(nodes, "scorer", inputs, [scores], initializers)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, path)


def training_arguments(description: str) -> argparse.Namespace:
    """Those of a model that gets its examples from the program itself."""
    parser = argparse.ArgumentParser(description=description)
    for name in ("citance", "data", "out"):
        parser.add_argument(name, type=Path)
    return parser.parse_args()
