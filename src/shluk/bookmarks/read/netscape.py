"""Netscape bookmark HTML, and pages that simply list links.

Read tag by tag, not as a tree: by HTML's rules a stray tag in one title swallows later entries.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from shluk.bookmarks.read.fields import below, root_by_name, saved_time
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, LeftOut, Root
from shluk.formats.cells import is_set
from shluk.progress import log, track
from shluk.text.clean import unescaped

_ENTRY = re.compile(r"<dt\s*>", re.IGNORECASE)
_TAG = re.compile(
    r'<(/?(?:dl|dd|a|h[1-3]|hr|li|html|body))(?=[\s>/])((?:[^<>"]++|"[^"]*+")*+|[^<>]*+)>',
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|"?([^\s"]*)))?""")
_PARAGRAPH_MARKS = re.compile(r"(?:</?(?:p|dt|ul)>\s*){1,20}\Z", re.IGNORECASE)
_SAFARI_TOOLBARS = ("Favorites", "Favourites", "Favoris", "Favoriten", "Preferiti", "Oblíbené")
_OWN_ATTRIBUTES = frozenset(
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
    lists: list[tuple[FolderPath, Root]] = [((), Root.NONE)]
    heading: Folder | None = None
    unread, left_out = False, Counter[LeftOut]()
    pieces = _ENTRY.split(text.replace("\r\n", "\n"))
    for piece in track(pieces, "Reading links", len(pieces)):
        earlier = len(entries)
        for tag, attributes, content in _elements(piece):
            path, root = lists[-1]
            if tag == "a" and attributes.get("href", "").strip():
                entries.append(_bookmark(attributes, content, path, root, unread))
                heading = None
            elif tag == "a" and "href" in attributes:
                log.warning(
                    "%s: the entry %r has no address, so it is skipped.", name, content[:60]
                )
                left_out[LeftOut.NO_ADDRESS] += 1
            elif tag == "h3":
                heading = _folder(attributes, below(name, path, content), root)
                entries.append(heading)
            elif tag in ("h1", "h2"):
                unread = content == "Unread"  # Pocket's two sections
            elif tag == "dd" and len(entries) > earlier:
                entries[-1] = replace(entries[-1], note=f"{entries[-1].note}\n{content}".strip())
            elif tag == "dl":
                lists.append((heading.path, heading.root) if heading else lists[-1])
                heading = None
            elif tag == "/dl" and len(lists) > 1:
                lists.pop()
                heading = None
    return Collection(entries, left_out)


def _elements(piece: str) -> Iterator[tuple[str, dict[str, str], str]]:
    """The tags that give structure, each with its text. Any other tag is part of that text."""
    tags = list(_TAG.finditer(piece))
    names = [tag[1].lower() for tag in tags]
    number = 0
    while number < len(tags):
        tag, name = tags[number], names[number]
        number += 1
        # A link inside a note is no bookmark.
        while (
            name == "dd"
            and number < len(tags)
            and names[number].lstrip("/") in ("a", "li", "h1", "h2", "h3")
        ):
            number += 1
        content = piece[tag.end() : tags[number].start() if number < len(tags) else None]
        written = {key.lower(): a or b or c for key, a, b, c in _ATTRIBUTE.findall(tag[2])}
        # Tags are split first, so that an escaped comma stays within its tag.
        attributes = {k: v if k == "tags" else unescaped(v) for k, v in written.items()}
        yield name, attributes, unescaped(_PARAGRAPH_MARKS.sub("", content.strip()).strip())


def _bookmark(
    attributes: dict[str, str], title: str, path: FolderPath, root: Root, unread: bool
) -> Bookmark:
    tags = (unescaped(tag).strip() for tag in attributes.get("tags", "").split(","))
    return Bookmark(
        url=attributes["href"],
        title=title,
        folder=path,
        root=root,
        note=attributes.get("description", ""),
        tags=tuple(dict.fromkeys(filter(None, tags))),
        added=saved_time(attributes.get("add_date") or attributes.get("time_added")),
        modified=saved_time(attributes.get("last_modified")),
        keyword=attributes.get("shortcuturl", ""),
        icon=attributes.get("icon", ""),
        private=is_set(attributes.get("private")),
        to_read=unread or is_set(attributes.get("toread")),
        extra=tuple(pair for pair in attributes.items() if pair[0] not in _OWN_ATTRIBUTES),
    )


def _folder(attributes: dict[str, str], path: FolderPath, root: Root) -> Folder:
    if is_set(attributes.get("personal_toolbar_folder")) or (
        len(path) == 1 and "folded" in attributes and path[0] in _SAFARI_TOOLBARS
    ):
        root = Root.TOOLBAR
    elif len(path) == 1:
        root = (
            Root.OTHER
            if is_set(attributes.get("unfiled_bookmarks_folder"))
            else root_by_name(path[0])
        )
    added, modified = (saved_time(attributes.get(key)) for key in ("add_date", "last_modified"))
    return Folder(path, root, added=added, modified=modified)
