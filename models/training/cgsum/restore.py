"""Turns an exported folder back into a checkpoint, so that training can go on from the committed weights."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

import onnx
import torch
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from . import checkpoint
from .export import export
from .model import CGSum, Config

GRAPHS = ("encoder.onnx", "decoder.onnx")


def weights(folder: Path) -> torch.Tensor:
    """Every trained value of the exported graphs, in the order of the files."""
    tensors = [tensor for graph in GRAPHS for tensor in onnx.load(folder / graph).graph.initializer]
    return torch.cat([torch.tensor(onnx.numpy_helper.to_array(tensor)).flatten() for tensor in tensors])


def restore(folder: Path) -> CGSum:
    """The exporter renames, splits and transposes tensors. Exporting each value's own number shows where it went."""
    model = CGSum(Config(**json.loads((folder / "config.json").read_text())))
    values = parameters_to_vector(model.parameters()).detach()
    vector_to_parameters(torch.arange(len(values)).float(), model.parameters())
    with tempfile.TemporaryDirectory() as numbered:
        export(model, folder / "vocab", Path(numbered))
        values[weights(Path(numbered)).long()] = weights(folder)
    vector_to_parameters(values, model.parameters())
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exported", type=Path)
    parser.add_argument("folder", type=Path, help="gets the checkpoint and the vocabulary")
    parser.add_argument("--steps", type=int, required=True, help="that the weights have had")
    parser.add_argument("--minutes", type=float, required=True, help="that the weights have had")
    args = parser.parse_args()
    progress = {"steps": args.steps, "minutes": args.minutes}
    checkpoint.save(args.folder / "checkpoint.pt", restore(args.exported), progress=progress)
    shutil.copyfile(args.exported / "vocab", args.folder / "vocab")


if __name__ == "__main__":
    main()
