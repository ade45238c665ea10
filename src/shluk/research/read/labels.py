"""Which group each item is in: gold labels, or a result to be scored against them."""

from dataclasses import dataclass
from pathlib import Path

from shluk.errors import InputError
from shluk.formats.read.cells import Items
from shluk.formats.read.columns import Columns, Record, Table
from shluk.formats.read.files import read_bytes
from shluk.formats.read.items import read_items
from shluk.formats.read.services import vocabulary
from shluk.text.languages import language_code


@dataclass(frozen=True)
class Label:
    id: str
    url: str
    lang: str
    # A story's name, or a folder's path. Empty where the row has no label.
    group: tuple[str, ...]
    affair: str = ""


def read_labels(path: str | Path) -> list[Label]:
    return labels_of(str(path), labelled_items(path))


def labelled_items(path: str | Path) -> Items:
    return read_items(str(path), read_bytes(path), vocabulary("labels"))


def labels_of(name: str, items: Items) -> list[Label]:
    table = Table(name, items, Columns("labels"))
    if not table.usable:
        raise InputError(f"{name}: no row has a story, cluster or folder.")
    return [_label(record) for record in table.records()]


def _label(record: Record) -> Label:
    story = record.text("story")
    group = (story,) if story else record.first_list("folder")
    lang = language_code(record.text("lang"))
    return Label(record.text("id"), record.text("url"), lang, group, record.text("affair"))
