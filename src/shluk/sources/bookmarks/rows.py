"""Links as rows: Pocket, Instapaper, Raindrop, Pinboard, Delicious, shluk's own, or a plain list."""

import re
from collections.abc import Iterable

from shluk.errors import InputError
from shluk.progress import log
from shluk.records import Bookmark, Collection, Root
from shluk.sources.bookmarks.fields import MAX_DEPTH, is_set, root_by_name, saved_time, tags_of
from shluk.sources.tables import Located, Row, cell, list_cell
from shluk.text.dates import day_comes_first
from shluk.text.language import language_code

URL_COLUMNS = ("url", "href", "link", "address", "uri")
_ADDED_COLUMNS = ("added", "created", "time_added", "time", "timestamp", "date")
_NOTE_COLUMNS = ("note", "text", "extended", "description", "excerpt", "selection")
_ADDRESS = re.compile(
    r"[a-z][a-z0-9+.-]*:\S+|(?:[\w-]+\.)+[^\W\d_]{2,}(?:[/?#:]\S*)?", re.IGNORECASE
)
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


def read(name: str, located: Iterable[Located]) -> Collection:
    rows, collection = list(located), Collection()
    day_first = day_comes_first(cell(row, *_ADDED_COLUMNS) for _, row in rows)
    for place, row in rows:
        if not cell(row, *URL_COLUMNS):
            log.warning("%s, %s: skipped, since it has no url.", name, place)
            continue
        bookmark = _bookmark(row, day_first)
        if len(bookmark.folder) > MAX_DEPTH:
            raise InputError(
                f"{name}, {place}: folders are nested deeper than the limit of {MAX_DEPTH}."
            )
        if (written := cell(row, *_ADDED_COLUMNS)) and not bookmark.added:
            log.warning(
                "%s, %s: %r is not a clear date, so it is unknown.", name, place, written[:40]
            )
        collection.entries.append(bookmark)
    return collection


def is_plain_list(text: str) -> bool:
    lines = [
        _LIST_MARK.sub("", line.strip()) for line in text[:20_000].splitlines() if line.strip()
    ]
    has_header = any(
        set(re.split(r'[,;\t|" ]+', line.lower())) & set(URL_COLUMNS)
        and not _ADDRESS.match(line)
        and re.search(r"[,;\t|]|^\w+$", line)
        for line in lines[:30]
    )
    return (
        not has_header and 2 * sum(bool(_ADDRESS.match(line)) for line in lines) >= len(lines) > 0
    )


def read_plain_list(name: str, text: str) -> Collection:
    """An address a line, and after it perhaps a title."""
    collection = Collection()
    for number, line in enumerate(text.splitlines(), 1):
        url, *title = _LIST_MARK.sub("", line.strip()).split(None, 1) or ["#"]
        if _ADDRESS.fullmatch(url):
            whole = (
                url
                if re.match(r"[a-z][a-z0-9+-]*:(?!\d)", url, re.IGNORECASE)
                else f"https://{url}"
            )
            collection.entries.append(Bookmark(whole, "".join(title).strip("|- \t")))
        elif not url.startswith("#"):
            log.warning(
                "%s, line %d: skipped, since it does not start with an address.", name, number
            )
    return collection


def _bookmark(row: Row, day_first: bool | None) -> Bookmark:
    pinboard, instapaper = "href" in row and "extended" in row, "selection" in row
    title = cell(row, "description") if pinboard else cell(row, "title", "name")
    notes = (
        cell(row, column) for column in _NOTE_COLUMNS if not (pinboard and column == "description")
    )
    path = list_cell(row.get("folder"))
    unread = cell(row, "status") == "unread" or (instapaper and path == ("Unread",))
    if instapaper and path in (("Unread",), ("Archive",)):
        path = ()
    return Bookmark(
        url=cell(row, *URL_COLUMNS),
        title=title,
        folder=path,
        root=root_by_name(path[0]) if path else Root.NONE,
        note="\n".join(dict.fromkeys(filter(None, notes))),
        tags=tags_of(row.get("tags"), " " if pinboard else ",|"),
        added=saved_time(cell(row, *_ADDED_COLUMNS), day_first),
        modified=saved_time(cell(row, "modified")),
        keyword=cell(row, "keyword"),
        icon=cell(row, "icon"),
        private=is_set(row.get("private"))
        or cell(row, "shared") == "no"
        or cell(row, "status") == "private",
        to_read=unread or is_set(cell(row, "to_read", "toread")),
        lang=language_code(cell(row, "lang")),
    )
