"""Links from the rows of a table or of a service's export."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from shluk.bookmarks.read.fields import check_depth, root_by_name, saved_time, tags_of
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, LeftOut, Root
from shluk.errors import InputError
from shluk.formats.read.cells import Row, by_plain_names, cell_text, list_cell, plain_name
from shluk.formats.read.columns import Record, Table
from shluk.progress import log
from shluk.text.dates import day_comes_first
from shluk.text.languages import language_code

# Browsers hand these out beside the bookmarks, with the same `url` and `title` columns.
_PASSWORDS = ("password", "loginpassword", "heslo", "passwort", "kennwort", "motdepasse")
_NOT_BOOKMARKS = {**dict.fromkeys(_PASSWORDS, "passwords"), "timeusec": "browsing history"}
_HEADING_CHARACTERS = 40
# How much of a cell a notice quotes.
_QUOTED_TITLE_CHARACTERS = 60
_QUOTED_DATE_CHARACTERS = 40


def refuse_other_data(name: str, headings: Sequence[str]) -> None:
    if len(headings) < 2:
        return
    for heading in headings:
        column = plain_name(heading.strip('" \r')[:_HEADING_CHARACTERS])
        if kind := _NOT_BOOKMARKS.get(column):
            raise InputError(f"{name}: it holds {kind}, which shluk leaves alone.")


def _is_export(table: Table) -> bool:
    """Whether the table lists bookmarks, rather than stray records that have an address."""
    # These are Pocket's highlights, on links that it lists elsewhere.
    if {name.partition(".")[0] for name in table.headings} == {"url", "title", "highlights"}:
        return False
    return bool(table.service.name) or table.items.in_usual_place


def read(table: Table, exports_only: bool = False) -> Collection:
    refuse_other_data(table.name, table.headings)
    if exports_only and not _is_export(table):
        raise InputError(f"{table.name}: not a bookmark export.")
    table.require("no row has an address", linked_cells=True)
    folders = _Folders(table)
    collection = Collection([Folder(path, _root_of(path)) for path in folders.paths()])
    collection.left_out[LeftOut.UNREADABLE] = table.items.unreadable
    day_first = table.service.day_first or day_comes_first(table.values("added"))
    for record in table.records():
        if table.items.in_memory:  # every row is given back
            collection.entries.append(_given_bookmark(table, record, folders, day_first))
        elif record.is_marked("separator"):
            record.discard()
        elif record.is_marked("deleted"):
            record.discard()
            collection.left_out[LeftOut.TRASH] += 1
        elif record.address():
            collection.entries.append(_bookmark(table, record, folders, day_first))
        else:
            log.warning("%s, %s: skipped, since it has no address.", table.name, _described(record))
            record.discard()
            collection.left_out[LeftOut.NO_ADDRESS] += 1
    return collection


def _given_bookmark(
    table: Table, record: Record, folders: "_Folders", day_first: bool | None
) -> Bookmark:
    if not record.address():
        column = next((source.column for source in record.sources.get("url", ())), "url")
        table.complain(record, column, "there is no address", "")
    return _bookmark(table, record, folders, day_first)


def _described(record: Record) -> str:
    title = record.text("title") or record.text("note")
    if not title:
        return record.item.place
    return f"{record.item.place} ({title[:_QUOTED_TITLE_CHARACTERS]!r})"


class _Folders:
    """The folders that enclose a document's links, or that it lists beside them."""

    def __init__(self, table: Table) -> None:
        self.name = table.name
        listed = table.items.beside.get(table.service.folders)
        rows = [row for row in listed if isinstance(row, dict)] if isinstance(listed, list) else []
        # A chain is a folder's object, after those that enclose it.
        self.chains = [*table.items.containers, *((row,) for row in rows)]
        self.by_id = {cell_text(chain[-1].get("id")): chain for chain in self.chains}
        self.by_id.pop("", None)

    def paths(self) -> list[FolderPath]:
        paths = (self.path_of(chain) for chain in self.chains)
        return list(dict.fromkeys(path for path in paths if path))

    def path_of(self, chain: tuple[Row, ...]) -> FolderPath:
        """The path of a chain's innermost folder. The outermost may name a parent by its id."""
        path: FolderPath = ()
        visited = {cell_text(row.get("id")) for row in chain}
        while chain:
            for row in reversed(chain):
                if name := cell_text(row.get("name")) or cell_text(row.get("title")):
                    path = (name, *path)
            parent = cell_text(by_plain_names(chain[0]).get("parentid"))
            chain = () if parent in visited else self.by_id.get(parent, ())
            visited.add(parent)
            check_depth(self.name, path)
        return path


def _bookmark(table: Table, record: Record, folders: _Folders, day_first: bool | None) -> Bookmark:
    added = _added(table, record, day_first)
    path, *other_paths = _paths(table, record, folders)
    separators = table.service.tag_separators
    tags = [tag for cell in record.all_values("tags") for tag in tags_of(cell, separators)]
    # A link can be in several of a service's lists, but in only one folder.
    tags += [other[-1] for other in other_paths]
    return Bookmark(
        url=record.address(),
        title=record.text("title"),
        folder=path,
        root=_root_of(path),
        note="\n".join(dict.fromkeys(filter(None, _texts(record.all_values("note"))))),
        tags=tuple(dict.fromkeys(tags)),
        added=added,
        modified=saved_time(record.text("modified"), day_first),
        keyword=record.text("keyword"),
        icon=record.text("icon"),
        private=record.is_marked("private"),
        to_read=record.is_marked("to_read"),
        lang=language_code(record.text("lang")),
    )


def _added(table: Table, record: Record, day_first: bool | None) -> datetime | None:
    column, written = record.first("added")
    added = saved_time(written, day_first)
    if not added and written.strip("0"):  # a zero stands for no date
        problem = f"{written[:_QUOTED_DATE_CHARACTERS]!r} is not a clear date"
        table.complain(record, column, problem, ", so it is unknown")
    return added


def _paths(table: Table, record: Record, folders: _Folders) -> list[FolderPath]:
    """The folders that a link is in. There is at least one, which for a loose link is empty."""
    ids = [id_ for cell in record.all_values("folder_id") for id_ in list_cell(cell)]
    by_id = [folders.path_of(folders.by_id.get(id_, ())) for id_ in ids]
    enclosing = folders.path_of(record.item.above)
    if paths := [path for path in [enclosing, *by_id] if path]:
        return paths
    names = record.first_list("folder")
    if len(names) == 1 and table.service.folder_separator:
        names = tuple(names[0].split(table.service.folder_separator))
    if len(names) == 1 and names[0] in table.service.no_folder:
        return [()]
    check_depth(f"{table.name}, {record.item.place}", names)
    return [names]


def _texts(values: list[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, list):
            yield from _texts(value)
        else:
            yield cell_text(value)


def _root_of(path: FolderPath) -> Root:
    return root_by_name(path[0]) if path else Root.NONE
