"""Watch lists: saved searches, each of which raises alerts."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

from shluk.errors import NotFoundError, ShlukError, UsageError
from shluk.library.alerts.alerts import open_topics
from shluk.library.records import WatchList
from shluk.library.reports import choices
from shluk.library.search.articles import ArticleSearch
from shluk.library.store import watch_lists as store
from shluk.library.store.file import LibraryFile
from shluk.progress import advise
from shluk.text.clean import one_line
from shluk.text.query import parse_query


def named(file: LibraryFile, name: str) -> WatchList:
    for saved in store.load(file):
        if saved.name == one_line(name):
            return saved
    raise NotFoundError(f"There is no watch list called {name}.")


def hits(
    file: LibraryFile, open_search: Callable[[WatchList], AbstractContextManager[ArticleSearch]]
) -> dict[str, set[int]]:
    """By name, the keys of the articles that each matches, at any time."""
    found = {}
    for saved in store.load(file):
        try:
            with open_search(
                replace(saved, filters=replace(saved.filters, since="", until=""))
            ) as search:
                found[saved.name] = set(search.scores)
        except ShlukError as error:
            advise(f"No hits for {saved.name}: {error.cause}", error.advice)
    return found


def save(file: LibraryFile, typed: WatchList, overwrite: bool) -> None:
    # Both raise now for what would fail at every later run.
    parse_query(typed.query)
    choices.selection(file, typed.filters)
    new = replace(typed, name=one_line(typed.name))
    if not new.name:
        raise UsageError("A watch list needs a name.")
    with file.writing():
        for old in store.load(file):
            if old.name == new.name and old != new and not overwrite:
                raise UsageError(
                    f"There is a watch list called {old.name} already, for “{old.query}”. "
                    "Choose another name, or ask to replace it."
                )
        store.save(file, new)
        open_topics(file)


def forget(file: LibraryFile, name: str) -> None:
    with file.writing():
        store.delete(file, named(file, name).name)
        open_topics(file)
