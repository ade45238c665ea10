"""Texts to vectors, with ONNX Runtime."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.encode.prepare import MAX_TOKENS, prepared_folder
from shluk.encode.vocabulary import Vocabulary
from shluk.settings import JobSettings

# No script needs more than this many characters to fill MAX_TOKENS.
MAX_CHARACTERS = 1000


class Encoder(Protocol):
    @property
    def fingerprint(self) -> str:
        """Equal for two encoders only if their vectors can be mixed."""

    def encode(self, texts: Sequence[str]) -> Array:
        """One unit row for each text."""


def with_encoder(
    settings: JobSettings, given: Encoder | str | Path | None
) -> tuple[JobSettings, Encoder | None]:
    """The settings and the caller's own encoder. One that is given by name is a setting."""
    if isinstance(given, str | Path):
        return settings.with_options({"encoder": given}), None
    return settings, given


class OnnxEncoder:
    """The default encoder. It pickles as its name, and loads once in each process.

    For `events`, the packaged adapter is folded into the weights.
    """

    def __init__(self, name: str, purpose: Literal["events", "topics"]) -> None:
        folder = Path(name).expanduser()
        # A library records the name, and may be opened from another folder later.
        self.name = str(folder.resolve()) if folder.is_dir() else name
        self.purpose = purpose

    @property
    def fingerprint(self) -> str:
        weights = self._graph().with_suffix(".fingerprint").read_text()
        return f"{weights}-{MAX_TOKENS}"

    def encode(self, texts: Sequence[str]) -> Array:
        with _loading:
            runtime = _runtime(self._graph())
        by_text = runtime.vocabulary.token_ids(texts, MAX_TOKENS)
        return unit_rows(np.stack([runtime.vector(tokens) for tokens in by_text]))

    def _graph(self) -> Path:
        """An encoder that the adapter does not fit has one graph for both purposes."""
        folder = prepared_folder(self.name)
        prepared = folder / f"{self.purpose}.onnx"
        return prepared if prepared.exists() else folder / "topics.onnx"


class _Runtime:
    def __init__(self, graph: Path) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # for a program that loaded it before shluk
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The optimiser would fuse the layer norms into a slower kernel.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self.session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"]
        )
        folder = graph.parent
        self.vocabulary = Vocabulary(folder)
        self.words = np.asarray(np.load(folder / "words.npy", mmap_mode="r"))
        self.positions = np.load(folder / "positions.npy")

    def vector(self, tokens: list[int]) -> Array:
        # One text a call: quantisation scales are per call, so packed texts would affect each other.
        embedded = self.words[tokens] + self.positions[: len(tokens)]
        (batch,) = self.session.run(None, {"embedded": embedded[None]})
        return batch[0].mean(axis=0)


_loading = threading.Lock()
_runtime = cache(_Runtime)
