"""BERT, XLM-R and ModernBERT as graphs, from one text's embeddings to the rows whose mean is its vector.

With CLS pooling only the first token's row is wanted, so the last layer computes no other.
"""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import numpy as np

from shluk.arrays import Array
from shluk.encode.graph import INPUT, Graph

Weights = Callable[[str], Array]
# As an attention bias, this hides a token.
_HIDDEN = -1e4


class Architecture(Protocol):
    # The name of the words' embeddings among the weights.
    words: str

    def positions(self) -> Array:
        """What is added to the word at each position."""

    def graph(self, cls_pooling: bool) -> bytes: ...


def architecture_of(config: Mapping[str, Any], weight: Weights, most_tokens: int) -> Architecture:
    kind = config.get("model_type")
    if kind in ("bert", "xlm-roberta") and config.get("hidden_act") == "gelu":
        return _Bert(config, weight)
    has_biases = any(config.get(f"{part}_bias") for part in ("attention", "mlp", "norm"))
    if kind == "modernbert" and config["hidden_activation"] in ("gelu", "silu") and not has_biases:
        return _ModernBert(config, weight, most_tokens)
    raise ValueError(
        f"it is a {kind} model, and only the usual BERT, XLM-R and ModernBERT are supported"
    )


class _Bert:
    words = "embeddings.word_embeddings.weight"

    def __init__(self, config: Mapping[str, Any], weight: Weights) -> None:
        self._config, self._weight, self._graph = config, weight, Graph()

    def positions(self) -> Array:
        is_roberta = self._config["model_type"] == "xlm-roberta"
        first = self._config["pad_token_id"] + 1 if is_roberta else 0
        segment = self._weight("embeddings.token_type_embeddings.weight")[0]
        return self._weight("embeddings.position_embeddings.weight")[first:] + segment

    def graph(self, cls_pooling: bool) -> bytes:
        tokens, depth = self._norm("embeddings", INPUT), self._config["num_hidden_layers"]
        for number in range(depth):
            is_pooled = cls_pooling and number == depth - 1
            queries = self._graph.first_token(tokens) if is_pooled else tokens
            tokens = self._layer(f"encoder.layer.{number}", tokens, queries)
        return self._graph.serialised(tokens, self._config["hidden_size"])

    def _layer(self, name: str, tokens: str, queries: str) -> str:
        """Computed for the `queries` rows, which attend to all `tokens`."""
        graph = self._graph
        attended = graph.runtime_op(
            "MultiHeadAttention",
            self._linear(queries, f"{name}.attention.self.query"),
            self._linear(tokens, f"{name}.attention.self.key"),
            self._linear(tokens, f"{name}.attention.self.value"),
            num_heads=self._config["num_attention_heads"],
        )
        mixed = self._linear(attended, f"{name}.attention.output.dense")
        # Two plain nodes run several times faster than the fused SkipLayerNormalization.
        mixed = self._norm(f"{name}.attention.output", graph.op("Add", mixed, queries))
        wide = graph.runtime_op("Gelu", self._linear(mixed, f"{name}.intermediate.dense"))
        narrow = self._linear(wide, f"{name}.output.dense")
        return self._norm(f"{name}.output", graph.op("Add", narrow, mixed))

    def _linear(self, rows: str, name: str) -> str:
        return self._graph.linear(
            rows, self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        )

    def _norm(self, name: str, rows: str) -> str:
        scale, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._graph.norm(rows, self._config["layer_norm_eps"], scale, bias)


class _ModernBert:
    words = "embeddings.tok_embeddings.weight"

    def __init__(self, config: Mapping[str, Any], weight: Weights, most_tokens: int) -> None:
        self._config, self._weight, self._graph = config, weight, Graph()
        self._most_tokens = most_tokens

    def positions(self) -> Array:
        """Nothing, since attention rotates by position instead."""
        return np.zeros((self._most_tokens, self._config["hidden_size"]), dtype=np.float32)

    def graph(self, cls_pooling: bool) -> bytes:
        graph, config = self._graph, self._config
        tokens, depth = self._norm("embeddings.norm", INPUT), config["num_hidden_layers"]
        window = self._window()
        for number in range(depth):
            name = f"layers.{number}"
            is_local = number % config["global_attn_every_n_layers"] != 0
            is_pooled = cls_pooling and number == depth - 1
            normed = self._norm(f"{name}.attn_norm", tokens) if number else tokens
            attended = self._attention(name, normed, window if is_local else "", is_pooled)
            tokens = graph.op("Add", graph.first_token(tokens) if is_pooled else tokens, attended)
            tokens = graph.op("Add", tokens, self._feed_forward(name, tokens))
        return graph.serialised(self._norm("final_norm", tokens), config["hidden_size"])

    def _attention(self, name: str, tokens: str, window: str, is_pooled: bool) -> str:
        graph = self._graph
        query, key, value = np.split(self._weight(f"{name}.attn.Wqkv.weight"), 3)
        rotation = self._rotation(is_local=bool(window))
        queries = graph.first_token(tokens) if is_pooled else tokens
        if window and is_pooled:
            window = graph.first_token(window, axis=2)
        attended = graph.runtime_op(
            "MultiHeadAttention",
            graph.runtime_op("RotaryEmbedding", graph.linear(queries, query), *rotation),
            graph.runtime_op("RotaryEmbedding", graph.linear(tokens, key), *rotation),
            graph.linear(tokens, value),
            *(["", "", window] if window else []),
            num_heads=self._config["num_attention_heads"],
        )
        return graph.linear(attended, self._weight(f"{name}.attn.Wo.weight"))

    def _feed_forward(self, name: str, tokens: str) -> str:
        graph, normed = self._graph, self._norm(f"{name}.mlp_norm", tokens)
        halves = np.split(self._weight(f"{name}.mlp.Wi.weight"), 2)
        wide, gate = (graph.linear(normed, half) for half in halves)
        if self._config["hidden_activation"] == "silu":
            wide = graph.runtime_op("QuickGelu", wide, alpha=1.0)
        else:
            wide = graph.runtime_op("Gelu", wide)
        return graph.linear_by_row(
            graph.op("Mul", wide, gate), self._weight(f"{name}.mlp.Wo.weight")
        )

    def _rotation(self, is_local: bool) -> list[str]:
        """The first position, and each position's cosines and sines."""
        config = self._config
        if newer := config.get("rope_parameters"):
            base = newer["sliding_attention" if is_local else "full_attention"]["rope_theta"]
        else:
            base = (is_local and config["local_rope_theta"]) or config["global_rope_theta"]
        width = config["hidden_size"] // config["num_attention_heads"]
        angles = np.outer(np.arange(self._most_tokens), base ** (-np.arange(0, width, 2) / width))
        tables = (wave(angles).astype(np.float32) for wave in (np.cos, np.sin))
        return list(map(self._graph.constant, [np.array([0]), *tables]))

    def _window(self) -> str:
        """The attention bias of the local layers, cut to the text's length."""
        graph, positions = self._graph, np.arange(self._most_tokens)
        is_near = np.abs(positions[:, None] - positions) <= self._config["local_attention"] // 2
        bias = graph.constant(np.where(is_near, 0, _HIDDEN).astype(np.float32)[None, None])
        length = graph.op("Shape", INPUT, start=1, end=2)
        starts, axes = graph.constant(np.array([0, 0])), graph.constant(np.array([2, 3]))
        return graph.op("Slice", bias, starts, graph.op("Concat", length, length, axis=0), axes)

    def _norm(self, name: str, rows: str) -> str:
        return self._graph.norm(rows, self._config["norm_eps"], self._weight(f"{name}.weight"))
