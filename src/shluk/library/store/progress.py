"""How far a library has come, by which an earlier backup is told from a later state."""

import sqlite3
from contextlib import closing
from pathlib import Path

from shluk.library.store import facts
from shluk.library.store.file import LibraryFile

# Counters that only ever rise.
_COUNTERS = """SELECT name, seq FROM sqlite_sequence
    UNION SELECT name, CAST(value AS INTEGER) FROM facts WHERE name = 'bookmarks_revision'"""


def is_earlier_state(path: Path, file: LibraryFile) -> bool:
    """Whether another file, which is not changed, is this library as it is now or was before."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as other:
            identity = other.execute("SELECT value FROM facts WHERE name = 'identity'").fetchone()
            then = other.execute(_COUNTERS).fetchall()
    except sqlite3.Error:
        return False
    now = file.mapping(_COUNTERS)
    is_same = identity == (facts.IDENTITY.of(file),)
    return is_same and all(count <= now.get(name, 0) for name, count in then)
