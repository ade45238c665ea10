"""What a publisher or source group has published, and what the others have."""

from collections.abc import Sequence
from dataclasses import replace

from shluk.library.records import Outlet, Presence
from shluk.library.store.conditions import condition_for
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.stories.filters import Selection


def article_counts(file: LibraryFile, selection: Selection) -> dict[str, int]:
    """By publisher, the most active first."""
    condition, values = condition_for(selection)
    query = f"""SELECT publisher, count(*) FROM articles WHERE publisher != '' AND {condition}
        GROUP BY +publisher ORDER BY 2 DESC, 1"""
    return file.mapping(query, *values)


def presence(file: LibraryFile, outlet: Outlet, selection: Selection) -> dict[int, Presence]:
    """By number, every story that it has an article in, at any time."""
    condition, values = condition_for(selection)
    rows = file.rows(
        f"""SELECT story, (SELECT affair FROM stories WHERE id = story), sum({condition}),
        min(iif(date_exact, date, NULL)) FROM articles WHERE {_by(outlet)} GROUP BY +story""",
        *values,
        outlet.name,
    )
    return {story: Presence(affair, count, time_of(time)) for story, affair, count, time in rows}


def languages(file: LibraryFile, outlet: Outlet, selection: Selection) -> dict[str, int]:
    condition, values = condition_for(selection)
    query = (
        f"SELECT lang, count(*) FROM articles WHERE {condition} AND {_by(outlet)} GROUP BY +lang"
    )
    return file.mapping(query, *values, outlet.name)


def feeds_of(file: LibraryFile, outlet: Outlet) -> set[str]:
    return set(file.column(f"SELECT DISTINCT feed FROM articles WHERE {_by(outlet)}", outlet.name))


def has_peers(file: LibraryFile, outlet: Outlet, langs: Sequence[str], least: int) -> bool:
    query = f"SELECT DISTINCT publisher FROM articles WHERE {_by_others(outlet)} AND lang IN {LISTED} LIMIT ?"
    return len(file.rows(query, outlet.name, langs, least)) == least


def peer_counts(
    file: LibraryFile, outlet: Outlet, langs: Sequence[str], selection: Selection, least: int
) -> dict[int, int]:
    """By story, how many other publishers carried it in these languages, if at least so many did."""
    condition, values = condition_for(replace(selection, lang=",".join(langs)))
    query = f"""SELECT story, count(DISTINCT publisher) AS peers FROM articles
        WHERE {condition} AND {_by_others(outlet)} GROUP BY +story HAVING peers >= ?"""
    return file.mapping(query, *values, outlet.name, least)


def contested(file: LibraryFile, outlet: Outlet, numbers: Sequence[int]) -> list[int]:
    """Those of the stories that some other publisher has too."""
    query = f"""SELECT value FROM json_each(?) AS listed
        WHERE EXISTS (SELECT 1 FROM articles WHERE story = listed.value AND {_by_others(outlet)})"""
    return file.column(query, numbers, outlet.name)


def _by(outlet: Outlet) -> str:
    if outlet.is_group:
        return "(groups != '[]' AND ? IN (SELECT value FROM json_each(groups)))"
    return "publisher = ?"


def _by_others(outlet: Outlet) -> str:
    return f"+publisher != '' AND NOT {_by(outlet)}"
