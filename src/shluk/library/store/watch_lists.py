"""Saved searches."""

import json
from dataclasses import asdict

from shluk.library.records import WatchList
from shluk.library.store.file import LibraryFile
from shluk.stories.filters import Filters


def load(file: LibraryFile) -> list[WatchList]:
    found = []
    for name, search in file.rows("SELECT name, search FROM watch_lists ORDER BY name"):
        values = json.loads(search)
        query, words = values.pop("query"), values.pop("words", False)
        found.append(WatchList(name, query, Filters(**values), words))
    return found


def save(file: LibraryFile, watch_list: WatchList) -> None:
    search = {"query": watch_list.query, "words": watch_list.words, **asdict(watch_list.filters)}
    file.insert("watch_lists", {"name": watch_list.name, "search": search}, "REPLACE")


def delete(file: LibraryFile, name: str) -> None:
    file.rows("DELETE FROM watch_lists WHERE name = ?", name)
