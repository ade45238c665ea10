"""Which column holds which field, and which columns were not used."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, time
from numbers import Number
from types import NoneType
from typing import Any, NamedTuple
from uuid import UUID

from shluk.buckets import by_key
from shluk.errors import InputError, UsageError
from shluk.formats.read.cells import (
    Hyperlink,
    Item,
    Items,
    Row,
    cell_text,
    holds_data,
    is_true,
    list_cell,
    plain_name,
)
from shluk.formats.read.lists import looks_like_address
from shluk.formats.read.services import Job, name_pattern, vocabulary
from shluk.progress import advise, counted, first_few, log
from shluk.text.addresses import is_web

# No service keeps a field deeper than this.
MAX_NESTING = 4
# The fields that hold lists, whose members may be objects.
_LISTS = ("tags", "folder", "groups", "categories", "entities")
# A list in one of these is its paragraphs.
_PROSE = ("text", "lead")
# The fields that --column does not offer.
_NOT_CHOSEN = ("deleted", "separator", "seen")
# What --column also accepts as a field's name.
_ALIASES = {"news": {"language": "lang"}, "bookmarks": {"date": "added", "text": "note"}}
_CELL_TYPES = (str, NoneType, Number, date, time, list, dict, UUID)
# How much of a table's header a message shows.
_SHOWN_HEADINGS = 30
_SHOWN_HEADING_LENGTH = 40


class Source(NamedTuple):
    """A column that may hold a field."""

    column: str
    field: str
    # Its name's place among the field's names. The lowest is tried first.
    rank: int
    # The value that sets a mark, if the table of services names one.
    mark_value: str


class FieldText(NamedTuple):
    column: str
    text: str


# By field, the columns that may hold it, best first.
Sources = Mapping[str, list[Source]]
_NO_TEXT = FieldText("", "")


class Columns:
    """One run's choice of columns, and what its tables left unused."""

    def __init__(self, job: Job, chosen: Mapping[str, str] | None = None) -> None:
        common = vocabulary(job)
        aliases = _ALIASES.get(job, {})
        known = [field for field in common.fields if field not in _NOT_CHOSEN]
        column_by_field = {}
        for written, column in (chosen or {}).items():
            field = aliases.get(written.lower(), written.lower())
            if field not in known:
                raise UsageError(
                    f"--column {field}: no such field. Use one of: {', '.join(known)}."
                )
            column_by_field[field] = column
        self.vocabulary = replace(common, chosen=column_by_field)
        # The headings of all tables, as an ordered set.
        self.seen: dict[str, None] = {}
        # Each notice, with the files that it is about.
        self.remarks: defaultdict[str, list[str]] = defaultdict(list)

    def report(self) -> None:
        """Refuse a choice that fits no table, and give one notice for all files that are alike."""
        present = set(map(plain_name, self.seen))
        for field, name in self.vocabulary.chosen.items():
            if not self.seen:
                log.warning("--column %s=%s was not used, since no table was read.", field, name)
            elif plain_name(name) not in present:
                raise UsageError(
                    f"--column {field}={name}: no such column. There are: {_heading_list(self.seen)}."
                )
        for remark, files in self.remarks.items():
            others = f" and {counted(len(files) - 1, 'other file')}" if len(files) > 1 else ""
            advise(f"{files[0]}{others}: {remark}", "--column FIELD=NAME picks a column.")


