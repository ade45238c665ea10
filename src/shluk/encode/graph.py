"""Build an int8 ONNX graph from the weights of a BERT or XLM-R encoder."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from shluk.arrays import Array

# AVX2 kernels add two byte products in 16 bits, and saturate with weights of ±127.
WEIGHT_RANGE = 63
RUNTIME_OPS = "com.microsoft"
# Keeps a column of zeros from being divided by zero.
_MIN_PEAK = 1e-12
_OPSET_VERSION = 17
_IR_VERSION = 8


class _Builder:
    def __init__(self, weight: Callable[[str], Array], config: Mapping[str, Any]) -> None:
        self.weight = weight
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, op: str, *inputs: str, domain: str = RUNTIME_OPS, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [output], domain=domain, **attributes))
        return output

    def linear(self, rows: str, name: str) -> str:
        matrix = self.weight(f"{name}.weight").T
        scale = np.maximum(np.abs(matrix).max(axis=0), _MIN_PEAK) / WEIGHT_RANGE
        quantised = np.round(matrix / scale).astype(np.int8)
        constants = [self.constant(quantised), self.constant(scale)]
        bias = self.constant(self.weight(f"{name}.bias"))
        return self.node("DynamicQuantizeMatMul", rows, *constants, "", bias)

    def norm(self, name: str, rows: str, residual: str = "") -> str:
        # Two plain nodes run several times faster than the fused SkipLayerNormalization.
        if residual:
            rows = self.node("Add", rows, residual, domain="")
        scale = self.constant(self.weight(f"{name}.LayerNorm.weight"))
        bias = self.constant(self.weight(f"{name}.LayerNorm.bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", rows, scale, bias, domain="", epsilon=epsilon)

    def layer(self, name: str, tokens: str, queries: str) -> str:
        """One transformer layer, computed for the `queries` rows, which attend to all `tokens`."""
        attended = self.node(
            "MultiHeadAttention",
            self.linear(queries, f"{name}.attention.self.query"),
            self.linear(tokens, f"{name}.attention.self.key"),
            self.linear(tokens, f"{name}.attention.self.value"),
            num_heads=self.config["num_attention_heads"],
        )
        mixed = self.linear(attended, f"{name}.attention.output.dense")
        mixed = self.norm(f"{name}.attention.output", mixed, queries)
        wide = self.node("Gelu", self.linear(mixed, f"{name}.intermediate.dense"))
        narrow = self.linear(wide, f"{name}.output.dense")
        return self.norm(f"{name}.output", narrow, mixed)


def build_graph(
    weight: Callable[[str], Array], config: Mapping[str, Any], cls_pooling: bool
) -> bytes:
    """A graph from one text's summed embeddings to the rows whose mean is its vector."""
    builder = _Builder(weight, config)
    tokens = builder.norm("embeddings", "embedded")
    depth = config["num_hidden_layers"]
    for number in range(depth):
        queries = tokens
        if cls_pooling and number == depth - 1:
            # Only the first token's row is pooled, so the last layer computes no other.
            first = builder.constant(np.array([0]))
            queries = builder.node("Gather", tokens, first, domain="", axis=1)
        tokens = builder.layer(f"encoder.layer.{number}", tokens, queries)
    width = config["hidden_size"]
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [helper.make_tensor_value_info("embedded", TensorProto.FLOAT, [1, "tokens", width])],
        [helper.make_tensor_value_info(tokens, TensorProto.FLOAT, [1, None, width])],
        builder.constants,
    )
    opsets = [helper.make_opsetid("", _OPSET_VERSION), helper.make_opsetid(RUNTIME_OPS, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
    return model.SerializeToString()
