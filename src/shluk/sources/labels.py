"""Which group each item is in: gold labels, or a result to be scored against them."""

from dataclasses import dataclass
from pathlib import Path

from shluk.errors import InputError
from shluk.sources.articles import ID_COLUMNS, URL_COLUMNS, listed_rows
from shluk.sources.files import read_bytes
from shluk.sources.tables import Located, Row, cell, list_cell, read_rows
from shluk.text.language import language_code

STORY_COLUMNS = ("story", "cluster")


@dataclass(frozen=True)
class Label:
    id: str
    url: str
    lang: str
    # A story's name, or a folder's path. Empty where the row has no label.
    group: tuple[str, ...]


def labelled_rows(path: str | Path) -> list[Located]:
    rows = list(read_rows(str(path), read_bytes(path), (*STORY_COLUMNS, "folder")))
    if len(rows) == 1:
        rows = listed_rows(str(path), rows[0][1]) or rows
    if not any(column in row for _, row in rows for column in (*STORY_COLUMNS, "folder")):
        raise InputError(f"{path}: no row has a story, cluster or folder.")
    return rows


def read_labels(path: str | Path) -> list[Label]:
    return [_label(row) for _, row in labelled_rows(path)]


def _label(row: Row) -> Label:
    story = cell(row, *STORY_COLUMNS)
    group = (story,) if story else list_cell(row.get("folder"))
    return Label(
        cell(row, *ID_COLUMNS), cell(row, *URL_COLUMNS), language_code(cell(row, "lang")), group
    )
