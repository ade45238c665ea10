"""The bookmark collection, and the index of its pages' text."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, Placed, Root
from shluk.fetch.records import Page, Status
from shluk.library.store.file import LibraryFile, time_of


@dataclass
class Shelf:
    """The collection as the library holds it."""

    original: Collection = field(default_factory=Collection)
    links: list[Placed] = field(default_factory=list)
    # The input's folders that stay in the tree, even when empty.
    kept: set[FolderPath] = field(default_factory=set)
    # By address, the folders that a link has been in. A later export that shows one is no news.
    past: dict[str, set[FolderPath]] = field(default_factory=dict)


def load(file: LibraryFile) -> Shelf:
    shelf = Shelf()
    for row in file.rows("SELECT saved, state FROM bookmarks ORDER BY position"):
        entry, state = _entry(json.loads(row["saved"])), json.loads(row["state"])
        shelf.original.entries.append(entry)
        if isinstance(entry, Bookmark):
            page = Page(**{**state["page"], "status": Status(state["page"]["status"])})
            suggestions = tuple(map(tuple, state["suggestions"]))
            shelf.links.append(
                Placed(
                    entry,
                    tuple(state["folder"]),
                    page,
                    state["score"],
                    state["merged_into"],
                    suggestions,
                )
            )
            shelf.past[entry.url] = set(map(tuple, state["past"]))
        elif state["kept"]:
            shelf.kept.add(entry.path)
    return shelf


def save(file: LibraryFile, shelf: Shelf) -> None:
    links = iter(shelf.links)
    for link in shelf.links:
        shelf.past.setdefault(link.bookmark.url, set()).update([link.folder, link.bookmark.folder])

    def state(entry: Bookmark | Folder) -> dict[str, Any]:
        if isinstance(entry, Folder):
            return {"kept": entry.path in shelf.kept}
        link = next(links)
        own = {
            name: getattr(link, name) for name in ("folder", "score", "merged_into", "suggestions")
        }
        return {
            **own,
            "page": asdict(replace(link.page, text="")),
            "past": sorted(shelf.past[entry.url]),
        }

    rows = ((n, asdict(entry), state(entry)) for n, entry in enumerate(shelf.original.entries))
    # Only rows that differ are written, so that one move does not rewrite every icon.
    file.run_many(
        """INSERT INTO bookmarks VALUES (?, ?, ?) ON CONFLICT DO UPDATE
        SET (saved, state) = (excluded.saved, excluded.state)
        WHERE (saved, state) != (excluded.saved, excluded.state)""",
        rows,
    )


def index_text(file: LibraryFile, number: int, link: Placed, text: str) -> None:
    """Text that was indexed once stays when its page dies."""
    if text or not file.value("SELECT 1 FROM bookmark_words WHERE rowid = ?", number):
        saved = link.bookmark
        title = " ".join([saved.title, link.page.title, *saved.tags, saved.url])
        file.insert(
            "bookmark_words",
            {"rowid": number, "title": title, "text": f"{saved.note} {text}"},
            "REPLACE",
        )


def _entry(saved: Mapping[str, Any]) -> Bookmark | Folder:
    values: dict[str, Any] = {name: _frozen(value) for name, value in saved.items()}
    values |= {
        "root": Root(saved["root"]),
        "added": time_of(saved["added"]),
        "modified": time_of(saved["modified"]),
    }
    return Bookmark(**values) if "url" in saved else Folder(**values)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
