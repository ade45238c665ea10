"""A file's items, whether it is CSV, a workbook, JSON or JSON Lines."""

from shluk.errors import InputError
from shluk.formats.cells import Items
from shluk.formats.columns import column_hint
from shluk.formats.files import ZIP_MAGIC, is_archive, read_text
from shluk.formats.nested import json_values, looks_like_json, nested_items
from shluk.formats.services import Vocabulary
from shluk.formats.tables import csv_items
from shluk.formats.workbooks import workbook_items


def read_items(name: str, data: bytes, words: Vocabulary) -> Items:
    if is_archive(name, data):
        raise InputError(f"{name}: a ZIP archive. Unpack it and pass the files inside.")
    if data.startswith(ZIP_MAGIC):
        # A title with a link behind it is a bookmark.
        for_links = words.job == "bookmarks"
        wanted = words.names("url", "title") if for_links else words.essential_names
        items = workbook_items(name, data, wanted, links_alone=for_links)
    elif looks_like_json(text := read_text(name, data)):
        items = nested_items(name, json_values(name, text), words)
    else:
        items = csv_items(name, text, words.essential_names) if text.strip() else Items()
    if items is None:
        raise no_header(name, words)
    return items


def no_header(name: str, words: Vocabulary) -> InputError:
    wanted = " or ".join(words.chosen.get(field, field) for field in words.essential[:2])
    return InputError(f"{name}: no header with a column such as {wanted}.{column_hint(words.job)}")
