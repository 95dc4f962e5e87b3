"""Fails if a graph has an operator that ONNX Runtime's CUDA provider lacks, which would then run on the CPU.

The lists are the part that matters here of the provider's table in ONNX Runtime's docs/OperatorKernels.md, at opsets
17 and 19. A graph named `cpu.onnx` never runs there.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import onnx
from onnx import TensorProto, helper

OPSETS = (17, 19)
ANY = "Cast Concat Equal Expand Flatten Gather Identity NonZero Reshape ScatterElements Shape Slice Split Squeeze"
ANY += " GatherElements Transpose Unsqueeze"
NUMERIC = "Add Clip CumSum Div Greater GreaterOrEqual Less Max Min Mul Neg Range ReduceMax ReduceSum Sub TopK Where"
REAL = "Elu Exp Gemm LSTM LeakyRelu Log LogSoftmax MatMul Pad ReduceMean ReduceProd Relu Sigmoid Softmax Tanh"
REAL += " Erf LayerNormalization"
ON_CUDA = {
    TensorProto.FLOAT: f"{ANY} {NUMERIC} {REAL}".split(),
    TensorProto.FLOAT16: f"{ANY} Gemm".split(),
    TensorProto.INT64: f"{ANY} {NUMERIC} ConstantOfShape".split(),
    TensorProto.BOOL: f"{ANY} And Not Or Pad".split(),
}


def lacking(model: onnx.ModelProto) -> Iterator[str]:
    """Arithmetic on shapes is left out: the runtime does that on the CPU by choice."""
    if [(opset.domain, opset.version) for opset in model.opset_import] not in ([("", it)] for it in OPSETS):
        yield f"an opset that is not one of {OPSETS}"
    graph = onnx.shape_inference.infer_shapes(model).graph
    types = {value.name: value.type.tensor_type.elem_type for value in [*graph.input, *graph.value_info, *graph.output]}
    types |= {weights.name: weights.data_type for weights in graph.initializer}
    data = {value.name for value in graph.input}
    for node in graph.node:
        if node.op_type != "Shape" and data.intersection(node.input):
            data.update(node.output)
            kind = types[node.input[node.op_type == "Where"]]
            if node.op_type not in ON_CUDA.get(kind, []):
                yield f"{node.op_type} of {helper.tensor_dtype_to_np_dtype(kind)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    planted = '<ir_version: 8, opset_import: ["": 17]> g (float[1] x) => (float[1] y) { y = Hardmax(x) }'
    assert [*lacking(onnx.parser.parse_model(planted))] == ["Hardmax of float32"]
    graphs = [path for folder in parser.parse_args().folders for path in folder.glob("*.onnx") if path.stem != "cpu"]
    models = {path: onnx.load(path, load_external_data=False) for path in graphs}
    assert models, "there is no graph in those folders"
    sys.exit("\n".join(f"{path}: {found}" for path, model in models.items() for found in lacking(model)) or 0)


if __name__ == "__main__":
    main()
