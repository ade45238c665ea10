"""Firefox's JSON backups, plain or compressed, and its `places.sqlite`."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from shluk.bookmarks.read.fields import below, saved_time, tags_of
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, Root
from shluk.buckets import by_key
from shluk.errors import InputError
from shluk.formats.read.cells import cell_text
from shluk.formats.read.files import check_size

LZ4_MAGIC = b"mozLz40\0"
_LZ4_SIZE_BYTES = 4
SQLITE_MAGIC = b"SQLite format 3\0"
COPY_ATTEMPTS = 5
_SEPARATOR_TYPE = 3
_NOTE = "bookmarkProperties/description"
# By guid or, in old backups, by role. The tree's root and the menu have no folder in an export.
_WITHOUT_FOLDER = ("root________", "placesRoot", "menu________", "bookmarksMenuFolder")
_TAGS = ("tags________", "tagsFolder")
_ROOTS = {
    **dict.fromkeys(["toolbar_____", "toolbarFolder"], ("Bookmarks Toolbar", Root.TOOLBAR)),
    **dict.fromkeys(["unfiled_____", "unfiledBookmarksFolder"], ("Other Bookmarks", Root.OTHER)),
    **dict.fromkeys(["mobile______", "mobileFolder"], ("Mobile Bookmarks", Root.OTHER)),
}


class _Row(NamedTuple):
    """A link, folder or tag in `places.sqlite`. A tag is a folder of links under the tags' root."""

    id: int
    parent: int
    place: int | None
    guid: str
    title: str | None
    url: str | None
    added: int | None
    modified: int | None


def decompress(name: str, data: bytes) -> bytes:
    import cramjam

    block_start = len(LZ4_MAGIC) + _LZ4_SIZE_BYTES
    size = int.from_bytes(data[len(LZ4_MAGIC) : block_start], "little")
    check_size(name, size)
    try:
        return bytes(cramjam.lz4.decompress_block(data[block_start:], output_len=size))
    except cramjam.DecompressionError as error:
        raise InputError(f"{name}: the Firefox backup is damaged ({error}).") from error


def is_backup(document: dict[str, Any]) -> bool:
    has_firefox_key = any(key in document for key in ("root", "guid", "typeCode"))
    return "children" in document and (has_firefox_key or "moz" in str(document.get("type")))


def read_backup(name: str, document: dict[str, Any]) -> Collection:
    def walk(node: dict[str, Any], path: FolderPath, root: Root) -> Iterator[Bookmark | Folder]:
        role = node.get("root") or node.get("guid")
        title = cell_text(node.get("title"))
        note = _note(node)
        added = saved_time(node.get("dateAdded"))
        modified = saved_time(node.get("lastModified"))
        if url := cell_text(node.get("uri")):
            yield Bookmark(
                url=url,
                title=title,
                folder=path,
                root=root,
                note=note,
                tags=tags_of(node.get("tags")),
                added=added,
                modified=modified,
                keyword=cell_text(node.get("keyword")),
                extra=_extra_attributes(node),
            )
            return
        if role in _TAGS or "separator" in str(node.get("type")):
            return
        if role in _ROOTS:
            usual_title, root = _ROOTS[role]
            if not title or title.islower():  # an internal name, such as "toolbar"
                title = usual_title
        children = node.get("children") or ()
        if role not in _WITHOUT_FOLDER and node is not document:
            path = below(name, path, title)
            if children or role not in _ROOTS:
                yield Folder(path, root, note=note, added=added, modified=modified)
        for child in children:
            yield from walk(child, path, root)

    return Collection(list(walk(document, (), Root.NONE)))


def _note(node: dict[str, Any]) -> str:
    for annotation in node.get("annos") or ():
        if annotation.get("name") == _NOTE:
            return cell_text(annotation.get("value"))
    return ""


def _extra_attributes(node: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    attributes = {
        "icon_uri": cell_text(node.get("iconuri") or node.get("iconUri")),
        "post_data": cell_text(node.get("postData")),
    }
    return tuple((key, value) for key, value in attributes.items() if value)


def read_places(name: str, data: bytes) -> Collection:
    """The bookmarks in `places.sqlite`, with the recent changes in its write-ahead file.

    They are read from a copy, since Firefox locks the file.
    """
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "places.sqlite"
        try:
            if Path(f"{name}-wal").is_file():
                _copy_consistently(Path(name), copy)
            else:
                copy.write_bytes(data)
            with closing(sqlite3.connect(copy)) as db:
                return read_backup(name, _as_backup(db))
        except (sqlite3.DatabaseError, OSError, UnicodeError) as error:
            raise InputError(f"{name}: not a readable Firefox database ({error}).") from error


def _copy_consistently(source: Path, copy: Path) -> None:
    def state() -> list[tuple[int, int]]:
        stats = (Path(f"{source}{suffix}").stat() for suffix in ("", "-wal"))
        return [(stat.st_size, stat.st_mtime_ns) for stat in stats]

    for _ in range(COPY_ATTEMPTS):
        before = state()
        for suffix in ("", "-wal"):
            shutil.copyfile(f"{source}{suffix}", f"{copy}{suffix}")
        if state() == before:
            return
    raise InputError(f"{source}: Firefox kept writing to it. Try again in a moment.")


def _as_backup(db: sqlite3.Connection) -> dict[str, Any]:
    """The database's bookmarks as the tree that a JSON backup would hold."""
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    keywords = {}
    if "moz_keywords" in tables:
        keywords = dict(db.execute("SELECT place_id, keyword FROM moz_keywords"))
    notes = {}
    if "moz_items_annos" in tables:
        query = """SELECT item_id, content FROM moz_items_annos
            JOIN moz_anno_attributes a ON a.id = anno_attribute_id WHERE a.name = ?"""
        notes = dict(db.execute(query, [_NOTE]))
    query = """SELECT b.id, parent, fk, b.guid, b.title, url, dateAdded, lastModified
        FROM moz_bookmarks b LEFT JOIN moz_places p ON p.id = fk
        WHERE type != ? ORDER BY parent, position"""
    rows = [_Row(*values) for values in db.execute(query, [_SEPARATOR_TYPE])]
    tags = _tags_by_place(rows)
    nodes: dict[int, dict[str, Any]] = {
        row.id: {
            "guid": row.guid,
            "title": row.title,
            "uri": row.url,
            "dateAdded": row.added,
            "lastModified": row.modified,
            "tags": tags.get(row.place),
            "keyword": keywords.get(row.place),
            "annos": [{"name": _NOTE, "value": notes[row.id]}] if row.id in notes else [],
        }
        for row in rows
    }
    top: dict[str, Any] = {"children": []}
    for row in rows:
        # A link whose folder is missing is kept, loose.
        parent = nodes.get(row.parent, top)
        parent.setdefault("children", []).append(nodes[row.id])
    return top


def _tags_by_place(rows: Sequence[_Row]) -> dict[int | None, list[str | None]]:
    tag_roots = {row.id for row in rows if row.guid in _TAGS}
    tag_names = {row.id: row.title for row in rows if row.parent in tag_roots}
    return by_key((row.place, tag_names[row.parent]) for row in rows if row.parent in tag_names)
