"""Changing the rows of the bookmark collection, so that each edit can be undone."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Literal

from shluk.library.records import BookmarkEdit
from shluk.library.store.facts import BOOKMARKS_REVISION, Fact
from shluk.library.store.file import LibraryFile, time_of

# So many edits can be undone.
KEPT_EDITS = 200
Table = Literal["links", "folders", "saved_folders"]
# The values of all columns but the id.
Row = Mapping[str, Any]


class Change:
    """One edit's writes, with what each has replaced."""

    def __init__(self, file: LibraryFile) -> None:
        self._file = file
        self._before: dict[tuple[Table, int], Row | None] = {}

    def put(self, table: Table, id_: int | None, row: Row, old: Row | None) -> int:
        """Write a row unless it is as `old`. Returns its id, which is a new one if it had none."""
        if id_ is None or row != old:
            id_ = self._file.insert(table, {"id": id_, **row}, "REPLACE")
            self._before.setdefault((table, id_), old)
        return id_

    def delete(self, table: Table, id_: int, old: Row) -> None:
        self._file.rows(f"DELETE FROM {table} WHERE id = ?", id_)
        self._before.setdefault((table, id_), old)

    def finish(self, edit: str, facts: Mapping[str, object]) -> None:
        """If `edit` describes the change, and there was one, it can be undone."""
        if edit and self._before:
            before = {
                "rows": [[*place, row] for place, row in self._before.items()],
                "facts": {name: Fact(name).of(self._file) for name in facts},
            }
            values = {"description": edit, "made": datetime.now(UTC), "before": before}
            self._file.insert("bookmark_edits", values)
            newest = "SELECT id FROM bookmark_edits ORDER BY id DESC LIMIT ?"
            self._file.rows(f"DELETE FROM bookmark_edits WHERE id NOT IN ({newest})", KEPT_EDITS)
        for name, value in facts.items():
            Fact[object](name).set(self._file, value)
        BOOKMARKS_REVISION.set(self._file, BOOKMARKS_REVISION.of(self._file) + 1)


def edits(file: LibraryFile) -> list[BookmarkEdit]:
    """The last first."""
    rows = file.rows("SELECT id, description, made FROM bookmark_edits ORDER BY id DESC")
    return [BookmarkEdit(number, text, time_of(made)) for number, text, made in rows]


def undo(file: LibraryFile, number: int) -> None:
    """Take back the last edit, which has this number. What is known of the pages stays."""
    before = json.loads(
        file.value("DELETE FROM bookmark_edits WHERE id = ? RETURNING before", number)
    )
    for table, id_, row in before["rows"]:
        page = table == "links" and file.value("SELECT page FROM links WHERE id = ?", id_)
        file.rows(f"DELETE FROM {table} WHERE id = ?", id_)
        if row:
            file.insert(table, {"id": id_, **row, **({"page": page} if page else {})}, "REPLACE")
    Change(file).finish("", before["facts"])


def forget_edits(file: LibraryFile) -> None:
    file.rows("DELETE FROM bookmark_edits")
