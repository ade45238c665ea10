"""The library file. Its tables are read and written by the modules beside this one."""

import json
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, overload

import numpy as np

from shluk.arrays import Array
from shluk.database import open_database, transaction, translating_errors
from shluk.errors import DamagedFileError, LibraryError
from shluk.library.store.giving_way import KeptResults, WayGiver
from shluk.library.store.schema import APPLICATION_ID, MIGRATIONS
from shluk.text.lexicon import indexed_stems
from shluk.text.query import readable_query

# For `column IN {LISTED}`, with a JSON list as the parameter.
LISTED = "(SELECT value FROM json_each(?))"
# SQLite keeps these beside a file that is open.
SIDE_FILES = ("-wal", "-shm")
# The first with RETURNING.
OLDEST_SQLITE = (3, 35)
# A poll writes all over the indexes, and SQLite's usual 2 MB would send their pages to disk many times.
CACHE_KILOBYTES = 64_000
# SQLite itself knows the letter case of ASCII only, and the stems of English.
_FUNCTIONS: dict[str, Callable[..., str]] = {
    "casefold": str.casefold,
    "readable_query": readable_query,
    "stems": lambda text, lang: " ".join(indexed_stems(text, lang)),
}


class LibraryFile:
    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise LibraryError(
                f"A library needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or newer, and this "
                f"Python has {sqlite3.sqlite_version}. Install a newer Python."
            )
        self.path = path
        self._db = open_database(path, "library", APPLICATION_ID, MIGRATIONS, _FUNCTIONS)
        self._way_giver, self.results = WayGiver(self._db, path), KeptResults()
        self._db.row_factory = sqlite3.Row
        self._db.execute("PRAGMA foreign_keys = ON")
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")

    def writing(self) -> AbstractContextManager[None]:
        return transaction(self._db, self.path, asks_way=True)

    def writing_long(self) -> AbstractContextManager[None]:
        """Raises `GaveWayError`, with nothing written, if another writer comes meanwhile."""
        return self._way_giver.writing()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """One consistent view, whatever a writer does meanwhile."""
        with translating_errors(self.path):
            self._db.execute("SAVEPOINT snapshot")
            try:
                yield
            finally:
                if self._db.in_transaction:
                    self._db.execute("RELEASE snapshot")

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        with translating_errors(self.path), self._way_giver.statement():
            return self._db.execute(query, [_storable(value) for value in values]).fetchall()

    def column(self, query: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def mapping(self, query: str, *values: Any) -> dict[Any, Any]:
        """From the first column to the second."""
        return dict(map(tuple, self.rows(query, *values)))

    def value(self, query: str, *values: Any) -> Any:
        return next(iter(self.column(query, *values)), None)

    def run_many(self, query: str, rows: Iterable[Iterable[Any]]) -> None:
        with self._way_giver.statement():
            self._db.executemany(query, ([_storable(value) for value in row] for row in rows))

    def insert(self, table: str, values: dict[str, Any], verb: str = "INSERT") -> int:
        marks = ", ".join("?" * len(values))
        query = f"{verb} INTO {table} ({', '.join(values)}) VALUES ({marks}) RETURNING rowid"
        return int(self.value(query, *values.values()))

    def update(self, table: str, rowid: int, values: dict[str, Any]) -> None:
        changes = ", ".join(f"{column} = ?" for column in values)
        self.rows(f"UPDATE {table} SET {changes} WHERE rowid = ?", *values.values(), rowid)

    def compact(self) -> None:
        """Give back the space of what was deleted, and leave nothing of it in the file."""
        self.rows("INSERT INTO article_stems (article_stems) VALUES ('optimize')")
        self.rows("VACUUM")
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def make_private(self) -> None:
        """A new library is that already, but one that was copied may not be."""
        if sys.platform == "win32":  # a file has its folder's rights there, and no mode
            return
        with translating_errors(self.path):
            for path in (Path(f"{self.path.resolve()}{side}") for side in ("", *SIDE_FILES)):
                if path.exists() and path.stat().st_mode & 0o007:
                    path.chmod(path.stat().st_mode & 0o700)

    def copy_to(self, path: Path) -> None:
        """Write one consistent state to a new file that only its owner can read. No writer has to wait."""
        path.touch(mode=0o600)
        with translating_errors(path.parent), closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)
            (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise DamagedFileError(f"{self.path} is damaged, so no backup was made: {verdict}.")

    def close(self) -> None:
        self._db.close()


@overload
def time_of(seconds: float) -> datetime: ...
@overload
def time_of(seconds: None) -> None: ...
def time_of(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def vector_of(blob: bytes) -> Array:
    return np.frombuffer(blob, "<f2")


def _storable(value: Any) -> Any:
    """Times are stored as seconds, vectors in half precision, and lists and tables as JSON."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, datetime):
        return value.timestamp()
    if isinstance(value, np.ndarray):
        return value.astype("<f2").tobytes()
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, default=datetime.timestamp)
    return value
