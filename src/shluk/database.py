"""Opening SQLite files: private to their owner, identified, versioned and migrated."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from shluk.errors import DamagedFileError, LibraryError

WAIT_SECONDS = 60.0
_ASKING_MILLISECONDS = 20
# A script, or the scripts and functions that make one version together.
Migration = str | tuple[str | Callable[[sqlite3.Connection], None], ...]


def open_database(
    path: Path,
    kind: str,
    application_id: int,
    migrations: Sequence[Migration],
    functions: Mapping[str, Callable[..., str]] | None = None,
) -> sqlite3.Connection:
    """Connect to a file, which is created or migrated if need be.

    Schema version N is the result of the first N `migrations`. SQL can call the `functions`.
    """
    with translating_errors(path):
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        db = sqlite3.connect(path, WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            for name, function in (functions or {}).items():
                db.create_function(name, -1, function, deterministic=True)
            _migrate(db, path, kind, application_id, migrations)
        except BaseException:
            db.close()
            raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection, path: Path, asks_way: bool = False) -> Iterator[None]:
    """All of the block's writes or none. Waits for another writer to finish."""
    with translating_errors(path):
        _begin(db, path, asks_way)
        try:
            yield
            db.execute("COMMIT")
        finally:
            if db.in_transaction:
                db.execute("ROLLBACK")


def waiting_mark(path: Path) -> Path:
    """A file that exists while a writer waits, so that a long one can give way to it."""
    return path.resolve().with_name(f"{path.resolve().name}-waiting")


def _begin(db: sqlite3.Connection, path: Path, asks_way: bool) -> None:
    deadline, has_asked = time.monotonic() + WAIT_SECONDS, False
    db.execute(f"PRAGMA busy_timeout = {_ASKING_MILLISECONDS}")
    try:
        while True:
            try:
                db.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if (
                    not error.sqlite_errorname.startswith("SQLITE_BUSY")
                    or time.monotonic() > deadline
                ):
                    raise
                if asks_way:
                    waiting_mark(path).touch(mode=0o600)
                    has_asked = True
    finally:
        db.execute(f"PRAGMA busy_timeout = {round(1000 * WAIT_SECONDS)}")
        if has_asked:
            with suppress(OSError):  # another writer may have it open
                waiting_mark(path).unlink()


@contextmanager
def translating_errors(path: Path) -> Iterator[None]:
    """Turn the block's system and SQLite errors into shluk's own, which name the file."""
    try:
        yield
    except OSError as error:
        raise LibraryError(f"{path}: {error.strerror or error}.") from error
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise DamagedFileError(f"{path}: {error}.") from error
        if name.startswith("SQLITE_BUSY"):
            cause = f"another process has been writing to it for over {WAIT_SECONDS:g} seconds"
        elif name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            cause = f"{error}. Is the disk full? What was stored before is intact"
        else:
            cause = str(error)
        raise LibraryError(f"{path}: {cause}.") from error


def _migrate(
    db: sqlite3.Connection,
    path: Path,
    kind: str,
    application_id: int,
    migrations: Sequence[Migration],
) -> None:
    newest = len(migrations)
    if _checked_version(db, path, kind, application_id, newest) == newest:
        return
    db.execute("PRAGMA journal_mode = WAL")
    with transaction(db, path):
        # Read again under the lock: another process may have been first.
        version = _checked_version(db, path, kind, application_id, newest)
        for migration in migrations[version:]:
            for step in [migration] if isinstance(migration, str) else migration:
                if isinstance(step, str):
                    _run_script(db, step)
                else:
                    step(db)
        db.execute(f"PRAGMA application_id = {application_id}")
        db.execute(f"PRAGMA user_version = {newest}")


def _checked_version(
    db: sqlite3.Connection, path: Path, kind: str, expected_id: int, newest: int
) -> int:
    """The file's schema version. A foreign or newer file is refused."""
    application_id, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application_id != expected_id and (application_id or version or tables):
        raise LibraryError(f"{path} is not a shluk {kind}. It was left untouched.")
    if version > newest:
        raise LibraryError(
            f"{path} was written by a newer shluk (format {version}; this one reads up to "
            f"{newest}). Upgrade shluk."
        )
    return int(version)


def _run_script(db: sqlite3.Connection, script: str) -> None:
    # executescript would commit the transaction first.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
