"""Which column holds which field, and which columns were not used."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from shluk.errors import InputError, UsageError
from shluk.formats.cells import (
    Hyperlink,
    Item,
    Items,
    Row,
    cell_text,
    holds_data,
    is_set,
    list_cell,
    plain_name,
)
from shluk.formats.lists import looks_like_address
from shluk.formats.services import Job, name_pattern, vocabulary
from shluk.progress import counted, log
from shluk.text.addresses import is_web

# No service keeps a field deeper than this.
MAX_NESTING = 4
# The fields that hold lists, whose members may be objects.
_LISTS = ("tags", "folder", "groups", "entities")
# A list in one of these is its paragraphs.
_PROSE = ("text", "lead")
_NOT_CHOSEN = ("deleted", "separator", "seen")
_OTHER_NAMES = {"news": {"language": "lang"}, "bookmarks": {"date": "added", "text": "note"}}
# A column, and the value that sets a mark, if the table names one.
Source = tuple[str, str]


class Columns:
    """One run's choice of columns, and what its tables left unused."""

    def __init__(self, job: Job, chosen: Mapping[str, str] | None = None) -> None:
        common, other_names = vocabulary(job), _OTHER_NAMES.get(job, {})
        asked = {other_names.get(k.lower(), k.lower()): name for k, name in (chosen or {}).items()}
        known = [name for name in common.fields if name not in _NOT_CHOSEN]
        if wrong := [name for name in asked if name not in known]:
            raise UsageError(f"--column {wrong[0]}: no such field. Use one of: {', '.join(known)}.")
        self.vocabulary = replace(common, chosen=asked)
        self.seen: dict[str, None] = {}
        self.remarks: defaultdict[str, list[str]] = defaultdict(list)

    def report(self) -> None:
        """Refuse a choice that fits no table, and give one notice for all files that are alike."""
        present = set(map(plain_name, self.seen))
        for field, name in self.vocabulary.chosen.items():
            if not self.seen:
                log.warning("--column %s=%s was not used, since no table was read.", field, name)
            elif plain_name(name) not in present:
                raise UsageError(
                    f"--column {field}={name}: no such column. There are: {listing(self.seen)}."
                )
        for remark, names in self.remarks.items():
            others = f" and {counted(len(names) - 1, 'other file')}" if names[1:] else ""
            log.warning("%s%s: %s", names[0], others, remark)


class Table:
    """A file's items, read by field."""

    def __init__(self, name: str, items: Items, columns: Columns) -> None:
        self.name, self.items, self._columns = name, items, columns
        words = columns.vocabulary
        whole = words.names(*(field for field in _LISTS if field in words.fields))
        self._rows = [_flat(item.row, whole) for item in items.found]
        shapes = dict.fromkeys(map(tuple, self._rows))
        self.headings = list(dict.fromkeys(heading for shape in shapes for heading in shape))
        self.service = words.service_for(self.headings)
        self._fields = {heading: self._fields_of(heading) for heading in self.headings}
        self._plans = {shape: self._plan(shape) for shape in shapes}
        self._used: set[str] = set()
        self._unused: set[str] = set()
        columns.seen |= dict.fromkeys(self.headings)

    @property
    def usable(self) -> bool:
        essential = self._columns.vocabulary.essential
        return any(field in plan for plan in self._plans.values() for field in essential)

    def require(self, problem: str, linked_cells: bool = False) -> None:
        cells = (value for row in self._rows for value in row.values() if linked_cells)
        if self._rows and not self.usable and not any(isinstance(c, Hyperlink) for c in cells):
            hint = column_hint(self._columns.vocabulary.job)
            raise InputError(f"{self.name}: {problem}. It has: {listing(self.headings)}.{hint}")

    def values(self, field: str) -> Iterator[Any]:
        """Every value of a field, for what only a whole column shows."""
        for row in self._rows:
            yield from (row[column] for column, _ in self._plans[tuple(row)].get(field, ()))

    def records(self) -> Iterator["Record"]:
        """What the caller has not taken from a record when it asks for the next one is unused."""
        for item, row in zip(self.items.found, self._rows, strict=True):
            record = Record(item, row, self._plans[tuple(row)])
            yield record
            self._used |= record.taken
            left = row.keys() - record.taken - self._unused
            self._unused.update(column for column in left if holds_data(row[column]))
        if remark := self._remark():
            self._columns.remarks[remark].append(self.name)

    def _fields_of(self, heading: str) -> list[tuple[int, str, str]]:
        """The fields that a column may serve, each with its rank and the value that sets a mark."""
        plain = plain_name(heading)
        return [
            (rank, field, name.partition("=")[2].casefold())
            for field, names in self.service.fields.items()
            for rank, name in enumerate(names)
            if name_pattern(name.partition("=")[0]).fullmatch(plain)
        ]

    def _plan(self, shape: tuple[str, ...]) -> dict[str, list[Source]]:
        ranked = sorted(
            (rank, position, field, heading, wanted)
            for position, heading in enumerate(shape)
            for rank, field, wanted in self._fields[heading]
        )
        plan = defaultdict(list)
        for *_, field, heading, wanted in ranked:
            plan[field].append((heading, wanted))
        return dict(plan)

    def _remark(self) -> str:
        words = self._columns.vocabulary
        guessed = [
            f"{heading} as {field}"
            for heading in self.headings
            for field, names in words.translated.items()
            if heading in self._used and field not in words.chosen
            if plain_name(heading) in map(plain_name, names)
        ]
        # An object of which nothing was used is named once, not field by field.
        opened = {heading.partition(".")[0] for heading in self._used}
        unused = [
            heading if (top := heading.partition(".")[0]) in opened or " " in heading else top
            for heading in self.headings
            if heading in self._unused
        ]
        beside = (key for key, value in self.items.beside.items() if holds_data(value))
        unused += [key for key in beside if key != self.service.folders]
        parts = [f"read {', '.join(guessed)}"] if guessed else []
        parts += [f"not used: {', '.join(dict.fromkeys(unused))}"] if unused else []
        return f"{'; '.join(parts)}. --column FIELD=NAME picks a column." if parts else ""


