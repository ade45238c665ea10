"""Texts to vectors: from the cache where it has them, from the workers otherwise."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from shluk.arrays import Array
from shluk.encode.cache import VectorCache
from shluk.encode.encoder import MAX_CHARACTERS, Encoder
from shluk.errors import ShlukError
from shluk.progress import advise, report
from shluk.settings import SharedSettings
from shluk.workers import Workers

# Each job builds a tokenizer, so jobs are few, and of one size so that the workers end together.
MOST_TEXTS_PER_JOB = 600
LEAST_TEXTS_PER_JOB = 12
KEYS_PER_LOOKUP = 500


def encode_texts(
    texts: Sequence[str], encoder: Encoder, workers: Workers, settings: SharedSettings
) -> Array:
    """A row for each text, in half precision so that the cache never changes a result."""
    fingerprint = encoder.fingerprint
    keys = [VectorCache.key(fingerprint, text[:MAX_CHARACTERS]) for text in texts]
    # A repeated text is encoded once, into the row where it first stands.
    first_row: dict[bytes, int] = {}
    for row, key in enumerate(keys):
        first_row.setdefault(key, row)
    table = _Table(len(texts))
    with ExitStack() as stack:
        cache = _OptionalCache(stack, settings)
        missing = []
        for chunk in _chunks(list(first_row), KEYS_PER_LOOKUP):
            cached = cache.get(chunk)
            table.fill([first_row[key] for key in cached], list(cached.values()))
            missing += [key for key in chunk if key not in cached]
        chunks = list(_chunks(missing, _job_size(len(missing), workers.count)))
        batches = ([texts[first_row[key]][:MAX_CHARACTERS] for key in chunk] for chunk in chunks)
        results = workers.map(encoder.encode, ((batch,) for batch in batches))
        done = 0
        for chunk, vectors in zip(chunks, results, strict=True):
            table.fill([first_row[key] for key in chunk], vectors)
            cache.put(chunk, vectors)
            done += len(chunk)
            report("Encoding", done, len(missing))
    if len(first_row) == len(keys):
        return table.rows
    return table.rows[[first_row[key] for key in keys]]


def _job_size(text_count: int, worker_count: int) -> int:
    rounds = max(math.ceil(text_count / (worker_count * MOST_TEXTS_PER_JOB)), 1)
    return max(math.ceil(text_count / (worker_count * rounds)), LEAST_TEXTS_PER_JOB)


def _chunks(keys: Sequence[bytes], size: int) -> Iterator[Sequence[bytes]]:
    return (keys[start : start + size] for start in range(0, len(keys), size))


class _Table:
    """Rows whose width is known only once the first has come."""

    def __init__(self, size: int) -> None:
        self.rows: Array = np.empty((size, 0), dtype=np.float16)

    def fill(self, positions: Sequence[int], vectors: Any) -> None:
        if positions:
            if not self.rows.size:
                self.rows = np.empty((len(self.rows), len(vectors[0])), dtype=np.float16)
            self.rows[positions] = vectors


class _OptionalCache:
    """The vector cache, dropped at its first error: a full disk costs time, never the run."""

    def __init__(self, stack: ExitStack, settings: SharedSettings) -> None:
        self.megabytes = settings.cache_megabytes
        self.cache: VectorCache | None = None
        if settings.cache:
            try:
                self.cache = stack.enter_context(VectorCache())
            except ShlukError as error:
                self._give_up(error)

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Array]:
        try:
            return {} if self.cache is None else self.cache.get(keys)
        except ShlukError as error:
            self._give_up(error)
            return {}

    def put(self, keys: Sequence[bytes], vectors: Array) -> None:
        try:
            if self.cache is not None:
                self.cache.put(keys, vectors, self.megabytes)
        except ShlukError as error:
            self._give_up(error)

    def _give_up(self, error: ShlukError) -> None:
        advise(f"{error} Going on without cached vectors.", "`shluk cache --clear` resets them.")
        self.cache = None
