"""The `Bookmarks` file of Chrome, Edge and their kin."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from shluk.records import Bookmark, Collection, Folder, FolderPath, Root
from shluk.sources.bookmarks.fields import below, saved_time

_MICROSECONDS_FROM_1601 = 11_644_473_600_000_000


def read(name: str, document: dict[str, Any]) -> Collection:
    def walk(node: dict[str, Any], path: FolderPath, root: Root) -> Iterator[Bookmark | Folder]:
        title, added = str(node.get("name") or ""), _time(node.get("date_added"))
        if "url" in node:
            yield Bookmark(str(node["url"]), title, path, root, added=added)
            return
        path = below(name, path, title)
        yield Folder(path, root, added=added, modified=_time(node.get("date_modified")))
        for child in node.get("children") or ():
            yield from walk(child, path, root)

    return Collection(
        [
            entry
            for key, node in document["roots"].items()
            if isinstance(node, dict) and node.get("children")
            for entry in walk(node, (), Root.TOOLBAR if key == "bookmark_bar" else Root.OTHER)
        ]
    )


def _time(value: Any) -> datetime | None:
    return saved_time(int(value) - _MICROSECONDS_FROM_1601) if str(value).isdecimal() else None
