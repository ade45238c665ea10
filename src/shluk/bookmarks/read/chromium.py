"""The `Bookmarks` file of Chrome, Edge, Brave, Opera, Vivaldi and their kin."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from shluk.bookmarks.read.fields import VIVALDI_SEPARATOR, below, saved_time
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, LeftOut, Root
from shluk.formats.read.cells import Row, cell_text

_MICROSECONDS_FROM_1601 = 11_644_473_600_000_000
_MOST_TIME_DIGITS = 20


def read(name: str, document: Row) -> Collection:
    collection = Collection()

    def walk(node: Row, path: FolderPath, root: Root) -> Iterator[Bookmark | Folder]:
        title = cell_text(node.get("name"))
        url = cell_text(node.get("url"))
        added = _time(node.get("date_added"))
        vivaldi = node["meta_info"] if isinstance(node.get("meta_info"), dict) else {}
        note = cell_text(vivaldi.get("Description"))
        if vivaldi.get("Bookmarkbar") == "true" and not path:
            root = Root.TOOLBAR
        if url and url != VIVALDI_SEPARATOR:
            keyword = cell_text(vivaldi.get("Nickname"))
            yield Bookmark(url, title, path, root, note=note, added=added, keyword=keyword)
        if "children" in node:
            path = below(name, path, title)
            modified = _time(node.get("date_modified"))
            yield Folder(path, root, note=note, added=added, modified=modified)
            for _, child in _nodes(node["children"]):
                yield from walk(child, path, root)
        elif not url and node.get("type") != "folder":
            collection.left_out[LeftOut.NO_ADDRESS] += 1

    for key, top in _nodes(document["roots"]):
        if top.get("children") or top.get("url"):
            root = Root.TOOLBAR if key == "bookmark_bar" else Root.OTHER
            part = Collection(list(walk(top, (), root)))
            if key == "trash":
                collection.left_out[LeftOut.TRASH] += len(part.bookmarks)
            else:
                collection.extend(part)
    return collection


def _nodes(value: Any, key: str = "") -> Iterator[tuple[str, Row]]:
    """The outermost links and folders in any structure, each with the key that it lies under."""
    if isinstance(value, list):
        for member in value:
            yield from _nodes(member, key)
    elif isinstance(value, dict):
        if "children" in value or "url" in value or value.get("type") in ("url", "folder"):
            yield key, value
        else:
            for inner_key, inner in value.items():
                yield from _nodes(inner, key if key == "trash" else inner_key)


def _time(value: Any) -> datetime | None:
    digits = cell_text(value)[:_MOST_TIME_DIGITS]
    return saved_time(int(digits) - _MICROSECONDS_FROM_1601) if digits.isdecimal() else None
