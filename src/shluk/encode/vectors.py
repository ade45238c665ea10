"""Texts to vectors: from the cache where it has them, from the workers otherwise."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from shluk.arrays import Array
from shluk.encode.cache import VectorCache
from shluk.encode.encoder import MAX_CHARACTERS, Encoder
from shluk.errors import ShlukError
from shluk.progress import log, report
from shluk.settings import SharedSettings
from shluk.workers import Workers

CHUNK = 48
LOOKUP = 500


def encode_texts(
    texts: Sequence[str], encoder: Encoder, workers: Workers, settings: SharedSettings
) -> Array:
    """Half-precision rows, fresh or cached alike, so that the cache never changes a result."""
    fingerprint = encoder.fingerprint
    keys = [VectorCache.key(fingerprint, text[:MAX_CHARACTERS]) for text in texts]
    first = {key: position for position, key in reversed(list(enumerate(keys)))}
    table = _Table(len(texts))
    with ExitStack() as stack:
        cache = _OptionalCache(stack, settings)
        missing = []
        for some in _chunks(sorted(first, key=first.__getitem__), LOOKUP):
            found = cache.get(some)
            table.fill([first[key] for key in found], list(found.values()))
            missing += [key for key in some if key not in found]
        chunks = list(_chunks(missing, CHUNK))
        jobs = (([texts[first[key]][:MAX_CHARACTERS] for key in chunk],) for chunk in chunks)
        for number, vectors in enumerate(workers.map(encoder.encode, jobs)):
            table.fill([first[key] for key in chunks[number]], vectors)
            cache.put(chunks[number], vectors)
            report("Encoding", min((number + 1) * CHUNK, len(missing)), len(missing))
    return table.rows if len(first) == len(keys) else table.rows[[first[key] for key in keys]]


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
    """A cache that is locked or out of disk costs time, never the run."""

    def __init__(self, stack: ExitStack, settings: SharedSettings) -> None:
        self.megabytes, self.cache = settings.cache_megabytes, None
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
        log.warning("%s Going on without cached vectors; `shluk cache --clear` resets them.", error)
        self.cache = None
