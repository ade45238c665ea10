"""Bookmarks from any supported export, recognised by its content."""

import re
from pathlib import Path

from shluk.bookmarks.read import chromium, firefox, netscape, notes, rows, safari, xbel
from shluk.bookmarks.records import Collection
from shluk.errors import InputError
from shluk.formats.cells import Items, plain_name
from shluk.formats.columns import Columns, Table
from shluk.formats.files import ZIP_MAGIC, files_in_archive, is_archive, read_bytes, read_text
from shluk.formats.items import read_items
from shluk.formats.lists import looks_like_address
from shluk.formats.nested import json_values, looks_like_json, nested_items, xml_values
from shluk.formats.services import Vocabulary
from shluk.formats.tables import csv_items
from shluk.formats.xml import is_html_root, root_name
from shluk.progress import first_few, log

MOST_NAMED = 20
_EXPORTED_HTML = re.compile(
    r"NETSCAPE-Bookmark|<dt>\s*<(?:a|h3)\b|<a [^<>]*time_added=", re.IGNORECASE
)


def read_bookmarks(path: str | Path, columns: Columns | None = None) -> Collection:
    name, data, columns = str(path), read_bytes(path), columns or Columns("bookmarks")
    if is_archive(name, data):
        return _from_archive(name, data, columns)
    return _from_file(name, data, columns)


def _from_archive(name: str, data: bytes, columns: Columns) -> Collection:
    """Beside other files only exports are read, since any page or record may hold an address."""
    members = list(files_in_archive(name, data))
    only_notes = all(m.lower().endswith(".txt") or notes.is_markdown_name(m) for m, _ in members)
    exports_only = len(members) > 1 and not only_notes
    whole, unread = Collection(), []
    for member, content in members:
        try:
            whole.extend(_from_file(member, content, columns, exports_only))
        except InputError as error:
            cause = str(error).removeprefix(f"{member}: ").partition(". ")[0].rstrip(".")
            unread.append(f"{member.removeprefix(f'{name}/')} ({cause})")
    listing = first_few(unread, MOST_NAMED)
    if not whole.bookmarks:
        raise InputError(f"{name}: no links were found in the archive. {listing}")
    if unread:
        log.warning("%s: not read: %s.", name, listing)
    return whole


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
    words = columns.vocabulary

    def from_table(items: Items) -> Collection:
        return rows.read(Table(name, items, columns), exports_only)

    if data.startswith(firefox.SQLITE_MAGIC):
        return firefox.read_places(name, data)
    if data.startswith(firefox.LZ4_MAGIC):
        data = firefox.decompress(name, data)
    if data.startswith(b"bplist"):
        return safari.read(name, data)
    if data.startswith(ZIP_MAGIC):
        return from_table(read_items(name, data, words))
    text = read_text(name, data)
    if notes.is_markdown_name(name) and not exports_only:
        return notes.read_markdown(text)
    if looks_like_json(text):
        values = json_values(name, text)
        document = values[0][1] if len(values) == 1 and isinstance(values[0][1], dict) else {}
        if isinstance(document.get("roots"), dict):
            return chromium.read(name, document)
        if firefox.is_backup(document):
            return firefox.read_backup(name, document)
        return from_table(nested_items(name, values, words))
    root = root_name(text)
    if root == "plist":
        return safari.read(name, data)
    if root == "xbel":
        return xbel.read(name, text)
    if not root:
        rows.refuse_other_data(name, re.split(r"[,;\t]", text.lstrip().partition("\n")[0]))
    if not root and (items := _csv_with_addresses(name, text, words)):
        return from_table(items)
    if _EXPORTED_HTML.search(text, 0, 20_000):
        return netscape.read(name, text)
    is_markdown = notes.has_markdown_links(text) or notes.has_markdown_table(text)
    if root and not is_markdown and not is_html_root(root):
        return from_table(nested_items(name, xml_values(name, text), words))
    if exports_only:
        raise InputError(f"{name}: not a bookmark export.")
    if is_markdown and root != "html":
        return notes.read_markdown(text)
    if root or re.search(r"(?i)<li>\s*<a\s", text[:5000]):
        return netscape.read(name, text)
    return notes.read_plain(name, text)


def _csv_with_addresses(name: str, text: str, words: Vocabulary) -> Items | None:
    """None for notes in which a line such as "Link" only looks like a header."""
    if notes.has_markdown_table(text) or not (items := csv_items(name, text, words.address_names)):
        return None
    cells = (
        value
        for item in items.found
        for heading, value in item.row.items()
        if plain_name(heading) in words.address_names
    )
    return items if "://" not in text or any(looks_like_address(c.strip()) for c in cells) else None
