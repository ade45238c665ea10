"""From what the user named to one collection."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from shluk.bookmarks.read.browsers import note_unread_twins
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import Bookmark, Collection
from shluk.errors import InputError
from shluk.formats.columns import Columns
from shluk.formats.files import as_list
from shluk.formats.output import input_paths
from shluk.progress import log

BookmarkInput = str | Path | Bookmark | Collection


def read_collection(
    inputs: BookmarkInput | Iterable[BookmarkInput], chosen_columns: Mapping[str, str] | None = None
) -> Collection:
    """All inputs as one. An unreadable file is a notice, unless no other input has anything."""
    columns = Columns("bookmarks", chosen_columns)
    sources: list[BookmarkInput] = as_list(inputs)
    note_unread_twins(input_paths(sources))
    whole = Collection()
    failures = []
    for source in sources:
        try:
            whole.extend(_as_collection(source, columns))
        except InputError as error:
            failures.append(error)
    fatal = failures.pop() if failures and not whole.entries else None
    for failure in failures:
        log.warning("%s", failure)
    if fatal:
        raise fatal
    columns.report()
    return whole


def _as_collection(source: BookmarkInput, columns: Columns) -> Collection:
    if isinstance(source, str | Path):
        return read_bookmarks(source, columns)
    if isinstance(source, Collection):
        return source
    return Collection([source])
