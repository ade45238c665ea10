"""The bookmark collection, whole or in part, and the index of its pages' text."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, PlacedLink, Root
from shluk.fetch.records import page_from_json
from shluk.library.records import Exported, SavedBookmarks
from shluk.library.store import folders
from shluk.library.store.bookmark_edits import Change, Row, Table
from shluk.library.store.facts import BOOKMARKS_REVISION, Fact
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.library.store.folders import FolderIds

_LINK_ID = re.compile(r"b(\d{1,15})")
_MARKED_RUN = re.compile(r"\x02[^\x03]*\x03(?:[^\w\x02]*\x02[^\x03]*\x03)*")


def load(file: LibraryFile) -> SavedBookmarks:
    return _collection(file, _rows(file, "links"), _rows(file, "saved_folders"), is_whole=True)


def load_links(file: LibraryFile, ids: Iterable[str]) -> SavedBookmarks:
    """The part that has these links, and all others with their addresses."""
    links = _with_namesakes(file, f"id IN {LISTED}", list(map(_number_in, ids)))
    return _collection(file, links, {}, is_whole=False)


def load_outline(file: LibraryFile, numbers: Sequence[int]) -> SavedBookmarks:
    """The input's folders, and just the links with these numbers in their ids."""
    links = _rows(file, "links", numbers)
    return _collection(file, links, _rows(file, "saved_folders"), is_whole=False)


def load_folders(file: LibraryFile, paths: Iterable[FolderPath]) -> SavedBookmarks:
    """The part that a change of these folders bears on."""
    wanted = set(paths)
    ids = [id_ for id_, path in folders.paths(file).items() if path in wanted]
    suggesting = f"""SELECT links.id FROM links, json_each(suggestions)
        WHERE suggestions != '[]' AND value IN {LISTED}"""
    links = _with_namesakes(file, f"folder IN {LISTED} OR id IN ({suggesting})", ids, ids)
    return _collection(file, links, _rows(file, "saved_folders"), is_whole=False)


def ids_named(file: LibraryFile, name: int | str) -> list[str]:
    """The ids of the link with this id or number, or of all with this address."""
    if isinstance(name, int):
        query = "SELECT id FROM links WHERE ?1 >= 0 ORDER BY position LIMIT 1 OFFSET ?1"
        found = file.column(query, min(max(name, -1), 2**62))
    else:
        query = "SELECT id FROM links WHERE id = ?1 OR url = ?2 OR archived = nullif(?2, '')"
        found = file.column(query, _number_in(name), name)
    return list(map(_id_of_link, found))


def save(
    file: LibraryFile,
    saved: SavedBookmarks,
    edit: str = "",
    moved_folders: Mapping[FolderPath, FolderPath] | None = None,
) -> list[str]:
    """Write the rows that differ, and return the links' ids. With `edit`, it can be undone."""
    change = Change(file)
    folder_ids = FolderIds(file, change)
    if moved_folders:
        folder_ids.move(moved_folders)
    entries = saved.original.entries
    positions = range(len(entries)) if saved.positions is None else saved.positions
    at = {
        kind: [n for n, entry in zip(positions, entries, strict=True) if isinstance(entry, kind)]
        for kind in (Bookmark, Folder)
    }
    known = [_number_in(link.id) for link in saved.links if link.id]
    old = _rows(file, "links", None if saved.positions is None else known)
    ids: list[int] = []
    for position, link, state in zip(at[Bookmark], saved.links, _states(saved), strict=True):
        row = {
            "position": position,
            "url": link.bookmark.url,
            "archived": link.archived,
            "folder": folder_ids.of(link.folder),
            "suggestions": json.dumps(list(map(folder_ids.of, link.suggestions))),
            "merged_into": None if link.merged_into is None else ids[link.merged_into],
            "binned": link.binned,
            "saved": _json(_fields_of(link.bookmark)),
            "state": _json(state),
            "page": _json(_fields_of(link.page) | {"text": ""}),
        }
        id_ = _number_in(link.id)
        ids.append(change.put("links", id_, row, old.pop(id_ or 0, None)))
    _delete(change, "links", old)

    old = _rows(file, "saved_folders", None if saved.positions is None else at[Folder])
    saved_folders = (entry for entry in entries if isinstance(entry, Folder))
    for position, entry in zip(at[Folder], saved_folders, strict=True):
        now = folder_ids.of(saved.staying[entry.path]) if entry.path in saved.staying else None
        row = {"saved": _json(_fields_of(entry)), "folder": now}
        change.put("saved_folders", position, row, old.pop(position, None))
    _delete(change, "saved_folders", old)
    if saved.positions is None and not entries:
        _delete(change, "folders", _rows(file, "folders"))
    facts = {
        "sorting": dict(saved.first_sort),
        "sorted_by_titles": saved.sorted_by_titles,
        "renamed_folders": list(saved.renamed.items()),
    }
    change.finish(edit, facts)
    return list(map(_id_of_link, ids))


def renamed_folders(file: LibraryFile) -> dict[FolderPath, FolderPath]:
    return dict(_with_tuples(json.loads(Fact("renamed_folders").of(file) or "[]")))


