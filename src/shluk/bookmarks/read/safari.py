"""Safari's `Bookmarks.plist`, binary or XML."""

import plistlib
import re
from collections.abc import Iterator
from typing import Any
from xml.parsers.expat import ExpatError

from shluk.bookmarks.read.fields import below, saved_time
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, Root
from shluk.errors import InputError
from shluk.formats.read.cells import cell_text

BINARY_MAGIC = b"bplist"
_ROOTS = {
    "BookmarksBar": ("Favorites", Root.TOOLBAR),
    "BookmarksMenu": ("Bookmarks Menu", Root.OTHER),
    "com.apple.ReadingList": ("Reading List", Root.OTHER),
}


def read(name: str, data: bytes) -> Collection:
    if not data.startswith(BINARY_MAGIC):
        data = re.sub(rb"(<date>[^<.]*)\.\d+", rb"\1", data)  # plistlib knows no fractions
    try:
        document = plistlib.loads(data)
    except (ValueError, LookupError, ExpatError, MemoryError) as error:
        raise InputError(f"{name}: the property list is damaged ({error}).") from error

    def walk(node: dict[str, Any], path: FolderPath, root: Root) -> Iterator[Bookmark | Folder]:
        if url := cell_text(node.get("URLString")):
            reading = node.get("ReadingList", {})
            yield Bookmark(
                url=url,
                title=cell_text(node.get("URIDictionary", {}).get("title")),
                folder=path,
                root=root,
                note=cell_text(reading.get("PreviewText")),
                added=saved_time(reading.get("DateAdded")),
                to_read="ReadingList" in node,
            )
        elif node.get("WebBookmarkType") == "WebBookmarkTypeList" or "Children" in node:
            title = cell_text(node.get("Title"))
            if not path and title in _ROOTS:
                title, root = _ROOTS[title]
            path = below(name, path, title)
            yield Folder(path, root)
            for child in node.get("Children", ()):
                yield from walk(child, path, root)

    collection = Collection()
    for top in document.get("Children", ()):
        collection.entries += walk(top, (), Root.NONE)
    return collection
