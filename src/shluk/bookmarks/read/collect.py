"""From what the user named to one collection."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from shluk.bookmarks.read import rows
from shluk.bookmarks.read.browsers import note_unread_twins
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import Bookmark, Collection
from shluk.errors import InputError
from shluk.formats.read.columns import Columns, Table
from shluk.formats.read.fields import GivenFields
from shluk.formats.read.frames import Frame, Rows, as_inputs, no_input_error
from shluk.formats.write.output import input_paths
from shluk.progress import log

BookmarkInput = str | Path | Bookmark | Collection | Mapping[str, Any] | Frame


def read_collection(
    inputs: BookmarkInput | Iterable[BookmarkInput], chosen_columns: Mapping[str, str] | None = None
) -> Collection:
    """All inputs as one. An unreadable file is a notice, unless no other input has anything."""
    columns = Columns("bookmarks", chosen_columns)
    sources: list[BookmarkInput] = as_inputs(inputs)
    note_unread_twins(input_paths(sources))
    whole = Collection()
    failures = []
    for position, source in enumerate(sources):
        if not isinstance(source, str | Path):
            whole.extend(_given_collection(source, position, columns))
            continue
        try:
            whole.extend(read_bookmarks(source, columns))
        except InputError as error:
            failures.append(error)
    fatal = failures.pop() if failures and not whole.entries else None
    for failure in failures:
        log.warning("%s", failure)
    if fatal:
        raise fatal
    columns.report()
    return whole


def _given_collection(source: object, position: int, columns: Columns) -> Collection:
    if isinstance(source, Collection):
        return source
    if isinstance(source, Rows):
        return rows.read(Table(source.name, source.items, columns))
    if not isinstance(source, Bookmark):
        raise no_input_error(source, position, "a Bookmark")
    given = GivenFields(source, position)
    link = replace(
        source,
        **given.texts("url", "title", "note", "keyword", "lang"),
        folder=given.names("folder"),
        tags=given.names("tags"),
        added=given.time("added"),
        modified=given.time("modified"),
    )
    return Collection([link])
