"""Netscape bookmark HTML, and pages that simply list links.

Read tag by tag, not as a tree: by HTML's rules a stray tag in one title swallows later entries.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from shluk.bookmarks.read.fields import (
    VIVALDI_SEPARATOR,
    below,
    distinct_tags,
    root_by_name,
    saved_time,
)
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, LeftOut, Root
from shluk.formats.read.cells import is_true
from shluk.progress import log, track
from shluk.text.clean import unescaped

_ENTRY = re.compile(r"<dt\s*>", re.IGNORECASE)
_TAG = re.compile(
    r'<(/?(?:dl|dd|a|h[1-3]|hr|li|html|body))(?=[\s>/])((?:[^<>"]++|"[^"]*+")*+|[^<>]*+)>',
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|"?([^\s"]*)))?""")
_PARAGRAPH_MARKS = re.compile(r"(?:</?(?:p|dt|ul)>\s*){1,20}\Z", re.IGNORECASE)
# Within a note these give no structure: a link there is no bookmark.
_PART_OF_NOTE = ("a", "li", "h1", "h2", "h3")
_QUOTED_CHARACTERS = 60
_SAFARI_TOOLBARS = ("Favorites", "Favourites", "Favoris", "Favoriten", "Preferiti", "Oblíbené")
_KNOWN_ATTRIBUTES = frozenset(
    [
        "href",
        "add_date",
        "time_added",
        "last_modified",
        "tags",
        "shortcuturl",
        "icon",
        "private",
        "toread",
        "description",
    ]
)


def read(name: str, text: str) -> Collection:
    entries: list[Bookmark | Folder] = []
    # The folder that each open list stands for. A list with no heading stays in its parent.
    open_lists = [Folder(())]
    heading: Folder | None = None
    unread = False
    left_out: Counter[LeftOut] = Counter()
    pieces = _ENTRY.split(text.replace("\r\n", "\n"))
    for piece in track(pieces, "Reading links", len(pieces)):
        entries_before = len(entries)
        for tag, attributes, content in _elements(piece):
            parent = open_lists[-1]
            if attributes.get("href") == VIVALDI_SEPARATOR:
                heading = None
            elif tag == "a" and attributes.get("href", "").strip():
                entries.append(_bookmark(attributes, content, parent, unread))
                heading = None
            elif tag == "a" and "href" in attributes:
                title = content[:_QUOTED_CHARACTERS]
                log.warning("%s: the entry %r has no address, so it is skipped.", name, title)
                left_out[LeftOut.NO_ADDRESS] += 1
            elif tag == "h3":
                heading = _folder(attributes, below(name, parent.path, content), parent.root)
                entries.append(heading)
            elif tag in ("h1", "h2"):
                unread = content == "Unread"  # Pocket's two sections
            elif tag == "dd" and len(entries) > entries_before:
                entries[-1] = replace(entries[-1], note=f"{entries[-1].note}\n{content}".strip())
            elif tag == "dl":
                open_lists.append(heading or parent)
                heading = None
            elif tag == "/dl" and len(open_lists) > 1:
                open_lists.pop()
                heading = None
    return Collection(entries, left_out)


def _elements(piece: str) -> Iterator[tuple[str, dict[str, str], str]]:
    """Name, attributes and text of each tag that gives structure. Other tags are part of the text."""
    tags = []
    in_note = False
    for tag in _TAG.finditer(piece):
        name = tag[1].lower()
        if not (in_note and name.lstrip("/") in _PART_OF_NOTE):
            tags.append(tag)
            in_note = name == "dd"
    for tag, following in itertools.zip_longest(tags, tags[1:]):
        end = following.start() if following else len(piece)
        content = _PARAGRAPH_MARKS.sub("", piece[tag.end() : end].strip()).strip()
        yield tag[1].lower(), _attributes(tag[2]), unescaped(content)


def _attributes(written: str) -> dict[str, str]:
    attributes = {}
    for name, double_quoted, single_quoted, unquoted in _ATTRIBUTE.findall(written):
        key = name.lower()
        value = double_quoted or single_quoted or unquoted
        # Tags are split first, so that an escaped comma stays within its tag.
        attributes[key] = value if key == "tags" else unescaped(value)
    return attributes


def _bookmark(attributes: dict[str, str], title: str, parent: Folder, unread: bool) -> Bookmark:
    tags = (unescaped(tag) for tag in attributes.get("tags", "").split(","))
    return Bookmark(
        url=attributes["href"],
        title=title,
        folder=parent.path,
        root=parent.root,
        note=attributes.get("description", ""),
        tags=distinct_tags(tags),
        added=saved_time(attributes.get("add_date") or attributes.get("time_added")),
        modified=saved_time(attributes.get("last_modified")),
        keyword=attributes.get("shortcuturl", ""),
        icon=attributes.get("icon", ""),
        private=is_true(attributes.get("private")),
        to_read=unread or is_true(attributes.get("toread")),
        extra=tuple(
            (key, value) for key, value in attributes.items() if key not in _KNOWN_ATTRIBUTES
        ),
    )


def _folder(attributes: dict[str, str], path: FolderPath, parent_root: Root) -> Folder:
    return Folder(
        path,
        _root(attributes, path, parent_root),
        added=saved_time(attributes.get("add_date")),
        modified=saved_time(attributes.get("last_modified")),
    )


def _root(attributes: dict[str, str], path: FolderPath, parent_root: Root) -> Root:
    if is_true(attributes.get("personal_toolbar_folder")):
        return Root.TOOLBAR
    if len(path) > 1:
        return parent_root
    if "folded" in attributes and path[0] in _SAFARI_TOOLBARS:
        return Root.TOOLBAR
    if is_true(attributes.get("unfiled_bookmarks_folder")):
        return Root.OTHER
    return root_by_name(path[0])
