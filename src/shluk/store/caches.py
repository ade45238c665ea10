"""The two caches in the user's cache folder: vectors by content, and pages by address."""

import hashlib
import json
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np

from shluk.arrays import Array
from shluk.database import explained, open_database, transaction
from shluk.errors import DamagedFileError
from shluk.paths import cache_folder
from shluk.progress import log
from shluk.records import Page, Status

FOLDERS = ("experiment-models", "encoders")


class _Cache:
    """One table in a file of its own, which starts afresh if it turns out to be damaged."""

    table: str
    columns: str

    def __init__(self) -> None:
        self.path: Path = cache_folder() / f"{self.table}.db"
        try:
            self._open()
        except DamagedFileError:
            self._start_afresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def __len__(self) -> int:
        found = self._select(f"SELECT count(*) FROM {self.table}")
        return int(found[0][0]) if found else 0

    def _open(self) -> None:
        schema = f"CREATE TABLE {self.table} ({self.columns});"
        self.db = open_database(self.path, "cache", 0x73686C43, [schema])
        self.db.execute("PRAGMA synchronous = NORMAL")

    def _start_afresh(self) -> None:
        log.warning("The cache %s was damaged, so it is built again.", self.path)
        clear_cache(self.table)
        self._open()

    @contextmanager
    def _mending(self) -> Iterator[None]:
        try:
            yield
        except DamagedFileError:
            self.db.close()
            self._start_afresh()

    def _select(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        with self._mending(), explained(self.path):
            return self.db.execute(query, values).fetchall()
        return []


class VectorCache(_Cache):
    table = "vectors"
    columns = "key BLOB NOT NULL UNIQUE, vector BLOB NOT NULL"
    # Key, index entry and SQLite's own overhead.
    ROW_OVERHEAD = 90

    @staticmethod
    def key(fingerprint: str, text: str) -> bytes:
        data = f"{fingerprint}\0{text}".encode(errors="replace")
        return hashlib.blake2b(data, digest_size=16).digest()

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Array]:
        query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(keys))})"
        return {key: np.frombuffer(blob, "<f2") for key, blob in self._select(query, keys)}

    def put(self, keys: Sequence[bytes], vectors: Array, megabytes: float) -> None:
        """Store vectors, and drop the oldest ones past the size limit."""
        blobs = [vector.astype("<f2").tobytes() for vector in vectors]
        capacity = int(megabytes * 2**20) // (len(blobs[0]) + self.ROW_OVERHEAD)
        with self._mending(), transaction(self.db, self.path):
            self.db.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?)", zip(keys, blobs, strict=True)
            )
            self.db.execute(
                "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?",
                [capacity],
            )


class PageCache(_Cache):
    table = "pages"
    columns = "url TEXT PRIMARY KEY, fetched REAL NOT NULL, page TEXT NOT NULL"

    def get(self, url: str) -> tuple[Page, float] | None:
        """The page, and its age in days."""
        found = self._select("SELECT page, fetched FROM pages WHERE url = ?", [url])
        try:
            ((text, fetched),) = found
            stored = json.loads(text)
        except ValueError:  # no row, or one that was cut short
            return None
        age_days = (time.time() - fetched) / 86_400
        return Page(**{**stored, "status": Status(stored["status"])}), age_days

    def put(self, url: str, page: Page) -> None:
        with self._mending(), transaction(self.db, self.path):
            row = [url, time.time(), json.dumps(asdict(page))]
            self.db.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", row)


def cache_report() -> Iterator[tuple[str, int, int]]:
    """Each part's name, number of entries and bytes on disk."""
    for kind in (VectorCache, PageCache):
        with kind() as cache:
            count = len(cache)
        yield kind.table, count, cache.path.stat().st_size
    for folder in (cache_folder() / name for name in FOLDERS):
        size = sum(file.stat().st_size for file in folder.rglob("*"))
        yield folder.name, len(list(folder.glob("*"))), size


def clear_cache(part: str) -> None:
    with explained(cache_folder()):
        for suffix in (".db", ".db-wal", ".db-shm"):
            (cache_folder() / f"{part}{suffix}").unlink(missing_ok=True)
        if part in FOLDERS and (cache_folder() / part).is_dir():
            shutil.rmtree(cache_folder() / part)
