"""Vectors by the content of their text."""

import hashlib
from collections.abc import Sequence

import numpy as np

from shluk.arrays import Array
from shluk.cache import Cache
from shluk.database import transaction


class VectorCache(Cache):
    table = "vectors"
    migrations = ("CREATE TABLE vectors (key BLOB NOT NULL UNIQUE, vector BLOB NOT NULL);",)
    # Key, index entry and SQLite's own overhead.
    ROW_OVERHEAD = 90

    @staticmethod
    def key(fingerprint: str, text: str) -> bytes:
        data = f"{fingerprint}\0{text}".encode(errors="replace")
        return hashlib.blake2b(data, digest_size=16).digest()

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Array]:
        placeholders = ",".join("?" * len(keys))
        query = f"SELECT key, vector FROM vectors WHERE key IN ({placeholders})"
        return {key: np.frombuffer(blob, "<f2") for key, blob in self._select(query, keys)}

    def put(self, keys: Sequence[bytes], vectors: Array, megabytes: float) -> None:
        """Store vectors, and drop the oldest ones past the size limit."""
        blobs = [vector.astype("<f2").tobytes() for vector in vectors]
        capacity = int(megabytes * 2**20) // (len(blobs[0]) + self.ROW_OVERHEAD)
        with self._rebuilding_if_damaged(), transaction(self.db, self.path):
            self.db.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?)", zip(keys, blobs, strict=True)
            )
            self.db.execute(
                "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?",
                [capacity],
            )