class Table:
    """A file's items, read by field."""

    def __init__(self, name: str, items: Items, columns: Columns) -> None:
        self.name = name
        self.items = items
        self._columns = columns
        self._vocabulary = columns.vocabulary
        list_fields = [field for field in _LISTS if field in self._vocabulary.fields]
        list_names = self._vocabulary.names(*list_fields)
        self._rows = [_flattened(item.row, list_names) for item in items.found]
        # A row's shape is its headings. Rows of one shape share their choice of columns.
        shapes = dict.fromkeys(map(tuple, self._rows))
        self.headings = list(dict.fromkeys(heading for shape in shapes for heading in shape))
        self.service = self._vocabulary.service_for(self.headings)
        self._sources_by_heading = {heading: self._sources_in(heading) for heading in self.headings}
        self._sources_by_shape = {shape: self._ranked_sources(shape) for shape in shapes}
        self._used: set[str] = set()
        self._unused: set[str] = set()
        columns.seen |= dict.fromkeys(self.headings)

    @property
    def usable(self) -> bool:
        """Whether some row has a column for a field that the job cannot do without."""
        essential = self._vocabulary.essential
        return any(
            field in sources for sources in self._sources_by_shape.values() for field in essential
        )

    def require(self, problem: str, linked_cells: bool = False) -> None:
        """Refuse a table whose rows are not usable. With `linked_cells`, a hyperlink will do."""
        if not self._rows or self.usable or (linked_cells and self._has_hyperlinks()):
            return
        cause = f"{self.name}: {problem}. It has: {_heading_list(self.headings)}."
        raise InputError(cause, column_hint(self._vocabulary.job))

    def values(self, field: str) -> Iterator[Any]:
        """Every value of a field, for what only a whole column shows."""
        for row in self._rows:
            for source in self._sources_by_shape[tuple(row)].get(field, ()):
                yield row[source.column]

    def records(self) -> Iterator["Record"]:
        """A record for each item. A column counts as used if it is read before the next record."""
        for item, row in zip(self.items.found, self._rows, strict=True):
            record = Record(item, row, self._sources_by_shape[tuple(row)])
            yield record
            if self.items.in_memory:
                self._refuse_objects(record)
            self._used |= record.used
            unread = row.keys() - record.used - self._unused
            self._unused.update(column for column in unread if holds_data(row[column]))
        if remark := self._remark():
            self._columns.remarks[remark].append(self.name)

    def complain(self, record: "Record", column: str, problem: str, consequence: str) -> None:
        """A notice about a file's bad value, or an error about a program's."""
        if self.items.in_memory:
            raise InputError(f"{self.name}, {record.item.place}, column {column}: {problem}.")
        log.warning("%s, %s: %s%s.", self.name, record.item.place, problem, consequence)

    def _refuse_objects(self, record: "Record") -> None:
        for column in record.used:
            if not isinstance(value := record.row[column], _CELL_TYPES):
                self.complain(record, column, f"a {type(value).__name__} is no text", "")

    def _has_hyperlinks(self) -> bool:
        return any(isinstance(cell, Hyperlink) for row in self._rows for cell in row.values())

    def _sources_in(self, heading: str) -> list[Source]:
        """One for each field that this column may hold."""
        plain = plain_name(heading)
        sources = []
        for field, entries in self.service.fields.items():
            for rank, entry in enumerate(entries):
                name, _, mark_value = entry.partition("=")
                if name_pattern(name).fullmatch(plain):
                    sources.append(Source(heading, field, rank, mark_value.casefold()))
        return sources

    def _ranked_sources(self, shape: tuple[str, ...]) -> Sources:
        """The sources for rows of this shape. Of two with one rank, the earlier column leads."""
        sources = [source for heading in shape for source in self._sources_by_heading[heading]]
        sources.sort(key=lambda source: source.rank)
        return by_key((source.field, source) for source in sources)

    def _remark(self) -> str:
        """The notice on columns that were guessed or not used, if there are any."""
        parts = []
        if guesses := self._guesses():
            parts.append(f"read {', '.join(guesses)}")
        if unused := self._unused_names():
            parts.append(f"columns not used: {', '.join(unused)}")
        return f"{'; '.join(parts)}." if parts else ""

    def _guesses(self) -> list[str]:
        """How the headings in other languages were read."""
        guesses = []
        for heading in self.headings:
            if heading not in self._used:
                continue
            for field, names in self._vocabulary.translated.items():
                is_translation = plain_name(heading) in map(plain_name, names)
                if is_translation and field not in self._vocabulary.chosen:
                    guesses.append(f"{heading} as {field}")
        return guesses

    def _unused_names(self) -> list[str]:
        used_objects = {heading.partition(".")[0] for heading in self._used}
        names = []
        for heading in self.headings:
            if heading in self._unused:
                # An object of which nothing was used is named once, not field by field.
                outermost = heading.partition(".")[0]
                names.append(heading if outermost in used_objects or " " in heading else outermost)
        for key, value in self.items.beside.items():
            if holds_data(value) and key != self.service.folders:
                names.append(key)
        return list(dict.fromkeys(names))


