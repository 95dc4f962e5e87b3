"""Converts a checkpoint, ours or the authors', into the folder that `citance --models DIR` reads as DIR/cgsum."""

import argparse
import json
import shutil
import warnings
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor, nn

from ..common import OPSET
from . import checkpoint
from .model import CGSum, EncodedGraph, Memory

STATE = ("h", "c", "context", "coverage")


class EncoderGraph(nn.Module):
    """Reads one source and its neighbourhood. Row 0 of `neighbours` stands for the source and is not used."""

    outputs = ("memory", "keys", "node_keys", "h", "c", "context", "coverage", *EncodedGraph._fields)

    def __init__(self, model: CGSum) -> None:
        super().__init__()
        self.model = model

    def forward(self, source: Tensor, neighbours: Tensor, lengths: Tensor, edges: Tensor) -> tuple[Tensor, ...]:
        model, encoder = self.model, self.model.encoder
        tokens, (h, c) = encoder.lstm.lstm(encoder.embedding(source)[None])
        h, c = model.first_state(h.view(1, -1), c.view(1, -1))
        graph = model.encode_graph(encoder.pool(tokens), encoder.pool_neighbours(neighbours, lengths)[1:], edges)
        memory = model.memory(tokens, graph.nodes[None])
        coverage = model.decoder.attend(h, c, torch.zeros_like(tokens[:, :, 0]), memory).source
        state = h, c, torch.zeros_like(tokens[:, 0]), coverage
        return tokens[0], memory.keys[0], memory.node_keys[0], *state, *graph._replace(selected=graph.selected.float())


class DecoderGraph(nn.Module):
    """One step for a batch of hypotheses about one source. Each goes on from the row of the state that `parents` names.

    So the state passes from one step to the next untouched, and can stay on the device.
    """

    outputs = (*(f"next_{part}" for part in STATE), "attention", "graph_attention", "p_gen", "vocabulary")

    def __init__(self, model: CGSum) -> None:
        super().__init__()
        self.decoder = model.decoder

    def forward(self, parents: Tensor, previous: Tensor, covers: Tensor, *kept: Tensor) -> tuple[Tensor, ...]:
        h, c, context, coverage = (part.index_select(0, parents) for part in kept[: len(STATE)])
        memory = Memory(*(part[None] for part in kept[len(STATE) :]))
        h, c, attention, p_gen, output = self.decoder(self.decoder.embedding(previous), h, c, context, coverage, memory)
        vocabulary = self.decoder.vocabulary(output).softmax(1)
        coverage = coverage + covers * attention.source
        return h, c, attention.context, coverage, attention.source, attention.graph, p_gen, vocabulary


def write(graph: EncoderGraph | DecoderGraph, inputs: dict[str, tuple[int | str, ...]], path: Path) -> None:
    """Traces the graph on inputs of these shapes, in which a name is a size that varies."""
    sizes = {"tokens": 7, "nodes": 3, "beam": 2, "before": 4}
    integers = {"source", "neighbours", "lengths", "parents", "previous"}
    examples = tuple(
        torch.ones(
            [sizes[n] if isinstance(n, str) else n for n in shape], dtype=torch.long if name in integers else None
        )
        for name, shape in inputs.items()
    )
    varying = {name: {axis: n for axis, n in enumerate(shape) if isinstance(n, str)} for name, shape in inputs.items()}
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter is the one that turns packed sequences into ONNX's LSTM with lengths.
        torch.onnx.export(
            graph.eval(),
            examples,
            path,
            input_names=list(inputs),
            output_names=list(graph.outputs),
            dynamic_axes=varying,
            opset_version=OPSET,
            dynamo=False,
        )


def export(model: CGSum, vocab: Path, folder: Path) -> None:
    hidden, width = model.config.hidden_dim, 2 * model.config.hidden_dim
    if len(vocab.read_bytes().splitlines()) < model.config.vocab_size - 2:
        raise SystemExit(f"{vocab} is too short for a checkpoint of {model.config.vocab_size} words")
    folder.mkdir(parents=True, exist_ok=True)
    encoder: dict[str, tuple[int | str, ...]] = {
        "source": ("tokens",),
        "neighbours": ("nodes", model.config.max_graph_enc_steps),
        "lengths": ("nodes",),
        "edges": ("nodes", "nodes"),
    }
    decoder: dict[str, tuple[int | str, ...]] = {
        "parents": ("beam",),
        "previous": ("beam",),
        "covers": (1,),
        "h": ("before", hidden),
        "c": ("before", hidden),
        "context": ("before", width),
        "coverage": ("before", "tokens"),
        "memory": ("tokens", width),
        "keys": ("tokens", width),
        "nodes": ("nodes", width),
        "node_keys": ("nodes", width),
    }
    write(EncoderGraph(model), encoder, folder / "encoder.onnx")
    write(DecoderGraph(model), decoder, folder / "decoder.onnx")
    (folder / "config.json").write_text(json.dumps(asdict(model.config), indent=2) + "\n")
    shutil.copyfile(vocab, folder / "vocab")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("vocab", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--set", type=json.loads, metavar="JSON", help="settings that replace the checkpoint's")
    args = parser.parse_args()
    export(checkpoint.load(args.checkpoint, args.set)[0], args.vocab, args.out)


if __name__ == "__main__":
    main()