def pages_with(file: LibraryFile, beginnings: Iterable[str]) -> dict[str, list[str]]:
    """By address, a page's runs of words that have one of these beginnings."""
    # They are quoted, so that none is syntax.
    expression = " OR ".join(f'"{beginning}"*' for beginning in beginnings)
    query = """SELECT url, highlight(bookmark_pages, 1, char(2), char(3)) FROM bookmark_pages
        WHERE text MATCH ?"""
    return {url: list(set(_MARKED_RUN.findall(text))) for url, text in file.rows(query, expression)}


def index_pages(file: LibraryFile, texts: Mapping[str, str]) -> None:
    """Make pages searchable, by their addresses. A text stays when its page dies."""
    file.rows(f"DELETE FROM bookmark_pages WHERE url IN {LISTED}", list(texts))
    file.run_many("INSERT INTO bookmark_pages VALUES (?, ?)", texts.items())


def _id_of_link(number: int) -> str:
    return f"b{number}"


def _number_in(link_id: str) -> int | None:
    found = _LINK_ID.fullmatch(link_id)
    return int(found[1]) if found else None


def _rows(
    file: LibraryFile, table: Table, ids: Sequence[int | None] | None = None
) -> dict[int, Row]:
    """By id, these rows or all."""
    chosen = () if ids is None else (ids,)
    found = file.rows(f"SELECT * FROM {table}{f' WHERE id IN {LISTED}' if chosen else ''}", *chosen)
    rows = map(dict, found)
    return {row.pop("id"): row for row in rows}


def _with_namesakes(file: LibraryFile, condition: str, *values: object) -> dict[int, Row]:
    query = f"SELECT id FROM links WHERE url IN (SELECT url FROM links WHERE {condition})"
    return _rows(file, "links", file.column(query, *values))


def _delete(change: Change, table: Table, rows: Mapping[int, Row]) -> None:
    for id_, row in rows.items():
        change.delete(table, id_, row)


def _collection(
    file: LibraryFile, link_rows: Mapping[int, Row], folder_rows: Mapping[int, Row], is_whole: bool
) -> SavedBookmarks:
    path_of = folders.paths(file)
    entries, staying = dict[int, Bookmark | Folder](), {}
    for position, row in folder_rows.items():
        entries[position] = folder = Folder(**_saved_fields(row))
        if row["folder"]:
            staying[folder.path] = path_of[row["folder"]]
    in_order = sorted(link_rows, key=lambda id_: link_rows[id_]["position"])
    number_of = {id_: number for number, id_ in enumerate(in_order)}
    links, past, exported = [], defaultdict[str, set[FolderPath]](set), dict[str, Exported]()
    for id_ in in_order:
        row = link_rows[id_]
        bookmark, state = Bookmark(**_saved_fields(row)), json.loads(row["state"])
        entries[row["position"]] = bookmark
        links.append(
            PlacedLink(
                bookmark,
                folder=path_of[row["folder"]],
                page=page_from_json(json.loads(row["page"])),
                score=state["score"],
                merged_into=number_of.get(row["merged_into"]),
                suggestions=tuple(path_of[folder] for folder in json.loads(row["suggestions"])),
                id=_id_of_link(id_),
                binned=bool(row["binned"]),
                is_new=state["is_new"],
                archived=row["archived"],
                kept=state.get("kept", False),
            )
        )
        past[bookmark.url].update(map(tuple, state["past"]))
        if "exported" in state:
            versions = _with_tuples(state["exported"])
            exported[bookmark.url] = {
                time_of(added): frozenset(annotations) for added, annotations in versions
            }
    return SavedBookmarks(
        Collection([entries[position] for position in sorted(entries)]),
        links,
        staying,
        renamed_folders(file),
        dict(past),
        exported,
        first_sort=json.loads(Fact("sorting").of(file) or "{}"),
        sorted_by_titles=bool(Fact("sorted_by_titles").of(file)),
        revision=BOOKMARKS_REVISION.of(file),
        positions=None if is_whole else sorted(entries),
    )


def _states(saved: SavedBookmarks) -> Iterable[dict[str, Any]]:
    """What needs no column of each link, with its present folder added to its past ones."""
    past = defaultdict(set, {url: set(paths) for url, paths in saved.past_folders.items()})
    for link in saved.links:
        is_known = link.bookmark.url in saved.past_folders
        past[link.bookmark.url].update(
            [link.folder] if is_known else [link.folder, link.bookmark.folder]
        )
    for link in saved.links:
        url = link.bookmark.url
        state: dict[str, Any] = {
            "score": link.score,
            "is_new": link.is_new,
            "past": sorted(past[url]),
        }
        if link.kept:
            state["kept"] = True
        if url in saved.exported:
            state["exported"] = [
                (added, sorted(annotations)) for added, annotations in saved.exported[url].items()
            ]
        yield state


def _json(value: object) -> str:
    return json.dumps(value, default=datetime.timestamp)


def _fields_of(record: Any) -> dict[str, Any]:
    """Like `asdict`, without its slow copies."""
    return {name: getattr(record, name) for name in record.__slots__}


def _saved_fields(row: Row) -> dict[str, Any]:
    saved = json.loads(row["saved"])
    values: dict[str, Any] = {name: _with_tuples(value) for name, value in saved.items()}
    values |= {
        "root": Root(saved["root"]),
        "added": time_of(saved["added"]),
        "modified": time_of(saved["modified"]),
    }
    return values


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
