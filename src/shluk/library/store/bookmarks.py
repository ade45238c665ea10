"""The bookmark collection, and the index of its pages' text."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from shluk.bookmarks.records import Bookmark, Collection, Folder, PlacedLink, Root
from shluk.fetch.records import page_from_json
from shluk.library.records import SavedBookmarks
from shluk.library.store.conditions import COLUMN_WEIGHTS, match_expression
from shluk.library.store.facts import read_fact, write_fact
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.text.query import Alternative


def load(file: LibraryFile) -> SavedBookmarks:
    original, links, staying, past_folders = Collection(), [], set(), {}
    for row in file.rows("SELECT saved, state FROM bookmarks ORDER BY position"):
        entry, state = _entry_of(json.loads(row["saved"])), json.loads(row["state"])
        original.entries.append(entry)
        if isinstance(entry, Bookmark):
            links.append(_link_of(entry, state))
            past_folders[entry.url] = set(map(tuple, state["past"]))
        elif state["kept"]:
            staying.add(entry.path)
    return SavedBookmarks(
        original,
        links,
        staying,
        past_folders,
        first_sort=json.loads(read_fact(file, "sorting") or "{}"),
        sorted_by_titles=bool(read_fact(file, "sorted_by_titles")),
        revision=revision(file),
    )


def revision(file: LibraryFile) -> int:
    return int(read_fact(file, "bookmarks_revision") or 0)


def save(file: LibraryFile, saved: SavedBookmarks) -> None:
    """Store the collection, with each link's present folder added to its past ones."""
    past = defaultdict(set, {url: set(paths) for url, paths in saved.past_folders.items()})
    for link in saved.links:
        past[link.bookmark.url].update([link.folder, link.bookmark.folder])
    links = iter(saved.links)

    def state_of(entry: Bookmark | Folder) -> dict[str, object]:
        if isinstance(entry, Folder):
            return {"kept": entry.path in saved.staying}
        link = next(links)
        return {
            "folder": link.folder,
            "score": link.score,
            "merged_into": link.merged_into,
            "suggestions": link.suggestions,
            "page": asdict(replace(link.page, text="")),
            "past": sorted(past[entry.url]),
        }

    # Only rows that differ are written, so that one move does not rewrite every icon.
    file.run_many(
        """INSERT INTO bookmarks VALUES (?, ?, ?) ON CONFLICT DO UPDATE
        SET (saved, state) = (excluded.saved, excluded.state)
        WHERE (saved, state) != (excluded.saved, excluded.state)""",
        ((n, asdict(entry), state_of(entry)) for n, entry in enumerate(saved.original.entries)),
    )
    write_fact(file, "sorting", dict(saved.first_sort))
    write_fact(file, "sorted_by_titles", saved.sorted_by_titles)
    write_fact(file, "bookmarks_revision", saved.revision + 1)


def with_words(file: LibraryFile, query: Sequence[Alternative]) -> list[int]:
    """The positions of the links that match, best first."""
    return file.column(
        f"""SELECT rowid FROM bookmark_words WHERE bookmark_words MATCH ?
        ORDER BY bm25(bookmark_words, {COLUMN_WEIGHTS})""",
        match_expression(query),
    )


def make_room(file: LibraryFile, kept: Sequence[int]) -> None:
    """Ready the tables for a collection that has only the links at these positions, in order."""
    file.rows("DELETE FROM bookmarks")
    file.rows(f"DELETE FROM bookmark_words WHERE rowid NOT IN {LISTED}", kept)
    moves = ((new, old) for new, old in enumerate(kept) if new != old)
    file.run_many("UPDATE bookmark_words SET rowid = ? WHERE rowid = ?", moves)


def index_text(file: LibraryFile, number: int, link: PlacedLink, text: str) -> None:
    """Make a link searchable by `text` too. Text that was indexed once stays when its page dies."""
    if text or not file.value("SELECT 1 FROM bookmark_words WHERE rowid = ?", number):
        saved = link.bookmark
        title = " ".join([saved.title, link.page.title, *saved.tags, saved.url])
        file.insert(
            "bookmark_words",
            {"rowid": number, "title": title, "text": f"{saved.note} {text}"},
            "REPLACE",
        )


def _link_of(bookmark: Bookmark, state: Mapping[str, Any]) -> PlacedLink:
    return PlacedLink(
        bookmark,
        folder=tuple(state["folder"]),
        page=page_from_json(state["page"]),
        score=state["score"],
        merged_into=state["merged_into"],
        suggestions=tuple(map(tuple, state["suggestions"])),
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
