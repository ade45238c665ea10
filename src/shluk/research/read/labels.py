"""Which group each item is in: gold labels, or a result to be scored against them."""

import re
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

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


def plain_number(text: str) -> str:
    """Spreadsheets and data frames write 1 as 1.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


def label_text(written: str) -> str:
    """The same however a label was typed or saved."""
    return plain_number(" ".join(normalize("NFC", written).casefold().split()))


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
    story = label_text(record.text("story"))
    group = (story,) if story else record.first_list("folder")
    lang = language_code(record.text("lang"))
    return Label(
        record.text("id"), record.text("url"), lang, group, label_text(record.text("affair"))
    )
