"""Bookmarks from any supported export, recognised by its content."""

import re
from pathlib import Path

from shluk.bookmarks.read import chromium, firefox, netscape, notes, rows, safari, xbel
from shluk.bookmarks.records import Collection
from shluk.errors import InputError
from shluk.formats.read.cells import Items, plain_name
from shluk.formats.read.columns import Columns, Table
from shluk.formats.read.files import files_in_archive, is_archive, read_bytes, read_text
from shluk.formats.read.items import read_items
from shluk.formats.read.kinds import ZIP_MAGIC
from shluk.formats.read.lists import looks_like_address
from shluk.formats.read.nested import json_values, looks_like_json, nested_items, xml_values
from shluk.formats.read.services import Vocabulary
from shluk.formats.read.tables import csv_items
from shluk.formats.read.xml import is_html_root, root_name
from shluk.progress import first_few, log

MOST_NAMED = 20
_EXPORTED_HTML = re.compile(
    r"NETSCAPE-Bookmark|<dt>\s*<(?:a|h3)\b|<a [^<>]*time_added=", re.IGNORECASE
)
_LISTED_LINK = re.compile(r"<li>\s*<a\s", re.IGNORECASE)
# How many characters from the start of a text these two are looked for.
_EXPORTED_HTML_REACH = 20_000
_LISTED_LINK_REACH = 5000


def read_bookmarks(path: str | Path, columns: Columns | None = None) -> Collection:
    name = str(path)
    data = read_bytes(path)
    columns = columns or Columns("bookmarks")
    if is_archive(data):
        return _from_archive(name, data, columns)
    return _from_file(name, data, columns)


def _from_archive(name: str, data: bytes, columns: Columns) -> Collection:
    members = list(files_in_archive(name, data))
    only_notes = all(_is_note_name(member) for member, _ in members)
    # Beside other files only exports are read, since any page or record may hold an address.
    exports_only = len(members) > 1 and not only_notes
    whole = Collection()
    unread = []
    for member, content in members:
        try:
            whole.extend(_from_file(member, content, columns, exports_only))
        except InputError as error:
            cause = error.cause.removeprefix(f"{member}: ").partition(". ")[0].rstrip(".")
            unread.append(f"{member.removeprefix(f'{name}/')} ({cause})")
    listing = first_few(unread, MOST_NAMED)
    if not whole.bookmarks:
        raise InputError(f"{name}: no links were found in the archive. {listing}")
    if unread:
        log.warning("%s: not read: %s.", name, listing)
    return whole


def _is_note_name(name: str) -> bool:
    return name.lower().endswith(".txt") or notes.is_markdown_name(name)


def _from_file(name: str, data: bytes, columns: Columns, exports_only: bool = False) -> Collection:
    try:
        collection = _by_content(name, data, columns, exports_only)
    except (TypeError, AttributeError) as error:  # a known format, with a value of the wrong type
        raise InputError(f"{name}: the export is damaged ({error}).") from error
    except RecursionError as error:
        raise InputError(f"{name}: nested too deeply.") from error
    if not collection.bookmarks:
        raise InputError(f"{name}: no links were found in it.")
    return collection


def _by_content(name: str, data: bytes, columns: Columns, exports_only: bool) -> Collection:
    content = _read_content(name, data, columns.vocabulary, exports_only)
    if isinstance(content, Collection):
        return content
    return rows.read(Table(name, content, columns), exports_only)


def _read_content(
    name: str, data: bytes, vocabulary: Vocabulary, exports_only: bool
) -> Collection | Items:
    """The collection in a format that has its own reader, or else the rows of a table."""
    if data.startswith(firefox.SQLITE_MAGIC):
        return firefox.read_places(name, data)
    if data.startswith(firefox.LZ4_MAGIC):
        data = firefox.decompress(name, data)
    if data.startswith(safari.BINARY_MAGIC):
        return safari.read(name, data)
    if data.startswith(ZIP_MAGIC):
        return read_items(name, data, vocabulary)
    text = read_text(name, data)
    if notes.is_markdown_name(name) and not exports_only:
        return notes.read_markdown(text)
    if looks_like_json(text):
        return _read_json(name, text, vocabulary)
    root = root_name(text)
    if root == "plist":
        return safari.read(name, data)
    if root == "xbel":
        return xbel.read(name, text)
    return _read_other_text(name, text, root, vocabulary, exports_only)


def _read_json(name: str, text: str, vocabulary: Vocabulary) -> Collection | Items:
    values = json_values(name, text)
    if len(values) == 1:
        _, document = values[0]
        if isinstance(document, dict) and isinstance(document.get("roots"), dict):
            return chromium.read(name, document)
        if isinstance(document, dict) and firefox.is_backup(document):
            return firefox.read_backup(name, document)
    return nested_items(name, values, vocabulary)


def _read_other_text(
    name: str, text: str, root: str, vocabulary: Vocabulary, exports_only: bool
) -> Collection | Items:
    """CSV, HTML, XML records, Markdown or plain text. `root` is its first element, if it has one."""
    if not root:
        first_line = text.lstrip().partition("\n")[0]
        rows.refuse_other_data(name, re.split(r"[,;\t]", first_line))
        if items := _csv_with_addresses(name, text, vocabulary):
            return items
    if _EXPORTED_HTML.search(text[:_EXPORTED_HTML_REACH]):
        return netscape.read(name, text)
    is_markdown = notes.has_markdown_links(text) or notes.has_markdown_table(text)
    if root and not is_markdown and not is_html_root(root):
        return nested_items(name, xml_values(name, text), vocabulary)
    if exports_only:
        raise InputError(f"{name}: not a bookmark export.")
    if is_markdown and root != "html":
        return notes.read_markdown(text)
    if root or _LISTED_LINK.search(text[:_LISTED_LINK_REACH]):
        return netscape.read(name, text)
    return notes.read_plain(name, text)


def _csv_with_addresses(name: str, text: str, vocabulary: Vocabulary) -> Items | None:
    """The text's rows. None for notes in which a line such as "Link" only looks like a header."""
    if notes.has_markdown_table(text):
        return None
    items = csv_items(name, text, vocabulary.address_names)
    if not items:
        return None
    address_cells = (
        value.strip()
        for item in items.found
        for heading, value in item.row.items()
        if plain_name(heading) in vocabulary.address_names
    )
    if "://" in text and not any(map(looks_like_address, address_cells)):
        return None
    return items
