"""A file's items, whether it is CSV, a workbook, JSON or JSON Lines."""

from shluk.errors import InputError
from shluk.formats.read.cells import Items
from shluk.formats.read.columns import column_hint
from shluk.formats.read.files import open_zip, read_text
from shluk.formats.read.kinds import WORKBOOK, ZIP, kind_of_file
from shluk.formats.read.nested import json_values, looks_like_json, nested_items
from shluk.formats.read.services import Vocabulary
from shluk.formats.read.tables import csv_items
from shluk.formats.read.workbooks import workbook_items


def read_items(name: str, data: bytes, vocabulary: Vocabulary) -> Items:
    kind = kind_of_file(data)
    if kind == ZIP:
        open_zip(name, data)  # or it may be a damaged workbook
        raise InputError(f"{name}: a ZIP archive. Unpack it and pass the files inside.")
    if kind == WORKBOOK:
        items = _from_workbook(name, data, vocabulary)
    elif kind:
        raise InputError(f"{name}: {kind}, not a table.")
    else:
        items = _from_text(name, read_text(name, data), vocabulary)
    if items is None:
        raise no_header_error(name, vocabulary)
    return items


def no_header_error(name: str, vocabulary: Vocabulary) -> InputError:
    wanted = " or ".join(vocabulary.chosen.get(field, field) for field in vocabulary.essential[:2])
    return InputError(
        f"{name}: no header with a column such as {wanted}.", column_hint(vocabulary.job)
    )


def _from_workbook(name: str, data: bytes, vocabulary: Vocabulary) -> Items | None:
    if vocabulary.job == "bookmarks":
        # A title with a link behind it is a bookmark.
        return workbook_items(name, data, vocabulary.names("url", "title"), links_alone=True)
    return workbook_items(name, data, vocabulary.essential_names, links_alone=False)


def _from_text(name: str, text: str, vocabulary: Vocabulary) -> Items | None:
    if looks_like_json(text):
        return nested_items(name, json_values(name, text), vocabulary)
    if not text.strip():
        return Items()
    return csv_items(name, text, vocabulary.essential_names)