def _text(value: Any) -> str:
    # Some services write `false` for a text that is missing.
    return "" if isinstance(value, bool) else cell_text(value)


def _address(value: Any) -> str:
    if isinstance(value, Hyperlink):
        return value.target
    text = _text(value)
    return text if text.startswith("http") or looks_like_address(text) else ""


class Record:
    """One item. Asking for a field marks its column as used."""

    __slots__ = ("item", "row", "sources", "used")

    def __init__(self, item: Item, row: Row, sources: Sources) -> None:
        self.item = item
        self.row = row
        self.sources = sources
        self.used: set[str] = set()

    def text(self, field: str) -> str:
        return self.first(field).text

    def first(self, field: str, read: Callable[[Any], str] = _text) -> FieldText:
        """The first column in which `read` finds something, and what it finds."""
        chosen = _NO_TEXT
        for source in self.sources.get(field, ()):
            value = self.row[source.column]
            texts = list(filter(None, map(read, value))) if type(value) is list else [read(value)]
            if len(texts) > 1 and field in _PROSE:
                texts = [" ".join(texts)]
            if not chosen.text and texts and texts[0]:
                chosen = FieldText(source.column, texts[0])
            # A later column that only repeats the text counts as used too.
            if chosen.text and set(texts) == {chosen.text}:
                self.used.add(source.column)
        return chosen

    def first_list(self, field: str) -> tuple[str, ...]:
        """The names in the first column that lists any."""
        for source in self.sources.get(field, ()):
            if names := list_cell(self.row[source.column]):
                self.used.add(source.column)
                return names
        return ()

    def all_values(self, field: str) -> list[Any]:
        """The values of every column that serves this field."""
        columns = [source.column for source in self.sources.get(field, ())]
        self.used.update(columns)
        return [self.row[column] for column in columns]

    def address(self) -> str:
        """The `url` field. In a workbook, the link behind the title or any other cell will do."""
        if url := self.first("url", _address).text:
            return url
        titles = [self.row[source.column] for source in self.sources.get("title", ())]
        for cell in [*titles, *self.row.values()]:
            if isinstance(cell, Hyperlink) and is_web(cell.target):
                return cell.target
        return ""

    def is_marked(self, field: str) -> bool:
        marked = False
        for source in self.sources.get(field, ()):
            value = self.row[source.column]
            if source.mark_value:
                marked |= cell_text(value).casefold() == source.mark_value
            else:
                marked |= is_true(value)
            if not isinstance(value, list):
                self.used.add(source.column)
        return marked

    def discard(self) -> None:
        """Count all columns as used, for an item that is left out with a notice of its own."""
        self.used.update(self.row)


def column_hint(job: Job) -> str:
    field = {"news": "title", "bookmarks": "url"}.get(job)
    return f"--column {field}=NAME picks a column." if field else ""


def _heading_list(headings: Iterable[str]) -> str:
    shortened = (str(heading)[:_SHOWN_HEADING_LENGTH] for heading in headings)
    return first_few(shortened, _SHOWN_HEADINGS, separator=", ", before_rest=" ")


def _flattened(row: Row, list_names: frozenset[str], depth: int = 1) -> Row:
    """The row with nested fields as `source.name`. The lists in `list_names` stay as they are."""
    if depth > MAX_NESTING or not any(type(value) in (dict, list) for value in row.values()):
        return row
    flat: Row = {}
    for key, value in row.items():
        if isinstance(value, dict):
            for inner_key, inner_value in _flattened(value, list_names, depth + 1).items():
                flat[f"{key}.{inner_key}"] = inner_value
        elif isinstance(value, list) and plain_name(key) not in list_names:
            gathered = defaultdict[str, list[Any]](list)
            for member in value:
                for column, part in _flattened({key: member}, list_names, depth + 1).items():
                    gathered[column] += part if isinstance(part, list) else [part]
            flat |= gathered
        else:
            flat[key] = value
    return flat
