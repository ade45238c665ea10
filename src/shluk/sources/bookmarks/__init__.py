"""Bookmarks from any supported export, recognised by its content."""

import re
from pathlib import Path

from shluk.errors import InputError
from shluk.records import Collection
from shluk.sources.articles import listed_rows
from shluk.sources.bookmarks import chromium, firefox, netscape, rows, safari, xbel
from shluk.sources.files import read_bytes
from shluk.sources.tables import ZIP_MAGIC, json_document, looks_like_json, read_rows, text_rows
from shluk.sources.xml import root_name
from shluk.text.clean import decode


def read_bookmarks(path: str | Path) -> Collection:
    name = str(path)
    try:
        collection = _by_content(name, read_bytes(path))
    except (TypeError, AttributeError) as error:  # a known format, with a value of the wrong type
        raise InputError(f"{name}: the export is damaged ({error}).") from error
    if not collection.bookmarks:
        raise InputError(f"{name}: no links were found in it.")
    return collection


def _by_content(name: str, data: bytes) -> Collection:
    if data.startswith(firefox.SQLITE_MAGIC):
        return firefox.read_places(name, data)
    if data.startswith(firefox.LZ4_MAGIC):
        data = firefox.decompress(name, data)
    if data.startswith(b"bplist"):
        return safari.read(name, data)
    if data.startswith(ZIP_MAGIC):
        return rows.read(name, read_rows(name, data, rows.URL_COLUMNS))
    text = decode(data, html=True)
    root = root_name(text)
    if root == "plist":
        return safari.read(name, data)
    if root == "xbel":
        return xbel.read(name, text)
    if root or (
        not looks_like_json(text) and re.search(r"<(dt|li)>\s*<a\s", text[:5000], re.IGNORECASE)
    ):
        return netscape.read(name, text)
    document = json_document(name, text) if looks_like_json(text) else None
    if isinstance(document, dict) and "roots" in document:
        return chromium.read(name, document)
    if isinstance(document, dict) and "children" in document:
        return firefox.read_backup(name, document)
    if rows.is_plain_list(text):
        return rows.read_plain_list(name, text)
    return rows.read(name, listed_rows(name, document) or text_rows(name, text, rows.URL_COLUMNS))
