"""The articles' vectors. Each write takes a new serial number, higher than any before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array
from shluk.library.store.file import LISTED, LibraryFile, vector_of


@dataclass(frozen=True)
class Version:
    """The state of the table. Every write changes the last row, and every deletion the count."""

    size: int
    last_serial: int
    # This tells apart another file at the same path, such as a backup that went on differently.
    last_vector: bytes


@dataclass(frozen=True)
class StoredVectors:
    """An article key, a language and a float32 row for each vector, in order of writing."""

    keys: Array
    langs: Array
    rows: Array


def put(file: LibraryFile, by_key: Mapping[int, Array]) -> None:
    file.run_many("REPLACE INTO vectors (article, vector) VALUES (?, ?)", by_key.items())


def version(file: LibraryFile) -> Version | None:
    """None if there are no vectors."""
    last = file.rows("SELECT serial, vector FROM vectors ORDER BY serial DESC LIMIT 1")
    return Version(file.value("SELECT count(*) FROM vectors"), *last[0]) if last else None


def continues(file: LibraryFile, earlier: Version) -> bool:
    """Whether the table still has the last row of an earlier version."""
    vector = file.value("SELECT vector FROM vectors WHERE serial = ?", earlier.last_serial)
    return bool(vector == earlier.last_vector)


def load(file: LibraryFile, after_serial: int = 0) -> StoredVectors:
    """The vectors written since that serial, of which there must be some."""
    return _loaded(file, "serial > ?", after_serial)


def of_articles(file: LibraryFile, keys: Sequence[int]) -> StoredVectors:
    return _loaded(file, f"key IN {LISTED}", keys)


def _loaded(file: LibraryFile, condition: str, value: object) -> StoredVectors:
    query = "SELECT key, lang, vector FROM vectors JOIN articles ON key = article"
    rows = file.rows(f"{query} WHERE {condition} ORDER BY serial", value)
    joined = vector_of(b"".join(row["vector"] for row in rows))
    return StoredVectors(
        keys=np.array([row["key"] for row in rows]),
        langs=np.array([row["lang"] for row in rows]),
        rows=joined.reshape(len(rows), -1).astype(np.float32),
    )
