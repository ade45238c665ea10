"""What a page shows of the bookmark collection, from indexes and without loading it."""

from typing import NamedTuple

from shluk.bookmarks.records import Bookmark
from shluk.library.store.file import LISTED, LibraryFile

_WRITTEN = "binned = FALSE AND merged_into IS NULL"
_IS_NEW = "json_extract(state, '$.is_new')"
VIEWS = {"bin": "binned = TRUE AND merged_into IS NULL", "new": f"{_IS_NEW} AND {_WRITTEN}"}


class Tally(NamedTuple):
    """The links of one folder that are alike in being binned or merged."""

    folder: int
    is_binned: bool
    is_merged: bool
    size: int
    first_link: int


class Listed(NamedTuple):
    id: str
    title: str
    url: str


def tallies(file: LibraryFile) -> list[Tally]:
    query = """SELECT folder, binned, merged_into NOT NULL, count(*), min(id) FROM links
        GROUP BY folder, binned, merged_into"""
    return [Tally(*row) for row in file.rows(query)]


def count_new(file: LibraryFile) -> int:
    return int(file.value(f"SELECT count(*) FROM links WHERE {VIEWS['new']}"))


def count_with_suggestions(file: LibraryFile, outside: list[int]) -> int:
    query = f"""SELECT count(*) FROM links WHERE suggestions != '[]' AND +binned = FALSE
        AND +merged_into IS NULL AND +folder NOT IN {LISTED}"""
    return int(file.value(query, outside))


def unchecked(file: LibraryFile, limit: int) -> list[Bookmark]:
    """Links whose pages were never asked for, with only their address and whether they are private."""
    query = """SELECT url, json_extract(saved, '$.private') FROM links
        WHERE json_extract(page, '$.checked') IS NULL
        AND (NOT binned OR json_extract(saved, '$.private')) LIMIT ?"""
    return [Bookmark(url, private=bool(private)) for url, private in file.rows(query, limit)]


def listed(file: LibraryFile, view: str, folder: int | None) -> list[Listed]:
    """The links of a view, or else of a folder, in order of title."""
    condition, values = (
        (VIEWS[view], ()) if view in VIEWS else (f"folder = ? AND {_WRITTEN}", (folder,))
    )
    rows = file.rows(
        f"""SELECT 'b' || id, coalesce(nullif(json_extract(saved, '$.title'), ''),
        nullif(json_extract(page, '$.title'), ''), url), coalesce(nullif(archived, ''), url)
        FROM links WHERE {condition} ORDER BY +position""",
        *values,
    )
    return sorted((Listed(*row) for row in rows), key=lambda link: link.title.casefold())
