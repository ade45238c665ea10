"""The Netscape HTML that browsers import."""

import re
from collections.abc import Iterator
from datetime import datetime

from shluk.bookmarks.records import Collection, Folder, Root
from shluk.bookmarks.write.nesting import Node, nested

_HEAD = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
"""
_ROOT_MARKS = {Root.TOOLBAR: "PERSONAL_TOOLBAR_FOLDER", Root.OTHER: "UNFILED_BOOKMARKS_FOLDER"}
# Only what Chrome's importer decodes. It reads line by line, so a line break is escaped too.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;"}
_SPECIAL = re.compile('[&<>"\r\n\ud800-\udfff]')


def netscape(collection: Collection) -> Iterator[str]:
    yield _HEAD
    yield from _list(nested(collection, namesakes=True), "")


def _list(node: Node, indent: str) -> Iterator[str]:
    yield f"{indent}<DL><p>\n"
    for child in node.children:
        entry = child.folder if isinstance(child, Node) else child
        dates = {"ADD_DATE": _seconds(entry.added), "LAST_MODIFIED": _seconds(entry.modified)}
        if isinstance(entry, Folder):
            mark = (
                {_ROOT_MARKS[entry.root]: "true"}
                if entry.root and entry.root != node.folder.root
                else {}
            )
            yield f"{indent}    <DT><H3{_attributes(dates | mark)}>{_escaped(entry.path[-1])}</H3>\n"
        else:
            own = {
                "ICON": entry.icon,
                "SHORTCUTURL": entry.keyword,
                "PRIVATE": "1" * entry.private,
                "TOREAD": "1" * entry.to_read,
                **{key.upper(): value for key, value in entry.extra},
            }
            attributes = _attributes({"HREF": entry.url} | dates | own)
            if entry.tags:
                tags = ",".join(_escaped(tag).replace(",", "&#44;") for tag in entry.tags)
                attributes += f' TAGS="{tags}"'
            yield f"{indent}    <DT><A{attributes}>{_escaped(entry.title)}</A>\n"
        if entry.note:
            yield f"{indent}    <DD>" + "\n".join(map(_escaped, entry.note.split("\n"))) + "\n"
        if isinstance(child, Node):
            yield from _list(child, indent + "    ")
    yield f"{indent}</DL><p>\n"


def _attributes(values: dict[str, str]) -> str:
    return "".join(f' {name}="{_escaped(value)}"' for name, value in values.items() if value)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], "\ufffd"), text)


def _seconds(time: datetime | None) -> str:
    return str(int(time.timestamp())) if time else ""
