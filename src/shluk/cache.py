"""What the caches in the user's cache folder share: one table in a file that can be thrown away."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from shluk.database import open_database, translating_errors
from shluk.errors import DamagedFileError
from shluk.paths import cache_folder
from shluk.progress import log

APPLICATION_ID = 0x73686C43  # "shlC"
CACHE_FOLDERS = ("experiment-models", "encoders")
CACHE_PARTS = ("vectors", "pages", "translations", *CACHE_FOLDERS)


class Cache:
    """One table in a file of its own, which starts afresh if it turns out to be damaged."""

    table: str
    migrations: tuple[str, ...]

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
        rows = self._select(f"SELECT count(*) FROM {self.table}")
        return int(rows[0][0]) if rows else 0

    def _open(self) -> None:
        self.db = open_database(self.path, "cache", APPLICATION_ID, self.migrations)
        self.db.execute("PRAGMA synchronous = NORMAL")

    def _start_afresh(self) -> None:
        log.warning("The cache %s was damaged, so it is built again.", self.path)
        clear_cache(self.table)
        self._open()

    @contextmanager
    def _rebuilding_if_damaged(self) -> Iterator[None]:
        try:
            yield
        except DamagedFileError:
            self.db.close()
            self._start_afresh()

    def _select(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        with self._rebuilding_if_damaged(), translating_errors(self.path):
            return self.db.execute(query, values).fetchall()
        return []


def clear_cache(part: str) -> None:
    """Delete the database or the folder of one of `CACHE_PARTS`."""
    with translating_errors(cache_folder()):
        for suffix in (".db", ".db-wal", ".db-shm"):
            (cache_folder() / f"{part}{suffix}").unlink(missing_ok=True)
        if part in CACHE_FOLDERS and (cache_folder() / part).is_dir():
            shutil.rmtree(cache_folder() / part)