def _text(value: Any) -> str:
    """Some services write `false` for a text that is missing."""
    return "" if isinstance(value, bool) else cell_text(value)


def _address(value: Any) -> str:
    if isinstance(value, Hyperlink):
        return value.target
    text = _text(value)
    return text if text.startswith("http") or looks_like_address(text) else ""


class Record:
    """One item. Asking for a field marks its column as used."""

    __slots__ = ("item", "plan", "row", "taken")

    def __init__(self, item: Item, row: Row, plan: Mapping[str, list[Source]]) -> None:
        self.item, self.row, self.plan = item, row, plan
        self.taken: set[str] = set()

    def text(self, field: str) -> str:
        return self.first(field)[1]

    def first(self, field: str, read: Callable[[Any], str] = _text) -> tuple[str, str]:
        """The first column in which `read` finds something, and what it finds."""
        chosen = ("", "")
        for column, _ in self.plan.get(field, ()):
            value = self.row[column]
            texts = [*filter(None, map(read, value))] if type(value) is list else [read(value)]
            if texts[1:] and field in _PROSE:
                texts = [" ".join(texts)]
            if texts and texts[0] and not chosen[1]:
                chosen = column, texts[0]
            if chosen[1] and set(texts) == {chosen[1]}:
                self.taken.add(column)
        return chosen

    def first_list(self, field: str) -> tuple[str, ...]:
        for column, _ in self.plan.get(field, ()):
            if names := list_cell(self.row[column]):
                self.taken.add(column)
                return names
        return ()

    def all(self, field: str) -> list[Any]:
        """The values of every column that serves this field."""
        columns = [column for column, _ in self.plan.get(field, ())]
        self.taken.update(columns)
        return [self.row[column] for column in columns]

    def address(self) -> str:
        """The `url` field. In a workbook, the link behind the title or any other cell will do."""
        if url := self.first("url", _address)[1]:
            return url
        titles = [self.row[column] for column, _ in self.plan.get("title", ())]
        cells = (cell for cell in [*titles, *self.row.values()] if isinstance(cell, Hyperlink))
        return next((cell.target for cell in cells if is_web(cell.target)), "")

    def is_marked(self, field: str) -> bool:
        marked = False
        for column, wanted in self.plan.get(field, ()):
            value = self.row[column]
            marked |= cell_text(value).casefold() == wanted if wanted else is_set(value)
            if not isinstance(value, list):
                self.taken.add(column)
        return marked

    def discard(self) -> None:
        """For an item that is left out as a whole, with a notice of its own."""
        self.taken.update(self.row)


def column_hint(job: Job) -> str:
    field = {"news": "title", "bookmarks": "url"}.get(job)
    return f" --column {field}=NAME picks a column." if field else ""


def listing(names: Any) -> str:
    shown = [str(name)[:40] for name in names]
    return ", ".join(shown[:30]) + (f" and {len(shown) - 30:,} more" if shown[30:] else "")


def _flat(row: Row, whole: frozenset[str], depth: int = 1) -> Row:
    """With nested fields as `source.name`. The lists that are named in `whole` stay as they are."""
    if depth > MAX_NESTING or not any(type(value) in (dict, list) for value in row.values()):
        return row
    flat: Row = {}
    for key, value in row.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{k}": v for k, v in _flat(value, whole, depth + 1).items()}
        elif isinstance(value, list) and plain_name(key) not in whole:
            gathered = defaultdict[str, list[Any]](list)
            for member in value:
                for column, part in _flat({key: member}, whole, depth + 1).items():
                    gathered[column] += part if isinstance(part, list) else [part]
            flat |= gathered
        else:
            flat[key] = value
    return flat
