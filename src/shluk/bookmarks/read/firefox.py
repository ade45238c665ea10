"""Firefox's JSON backups, plain or compressed, and its `places.sqlite`."""

import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from shluk.bookmarks.read.fields import below, saved_time, tags_of
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, Root
from shluk.errors import InputError
from shluk.formats.cells import cell_text
from shluk.formats.files import check_size

LZ4_MAGIC = b"mozLz40\0"
SQLITE_MAGIC = b"SQLite format 3\0"
COPY_ATTEMPTS = 5
_NOTE = "bookmarkProperties/description"
# By guid or, in old backups, by role. The tree's root and the menu have no folder in an export.
_WITHOUT_FOLDER = ("root________", "placesRoot", "menu________", "bookmarksMenuFolder")
_TAGS = ("tags________", "tagsFolder")
_ROOTS = {
    **dict.fromkeys(["toolbar_____", "toolbarFolder"], ("Bookmarks Toolbar", Root.TOOLBAR)),
    **dict.fromkeys(["unfiled_____", "unfiledBookmarksFolder"], ("Other Bookmarks", Root.OTHER)),
    **dict.fromkeys(["mobile______", "mobileFolder"], ("Mobile Bookmarks", Root.OTHER)),
}


def decompress(name: str, data: bytes) -> bytes:
    import cramjam

    size = int.from_bytes(data[8:12], "little")
    check_size(name, size)
    try:
        return bytes(cramjam.lz4.decompress_block(data[12:], output_len=size))
    except cramjam.DecompressionError as error:
        raise InputError(f"{name}: the Firefox backup is damaged ({error}).") from error


def is_backup(document: dict[str, Any]) -> bool:
    is_firefox = (
        "moz" in str(document.get("type")) or {"root", "guid", "typeCode"} & document.keys()
    )
    return "children" in document and bool(is_firefox)


def read_backup(name: str, document: dict[str, Any]) -> Collection:
    def walk(node: dict[str, Any], path: FolderPath, root: Root) -> Iterator[Bookmark | Folder]:
        role, title = node.get("root") or node.get("guid"), cell_text(node.get("title"))
        note = next(
            (cell_text(a.get("value")) for a in node.get("annos") or () if a.get("name") == _NOTE),
            "",
        )
        added, modified = saved_time(node.get("dateAdded")), saved_time(node.get("lastModified"))
        if url := cell_text(node.get("uri")):
            icon = node.get("iconuri") or node.get("iconUri")
            extra = (("icon_uri", icon), ("post_data", node.get("postData")))
            yield Bookmark(
                url,
                title,
                path,
                root,
                note,
                tags_of(node.get("tags")),
                added,
                modified,
                keyword=cell_text(node.get("keyword")),
                extra=tuple((key, cell_text(value)) for key, value in extra if cell_text(value)),
            )
        elif role not in _TAGS and "separator" not in str(node.get("type")):
            if role in _ROOTS:
                usual, root = _ROOTS[role]
                title = usual if title.islower() or not title else title
            if role not in _WITHOUT_FOLDER and node is not document:
                path = below(name, path, title)
                if node.get("children") or role not in _ROOTS:
                    yield Folder(path, root, note, added, modified)
            for child in node.get("children") or ():
                yield from walk(child, path, root)

    return Collection(list(walk(document, (), Root.NONE)))


def read_places(name: str, data: bytes) -> Collection:
    """From a copy, since Firefox locks the file. Recent changes are in its write-ahead file."""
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
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    keywords = (
        dict(db.execute("SELECT place_id, keyword FROM moz_keywords"))
        if "moz_keywords" in tables
        else {}
    )
    notes = {}
    if "moz_items_annos" in tables:
        query = """SELECT item_id, content FROM moz_items_annos
            JOIN moz_anno_attributes a ON a.id = anno_attribute_id WHERE a.name = ?"""
        notes = dict(db.execute(query, [_NOTE]))
    rows = db.execute(
        """SELECT b.id, parent, fk, b.guid, b.title, url, dateAdded, lastModified
        FROM moz_bookmarks b LEFT JOIN moz_places p ON p.id = fk
        WHERE type != 3 ORDER BY parent, position"""
    ).fetchall()
    tag_roots = {row[0] for row in rows if row[3] in _TAGS}
    tag_names = {row[0]: row[4] for row in rows if row[1] in tag_roots}
    tags = defaultdict(list)
    for _, parent, place, *_ in rows:
        if parent in tag_names:
            tags[place].append(tag_names[parent])
    nodes = {
        id_: {
            **dict(zip(("guid", "title", "uri", "dateAdded", "lastModified"), values, strict=True)),
            "tags": tags.get(place),
            "keyword": keywords.get(place),
            "annos": [{"name": _NOTE, "value": notes[id_]}] if id_ in notes else [],
        }
        for id_, _, place, *values in rows
    }
    top: dict[str, Any] = {"children": []}
    for id_, parent, *_ in rows:
        # A link whose folder is missing is kept, loose.
        nodes.get(parent, top).setdefault("children", []).append(nodes[id_])
    return top
