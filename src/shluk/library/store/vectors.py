"""The articles' vectors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array
from shluk.library.store.file import LibraryFile, vector_of


@dataclass(frozen=True)
class AllVectors:
    """A key, a language and a row for each article."""

    keys: Array
    langs: list[str]
    rows: Array


def put(file: LibraryFile, by_key: Mapping[int, Array]) -> None:
    file.run_many("REPLACE INTO vectors (article, vector) VALUES (?, ?)", by_key.items())


def load(file: LibraryFile) -> AllVectors:
    rows = file.rows("SELECT key, lang, vector FROM vectors JOIN articles ON key = article")
    joined = vector_of(b"".join(row["vector"] for row in rows))
    return AllVectors(
        keys=np.array([row["key"] for row in rows], dtype=np.int64),
        langs=[row["lang"] for row in rows],
        rows=joined.reshape(len(rows), -1 if rows else 0),
    )


def version(file: LibraryFile) -> tuple[object, ...]:
    """A value that changes whenever `load` would give something else.

    Each write takes a new serial, and each deletion lowers the count. The last vector itself
    tells apart another file at the same path, such as a backup that has gone on differently.
    """
    last = file.rows("SELECT serial, vector FROM vectors ORDER BY serial DESC LIMIT 1")
    return file.value("SELECT count(*) FROM vectors"), *map(tuple, last)
