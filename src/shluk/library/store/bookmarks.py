"""The bookmark collection, and the index of its pages' text."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from shluk.bookmarks.records import Bookmark, Collection, Folder, PlacedLink, Root
from shluk.fetch.records import page_from_json
from shluk.library.records import BookmarkEdit, SavedBookmarks
from shluk.library.store.facts import read_fact, write_fact
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.text.forms import SHORTEST_BEGINNING
from shluk.text.query import Phrase

# So many edits can be undone.
KEPT_EDITS = 200
_LINK_STATE = ("folder", "score", "merged_into", "suggestions", "binned", "is_new", "archived")
_FACTS = ("sorting", "sorted_by_titles", "renamed_folders")


def load(file: LibraryFile) -> SavedBookmarks:
    original, links, staying, past_folders = Collection(), [], {}, {}
    for row in file.rows("SELECT saved, state FROM bookmarks ORDER BY position"):
        entry, state = _entry_of(json.loads(row["saved"])), json.loads(row["state"])
        original.entries.append(entry)
        if isinstance(entry, Bookmark):
            links.append(_link_of(entry, state))
            past_folders[entry.url] = set(map(tuple, state["past"]))
        elif state["kept"]:
            staying[entry.path] = tuple(state.get("path", entry.path))
    return SavedBookmarks(
        original,
        links,
        staying,
        dict(_with_tuples(json.loads(read_fact(file, "renamed_folders") or "[]"))),
        past_folders,
        first_sort=json.loads(read_fact(file, "sorting") or "{}"),
        sorted_by_titles=bool(read_fact(file, "sorted_by_titles")),
        revision=revision(file),
    )


def revision(file: LibraryFile) -> int:
    return int(read_fact(file, "bookmarks_revision") or 0)


def save(file: LibraryFile, saved: SavedBookmarks, edit: str = "") -> None:
    """Store the collection. If `edit` describes the change, and there is one, it can be undone."""
    old = {position: row for position, *row in file.rows("SELECT * FROM bookmarks")}
    new = dict(enumerate(_rows_of(saved)))
    facts = {name: read_fact(file, name) for name in _FACTS}
    changed = {position: row for position, row in old.items() if new.get(position) != row}
    if edit and (changed or len(new) != len(old)):
        before = {"rows": list(changed.items()), "count": len(old), "facts": facts}
        file.insert(
            "bookmark_edits", {"description": edit, "made": datetime.now(UTC), "before": before}
        )
        file.rows(
            f"DELETE FROM bookmark_edits WHERE id IN {LISTED}",
            [old.number for old in edits(file)[KEPT_EDITS:]],
        )
    values = (dict(saved.first_sort), saved.sorted_by_titles, list(saved.renamed.items()))
    # Only rows that differ are written, so that one move does not rewrite every icon.
    differing = ((position, row) for position, row in new.items() if old.get(position) != row)
    _write(file, differing, len(new), dict(zip(_FACTS, values, strict=True)))


def edits(file: LibraryFile) -> list[BookmarkEdit]:
    """The last first."""
    rows = file.rows("SELECT id, description, made FROM bookmark_edits ORDER BY id DESC")
    return [
        BookmarkEdit(number, text, datetime.fromtimestamp(made, UTC)) for number, text, made in rows
    ]


def undo(file: LibraryFile, number: int) -> None:
    """Take back the last edit, which has this number. What is known of the pages stays."""
    pages = {link.bookmark.url: link.page for link in load(file).links}
    query = "DELETE FROM bookmark_edits WHERE id = ? RETURNING before"
    before = json.loads(file.value(query, number))
    _write(file, before["rows"], before["count"], before["facts"])
    saved = load(file)
    links = [replace(link, page=pages.get(link.bookmark.url, link.page)) for link in saved.links]
    save(file, replace(saved, links=links))


def forget_edits(file: LibraryFile) -> None:
    file.rows("DELETE FROM bookmark_edits")


def pages_with(file: LibraryFile, phrase: Phrase) -> set[str]:
    """The addresses of the pages that hold it. Its words are quoted, so that none is syntax."""
    is_prefix = phrase.is_prefix or len(phrase.words[-1]) >= SHORTEST_BEGINNING
    expression = f'"{" ".join(phrase.words)}"{"*" if is_prefix and not phrase.is_quoted else ""}'
    return set(file.column("SELECT url FROM bookmark_pages WHERE text MATCH ?", expression))


def index_pages(file: LibraryFile, texts: Mapping[str, str]) -> None:
    """Make pages searchable, by their addresses. A text stays when its page dies."""
    file.rows(f"DELETE FROM bookmark_pages WHERE url IN {LISTED}", list(texts))
    file.run_many("INSERT INTO bookmark_pages VALUES (?, ?)", texts.items())


def _write(
    file: LibraryFile,
    rows: Iterable[tuple[int, Sequence[str]]],
    count: int,
    facts: Mapping[str, object],
) -> None:
    file.rows("DELETE FROM bookmarks WHERE position >= ?", count)
    file.run_many(
        "REPLACE INTO bookmarks VALUES (?, ?, ?)", ((position, *row) for position, row in rows)
    )
    for name, value in {**facts, "bookmarks_revision": revision(file) + 1}.items():
        write_fact(file, name, value)


def _rows_of(saved: SavedBookmarks) -> Iterator[list[str]]:
    """Each entry and its state, with a link's present folder added to its past ones."""
    past = defaultdict(set, {url: set(paths) for url, paths in saved.past_folders.items()})
    for link in saved.links:
        is_known = link.bookmark.url in saved.past_folders
        past[link.bookmark.url].update(
            [link.folder] if is_known else [link.folder, link.bookmark.folder]
        )
    links = iter(saved.links)
    for entry in saved.original.entries:
        if isinstance(entry, Folder):
            state: dict[str, Any] = {
                "kept": entry.path in saved.staying,
                "path": saved.staying.get(entry.path),
            }
        else:
            link = next(links)
            state = {name: getattr(link, name) for name in _LINK_STATE}
            state |= {"page": _fields_of(link.page) | {"text": ""}, "past": sorted(past[entry.url])}
        yield [json.dumps(part, default=datetime.timestamp) for part in (_fields_of(entry), state)]


def _fields_of(record: Any) -> dict[str, Any]:
    """Like `asdict`, without its slow copies."""
    return {name: getattr(record, name) for name in record.__slots__}


def _link_of(bookmark: Bookmark, state: Mapping[str, Any]) -> PlacedLink:
    return PlacedLink(
        bookmark,
        folder=tuple(state["folder"]),
        page=page_from_json(state["page"]),
        score=state["score"],
        merged_into=state["merged_into"],
        suggestions=tuple(map(tuple, state["suggestions"])),
        binned=state.get("binned", False),
        is_new=state.get("is_new", False),
        archived=state.get("archived", ""),
    )


def _entry_of(saved: Mapping[str, Any]) -> Bookmark | Folder:
    values: dict[str, Any] = {name: _with_tuples(value) for name, value in saved.items()}
    values |= {
        "root": Root(saved["root"]),
        "added": time_of(saved["added"]),
        "modified": time_of(saved["modified"]),
    }
    return Bookmark(**values) if "url" in saved else Folder(**values)


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
