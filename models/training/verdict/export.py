"""Writes the reader as ONNX graphs that hold our own tensors, and point into the hub's file for the rest."""

import io
import json
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ..corpora import Record
from .model import Dense, Pretrained, Reader, download
from .precision import Product, Rewrite

HUB_FILE = "model.safetensors"
INPUTS = ["ids", "sentences", "topical", "ranked"]
# The first in which half-precision weights can be rounded as they are.
OPSET, IR_VERSION = 19, 9
# The states of so many set how they are rounded.
MEASURED_QUESTIONS = 24


class Served(nn.Module):
    """The reader, with its logits weighed against the topical support and the span ranker."""

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader, self.weighing = reader, nn.Linear(5, 4)
        # At first the verdicts are the reader's own, and the support is the topical one.
        self.weighing.weight.data = torch.eye(5)[[0, 1, 2, 4]]
        nn.init.zeros_(self.weighing.bias)
        self.blend = nn.Parameter(torch.tensor([1.0, 0.0]))

    def weigh(self, verdicts: Tensor, cited: Tensor, topical: Tensor) -> tuple[Tensor, Tensor]:
        odds = torch.log((topical + 1e-3) / (1 + 1e-3 - topical))
        weighed = self.weighing(torch.cat([verdicts, cited, odds], -1))
        return weighed[..., :3].softmax(-1), weighed[..., 3:].sigmoid()

    def choose(self, deciding: Tensor, ranked: Tensor) -> Tensor:
        return (self.blend[0] * deciding + self.blend[1] * torch.log(ranked + 1e-6)).softmax(0)

    def forward(self, ids: Tensor, sentences: Tensor, topical: Tensor, ranked: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        verdicts, cited, deciding = self.reader.adapted(self.reader.frozen(ids), sentences)
        return *self.weigh(verdicts, cited, topical), self.choose(deciding, ranked)


def references() -> dict[str, TensorProto]:
    """Each tensor of the hub's file, as ONNX's external data."""
    with download(HUB_FILE).open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = file.tell()
    found = {}
    for name, entry in header.items():
        if entry.get("dtype") == "F16":
            start, end = entry["data_offsets"]
            found[name] = TensorProto(data_type=TensorProto.FLOAT16, dims=entry["shape"], data_location="EXTERNAL")
            for key, value in {"location": HUB_FILE, "offset": data + start, "length": end - start}.items():
                found[name].external_data.add(key=key, value=str(value))
    return found


def trace(served: Served) -> onnx.ModelProto:
    """In single precision. A tensor that is stored in half precision is there too, under its name and `.half`."""
    traced = io.BytesIO()
    torch.onnx.export(
        served,
        (torch.arange(12), torch.tensor([[1, 4], [4, 8]]), torch.tensor([0.5]), torch.tensor([0.5, 0.5])),
        traced,  # type: ignore[arg-type]
        input_names=INPUTS,
        output_names=["verdicts", "support", "deciding"],
        dynamic_axes={"ids": {0: "tokens"}} | {name: {0: "rows"} for name in ("sentences", "ranked", "deciding")},
        opset_version=OPSET,
        export_params=False,
        do_constant_folding=False,
        dynamo=False,
    )
    model, hub, state = onnx.load_from_string(traced.getvalue()), references(), served.state_dict()
    graph, casts = model.graph, []
    for name in [weights.name for weights in graph.input[len(INPUTS) :]]:
        owner, _, part = name.rpartition(".")
        module, value = served.get_submodule(owner), state[name]
        if isinstance(module, Pretrained) and part in ("weight", "bias"):
            stored = hub[f"{module.source}.{part}"]
        else:
            stored = numpy_helper.from_array((value.half() if part in ("down", "up") else value).numpy())
        stored.name = name
        if stored.data_type == TensorProto.FLOAT16 and value.dtype == torch.float32:
            stored.name = f"{name}.half"
            casts.append(helper.make_node("Cast", [stored.name], [name], to=TensorProto.FLOAT))
        graph.initializer.append(stored)
    nodes = [*casts, *graph.node]
    del graph.input[len(INPUTS) :], graph.node[:]
    graph.node.extend(nodes)
    model.ir_version = IR_VERSION
    return model


@torch.no_grad()
def products(served: Served, questions: list[Record]) -> dict[str, Product]:
    """By the name of each pretrained weight, with what the questions' tokens bring to it."""
    layers = {f"{name}.weight": layer for name, layer in served.named_modules() if isinstance(layer, Dense)}
    sums = {layer: torch.zeros(3, layer.weight.shape[1]) for layer in layers.values()}

    def note(layer: Dense, given: tuple[Tensor]) -> None:
        sums[layer] += torch.stack([given[0].pow(power).sum(0) for power in range(3)])

    hooks = [layer.register_forward_pre_hook(note) for layer in sums]
    for question in questions:
        served.reader.adapted(served.reader.frozen(torch.tensor(question["ids"])), torch.tensor(question["sentences"]))
    for hook in hooks:
        hook.remove()

    def product(layer: Dense) -> Product:
        _, mean, square = (sums[layer] / sums[layer][0]).numpy()
        return Product(layer.weight.numpy(), mean, abs(square - mean**2) ** 0.5)

    return {name: product(layer) for name, layer in layers.items()}


def rewritten(
    served: Served, known: dict[str, Product], replace: Callable[[Rewrite, NodeProto, Product], None]
) -> onnx.ModelProto:
    """With each layer's products of states and pretrained weights replaced, and without what is then unused."""
    model, rewrite, varying = trace(served), Rewrite(), {*INPUTS}
    for node in model.graph.node:
        if varying.intersection(node.input):
            varying.update(node.output)
        if node.op_type == "Gemm" and node.input[0] in varying and ".layers." in node.input[1]:
            replace(rewrite, node, known[node.input[1]])
        else:
            rewrite.nodes[node.output[0]] = node
    needed, nodes = {output.name for output in model.graph.output}, []
    for node in reversed(rewrite.nodes.values()):
        if needed.intersection(node.output):
            needed.update(node.input)
            node.ClearField("name")
            nodes.append(node)
    del model.graph.node[:]
    model.graph.node.extend(reversed(nodes))
    model.graph.initializer.extend(rewrite.constants.values())
    model.opset_import.extend(helper.make_opsetid(domain, 1) for domain in {node.domain for node in nodes} - {""})
    return model


def export(served: Served, questions: list[Record], folder: Path) -> None:
    known = products(served, questions[:: 1 + len(questions) // MEASURED_QUESTIONS])
    for name, replace in ("cpu.onnx", Rewrite.in_integers), ("cuda.onnx", Rewrite.in_halves):
        (folder / name).write_bytes(rewritten(served, known, replace).SerializeToString())


def restore(folder: Path) -> Served:
    """The reader that was exported there. Our own tensors keep their names in the graph."""
    served = Served(Reader().requires_grad_(False))
    stored = onnx.load(folder / "cuda.onnx", load_external_data=False).graph.initializer
    own = {
        it.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(it)) for it in stored if not it.external_data
    }
    served.load_state_dict(own, strict=False)
    return served
