"""A library's vectors in memory, for search by meaning."""

import threading
from collections.abc import Mapping

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.encode.centres import centred, language_centres, overall_centre
from shluk.encode.encoder import Encoder
from shluk.library.store import vectors
from shluk.library.store.file import LibraryFile
from shluk.library.store.vectors import StoredVectors, Version

UNRELATED_WORDS = (
    "matter thing part reason moment change group place question result level case order point "
    "interest form sign chance issue side"
).split()


class CentredVectors:
    """Vectors that act as if centred per language.

    The centres move with every new article, so they are taken off in each product. That spares a
    second copy of all rows.
    """

    def __init__(self, stored: StoredVectors, priors: Mapping[str, Array]) -> None:
        self.stored = stored
        # What to centre a query's vector by.
        self.prior = priors or overall_centre(stored.rows)
        by_language = language_centres(stored.rows, stored.langs.tolist(), self.prior)
        names, self._language = np.unique(stored.langs, return_inverse=True)
        self._centres = np.stack([by_language[name] for name in names], dtype=np.float32)
        # |row - centre|² = |row|² - 2 row·centre + |centre|²
        products = (stored.rows @ self._centres.T)[np.arange(len(stored.rows)), self._language]
        centre_squares = np.vecdot(self._centres, self._centres)[self._language]
        squares = np.vecdot(stored.rows, stored.rows) - 2 * products + centre_squares
        self._lengths = np.sqrt(np.maximum(squares, np.finfo(np.float32).eps))

    def cosines(self, query: Array) -> Array:
        """Each centred row's cosine to a unit vector."""
        products = self.stored.rows @ query - (self._centres @ query)[self._language]
        return products / self._lengths


class SearchIndex:
    """Keeps up with the store. It gives what a fresh one would, but mostly loads only what is new."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._version: Version | None = None
        self._vectors: CentredVectors | None = None
        self._brevity: dict[str, Array] = {}

    def brevity(self, encoder: Encoder, prior: Mapping[str, Array]) -> Array:
        """The direction that all short texts share. It draws a query to vague headlines."""
        if encoder.fingerprint not in self._brevity:
            self._brevity[encoder.fingerprint] = encoder.encode(UNRELATED_WORDS)
        rows = centred(self._brevity[encoder.fingerprint], ["en"] * len(UNRELATED_WORDS), prior)
        return unit_rows(rows.mean(axis=0, keepdims=True))[0]

    def current(self, file: LibraryFile, priors: Mapping[str, Array]) -> CentredVectors | None:
        """The vectors of the caller's snapshot of the library, or None if it has none."""
        with self._lock:
            version = vectors.version(file)
            if version is None:
                return None
            if version != self._version:
                stored = self._extended(file, version)
                self._vectors = self._version = None  # frees the old rows before any others load
                self._vectors = CentredVectors(stored or vectors.load(file), priors)
                self._version = version
            return self._vectors

    def _extended(self, file: LibraryFile, version: Version) -> StoredVectors | None:
        """The known vectors with those written since, if nothing else has changed."""
        known, earlier = self._vectors, self._version
        if not known or not earlier or version.last_serial <= earlier.last_serial:
            return None
        if not vectors.continues(file, earlier):
            return None
        old, new = known.stored, vectors.load(file, earlier.last_serial)
        kept = ~np.isin(old.keys, new.keys)
        if kept.sum() + len(new.keys) != version.size:  # some were pruned
            return None
        return StoredVectors(
            keys=np.r_[old.keys[kept], new.keys],
            langs=np.r_[old.langs[kept], new.langs],
            rows=np.vstack([old.rows if kept.all() else old.rows[kept], new.rows]),
        )
