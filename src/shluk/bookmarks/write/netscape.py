"""The Netscape HTML that browsers import."""

import re
from collections.abc import Iterator
from datetime import datetime

from shluk.bookmarks.records import Bookmark, Collection, Folder, Root
from shluk.bookmarks.write.nesting import Node, nested

_HEAD = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
"""
_INDENT = "    "
_ROOT_MARKS = {Root.TOOLBAR: "PERSONAL_TOOLBAR_FOLDER", Root.OTHER: "UNFILED_BOOKMARKS_FOLDER"}
# Only what Chrome's importer decodes. It reads line by line, so a line break is escaped too.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;"}
# Those characters, and lone surrogates, which UTF-8 cannot hold.
_SPECIAL = re.compile('[&<>"\r\n\ud800-\udfff]')


def netscape(collection: Collection) -> Iterator[str]:
    yield _HEAD
    yield from _list(nested(collection, namesakes=True), "")


def _list(node: Node, indent: str) -> Iterator[str]:
    yield f"{indent}<DL><p>\n"
    inner = indent + _INDENT
    for child in node.children:
        if isinstance(child, Node):
            yield inner + _folder_line(child.folder, parent=node.folder)
            if child.folder.note:
                yield inner + _note_lines(child.folder.note)
            yield from _list(child, inner)
        else:
            yield inner + _link_line(child)
            if child.note:
                yield inner + _note_lines(child.note)
    yield f"{indent}</DL><p>\n"


def _folder_line(folder: Folder, parent: Folder) -> str:
    values = _dates(folder)
    # Subfolders have their top folder's root too, but only that one is marked.
    if folder.root and folder.root != parent.root:
        values[_ROOT_MARKS[folder.root]] = "true"
    return f"<DT><H3{_attributes(values)}>{_escaped(folder.path[-1])}</H3>\n"


def _link_line(link: Bookmark) -> str:
    attributes = _attributes(
        {
            "HREF": link.url,
            **_dates(link),
            "ICON": link.icon,
            "SHORTCUTURL": link.keyword,
            "PRIVATE": "1" if link.private else "",
            "TOREAD": "1" if link.to_read else "",
            **{key.upper(): value for key, value in link.extra},
        }
    )
    if link.tags:
        tags = ",".join(_escaped(tag).replace(",", "&#44;") for tag in link.tags)
        attributes += f' TAGS="{tags}"'
    return f"<DT><A{attributes}>{_escaped(link.title)}</A>\n"


def _note_lines(note: str) -> str:
    lines = map(_escaped, note.split("\n"))
    return "<DD>" + "\n".join(lines) + "\n"


def _dates(entry: Bookmark | Folder) -> dict[str, str]:
    return {"ADD_DATE": _seconds(entry.added), "LAST_MODIFIED": _seconds(entry.modified)}


def _attributes(values: dict[str, str]) -> str:
    return "".join(f' {name}="{_escaped(value)}"' for name, value in values.items() if value)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], "\ufffd"), text)


def _seconds(time: datetime | None) -> str:
    return str(int(time.timestamp())) if time else ""
