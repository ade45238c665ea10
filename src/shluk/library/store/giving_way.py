"""A long transaction that gives way to other writers, so that nobody waits for a poll.

It is rolled back as soon as one waits, also in the middle of a computation. Its caller then tries
again, and is quick if it has remembered what it computed.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from shluk.database import transaction, waiting_mark

Result = TypeVar("Result")
_WATCH_SECONDS = 0.03
# A mark that stays for longer was left by a writer that has died.
_LONGEST_ENTRY_SECONDS = 1.0


class GaveWayError(Exception):
    """The transaction was rolled back for another writer."""


class WayGiver:
    """Guards one connection. Every statement on it runs inside `statement()`."""

    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self._path = db, path
        self._lock, self._has_given_way = threading.RLock(), False

    @contextmanager
    def statement(self) -> Iterator[None]:
        with self._lock:
            if self._has_given_way:
                raise GaveWayError
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._let_others_in()
        try:
            with transaction(self._db, self._path):
                with self._watching():
                    yield
                if self._has_given_way:
                    raise GaveWayError
        finally:
            self._has_given_way = False

    @contextmanager
    def _watching(self) -> Iterator[None]:
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(done,), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _watch(self, done: threading.Event) -> None:
        mark = waiting_mark(self._path)
        while not done.wait(_WATCH_SECONDS):
            if mark.exists():
                with self._lock:
                    self._has_given_way = True
                    if self._db.in_transaction:
                        self._db.execute("ROLLBACK")
                return

    def _let_others_in(self) -> None:
        mark, deadline = waiting_mark(self._path), time.monotonic() + _LONGEST_ENTRY_SECONDS
        while mark.exists() and time.monotonic() < deadline:
            time.sleep(_WATCH_SECONDS)
        with suppress(OSError):
            mark.unlink()


class KeptResults:
    """What a transaction has computed, in case it must be made again."""

    def __init__(self) -> None:
        self._by_inputs: dict[Hashable, Any] | None = None

    @contextmanager
    def kept(self) -> Iterator[None]:
        self._by_inputs = {}
        try:
            yield
        finally:
            self._by_inputs = None

    def once(self, inputs: Hashable, compute: Callable[[], Result]) -> Result:
        """While results are kept, the same `inputs` are not computed twice."""
        if self._by_inputs is None:
            return compute()
        if inputs not in self._by_inputs:
            self._by_inputs[inputs] = compute()
        return cast(Result, self._by_inputs[inputs])
