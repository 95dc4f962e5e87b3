"""Rewrites the reader's large products for each provider: in integers for the CPU, and in half precision for CUDA.

Each method takes a `Gemm` of states with a pretrained weight, and adds the nodes that stand in its place.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from ..common import Reals

WEIGHT_STEPS, STATE_STEPS = 127, 255
# Where zero is among a state's steps. GELU gives nothing below -0.17, and so needs few steps under it.
ZERO, ZERO_AFTER_GELU, GELU_FLOOR = 128, 16, 0.17
# A few channels have far larger states or weights than the rest. So many are multiplied exactly, beside the others,
# as in LLM.int8() (Dettmers, Lewis, Belkada and Zettlemoyer, 2022).
EXACT_CHANNELS = 32


class Product(NamedTuple):
    weight: Reals
    # Of each channel of the states that it multiplies, on some real questions.
    mean: Reals
    spread: Reals


def largest_of_rows(weight: Reals) -> Reals:
    """Of a weight, or of the sum of two neighbours. Without VNNI, x86 adds their two products in 16 bits."""
    largest: Reals = np.maximum(np.abs(weight).max(1), np.abs(weight[:, ::2] + weight[:, 1::2]).max(1))
    return largest


@dataclass
class Rewrite:
    """Names each value after what it was made from, so that what two products share is made once."""

    nodes: dict[str, NodeProto] = field(default_factory=dict)
    constants: dict[str, TensorProto] = field(default_factory=dict)

    def add(self, name: str, operator: str, *inputs: str, **attributes: int | str | list[int]) -> str:
        self.nodes[name] = helper.make_node(operator, inputs, [name], **attributes)  # type: ignore[arg-type]
        return name

    def constant(self, name: str, value: NDArray[np.generic] | np.generic) -> str:
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def widened(self, name: str) -> str:
        return self.add(f"{name}.wide", "Cast", name, to=TensorProto.FLOAT)

    def in_halves(self, gemm: NodeProto, _: Product) -> None:
        """Only the product is in half precision. Attention's scores could overflow it."""
        (states, weight, bias), [output] = gemm.input, gemm.output
        halves = self.add(f"{states}.half", "Cast", states, to=TensorProto.FLOAT16)
        product = self.add(f"{output}.half", "Gemm", halves, f"{weight}.half", f"{bias}.half", transB=1)
        self.add(output, "Cast", product, to=TensorProto.FLOAT)

    def in_integers(self, gemm: NodeProto, known: Product) -> None:
        """ONNX Runtime rounds the hub's weights as it loads them, so we ship only their scales."""
        (states, weight, bias), [output] = gemm.input, gemm.output
        # Elsewhere several weights share their states, and so must agree on the channels.
        is_after_gelu = ".narrow." in weight
        sizes = np.hypot(known.mean, known.spread) * (np.abs(known.weight).max(0) if is_after_gelu else 1)
        exact = np.argsort(sizes)[-EXACT_CHANNELS:]
        mask = np.isin(range(len(sizes)), exact, invert=True)
        channels, others = (
            self.constant(f"{states}.exact", exact),
            self.constant(f"{states}.others", mask.astype(np.int8)),
        )
        rest = known.weight * mask
        scales = (largest_of_rows(rest) / WEIGHT_STEPS).astype(np.float16)
        # Rounding the weights shifts each output by a constant on average, which the bias takes back.
        drift = ((rest - (rest / scales[:, None]).round() * scales[:, None]) @ known.mean).astype(np.float16)
        bias = self.add(f"{bias}.mended", "Add", bias, self.widened(self.constant(f"{weight}.drift", drift)))
        # No weight is widened as a whole, which would double the memory that loading takes.
        few, weights = (self.add(f"{it}.few", "Gather", it, channels, axis=1) for it in (states, f"{weight}.half"))
        bias = self.add(f"{output}.exact", "Gemm", few, self.widened(weights), bias, transB=1)
        zeros = self.constant(f"zeros.{len(rest)}", np.zeros(len(rest), np.int8))
        step = self.constant(f"{weight}.scales", scales)
        rounded = self.add(f"{weight}.rounded", "QuantizeLinear", f"{weight}.half", step, zeros, axis=0)
        rounded = self.add(f"{weight}.rest", "Mul", rounded, others)
        states = self.add(f"{states}.rest", "Mul", states, self.widened(others))
        integers, steps, zero = self.rounded_states(states, is_after_gelu)
        operands = integers, self.add(f"{weight}.integers", "Transpose", rounded), self.one(), self.widened(step), zero
        product = self.add(f"{output}.unscaled", "MatMulIntegerToFloat", *operands, domain="com.microsoft")
        self.add(output, "Add", self.add(f"{output}.scaled", "Mul", product, steps), bias)

    def rounded_states(self, states: str, is_after_gelu: bool) -> tuple[str, str, str]:
        """The integers, the size of a step, and the zero. A few tokens have huge states, so each has its own step."""
        zero = ZERO_AFTER_GELU if is_after_gelu else ZERO
        sizes = states if is_after_gelu else self.add(f"{states}.sizes", "Abs", states)
        largest = self.add(f"{states}.largest", "ReduceMax", sizes, self.constant("across", np.array([1])))
        room = self.constant(f"room.{zero}", np.float32(STATE_STEPS - zero))
        steps = self.add(f"{states}.step", "Div", largest, room)
        if is_after_gelu:
            steps = self.add(f"{steps}.floored", "Max", steps, self.constant("floor", np.float32(GELU_FLOOR / zero)))
        scaled = self.add(f"{states}.scaled", "Mul", states, self.add(f"{steps}.inverse", "Reciprocal", steps))
        offset = self.constant(f"zero.{zero}", np.uint8(zero))
        return self.add(f"{states}.integers", "QuantizeLinear", scaled, self.one(), offset), steps, offset

    def one(self) -> str:
        return self.constant("one", np.float32(1))
