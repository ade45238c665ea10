"""The parts from which an int8 ONNX graph of an encoder is built."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from shluk.arrays import Array

INPUT = "embedded"
# AVX2 kernels add two byte products in 16 bits, and saturate with weights of ±127.
WEIGHT_RANGE = 63
_RUNTIME_OPS = "com.microsoft"
# Keeps a column of zeros from being divided by zero.
_MIN_PEAK = 1e-12
_OPSET_VERSION = 17
_IR_VERSION = 8


class Graph:
    """Each method adds to the graph, and returns the name of the value that it makes."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: Array) -> str:
        self._constants.append(numpy_helper.from_array(value, f"c{len(self._constants)}"))
        return self._constants[-1].name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def runtime_op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        """An operator that only ONNX Runtime has."""
        return self.op(kind, *inputs, domain=_RUNTIME_OPS, **attributes)

    def linear(self, rows: str, weight: Array, bias: Array | None = None) -> str:
        scale = np.maximum(np.abs(weight).max(axis=1), _MIN_PEAK) / WEIGHT_RANGE
        constants = [
            self.constant(np.round(weight.T / scale).astype(np.int8)),
            self.constant(scale),
        ]
        if bias is not None:
            constants += ["", self.constant(bias)]
        return self.runtime_op("DynamicQuantizeMatMul", rows, *constants)

    def linear_by_row(self, rows: str, weight: Array) -> str:
        """With a scale for each row, where one token's huge values would leave the others no bits."""
        peaks = self.op("ReduceMax", self.op("Abs", rows), axes=[-1])
        peaks = self.op("Max", peaks, self.constant(np.array(_MIN_PEAK, dtype=np.float32)))
        return self.op("Mul", self.linear(self.op("Div", rows, peaks), weight), peaks)

    def norm(self, rows: str, epsilon: float, *scale_and_bias: Array) -> str:
        constants = map(self.constant, scale_and_bias)
        return self.op("LayerNormalization", rows, *constants, epsilon=epsilon)

    def first_token(self, rows: str, axis: int = 1) -> str:
        return self.op("Gather", rows, self.constant(np.array([0])), axis=axis)

    def serialised(self, output: str, width: int) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [1, "tokens", width])],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, None, width])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", _OPSET_VERSION), helper.make_opsetid(_RUNTIME_OPS, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return model.SerializeToString()
