"""From what the user named to one collection."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from shluk.bookmarks.read.browsers import note_unread_twins
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import Bookmark, Collection
from shluk.errors import InputError
from shluk.formats.columns import Columns
from shluk.formats.output import input_paths
from shluk.progress import log

Input = str | Path | Bookmark | Collection


def listed_inputs(inputs: Input | Iterable[Input]) -> list[Input]:
    return [inputs] if isinstance(inputs, Input) else list(inputs)


def read_collection(
    inputs: Input | Iterable[Input], chosen_columns: Mapping[str, str] | None = None
) -> Collection:
    whole, failures, columns = Collection(), [], Columns("bookmarks", chosen_columns)
    listed = listed_inputs(inputs)
    note_unread_twins(input_paths(listed))
    for each in listed:
        try:
            part = read_bookmarks(each, columns) if isinstance(each, str | Path) else each
            whole.extend(part if isinstance(part, Collection) else Collection([part]))
        except InputError as error:
            failures.append(error)
    last = failures.pop() if failures and not whole.entries else None
    for failure in failures:
        log.warning("%s", failure)
    if last:
        raise last
    columns.report()
    return whole
