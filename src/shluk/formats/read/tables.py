"""Rows from CSV, and from under the header of any sheet, as people save them."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from typing import Any, NamedTuple

from shluk.formats.formulas import FORMULA_START
from shluk.formats.read.cells import Hyperlink, Item, Items, cell_text, plain_name
from shluk.formats.read.files import MAX_BYTES
from shluk.progress import log

HEADER_SEARCH_ROWS = 30
_HEADING_LENGTH_LIMIT = 200
_TOP_CHARACTERS = 2**16
_SEPARATORS = ",;\t|"
# The apostrophe that shluk's CSV writer puts before a formula.
_FORMULA_GUARD = re.compile(rf"^'(?={FORMULA_START.pattern})")


class SheetRow(NamedTuple):
    place: str
    cells: Sequence[Any]


def csv_items(name: str, text: str, wanted: Collection[str]) -> Items | None:
    """The rows under the header, or None if no line near the top holds a `wanted` plain name."""
    csv.field_size_limit(MAX_BYTES)
    lines = io.StringIO(text, newline="").readlines()

    def header_width(separator: str) -> int:
        top = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            for line in lines[:HEADER_SEARCH_ROWS]
        )
        return max((len(cells) for cells in top if is_header(cells, wanted)), default=0)

    separator = max(_SEPARATORS, key=header_width)
    if not header_width(separator):
        return None
    return under_header(name, _csv_rows(name, lines, separator), wanted)


def has_header_of_several(text: str, known: Set[str]) -> bool:
    """Whether a line near the top holds two of these plain names."""
    top = text[:_TOP_CHARACTERS].splitlines()[:HEADER_SEARCH_ROWS]
    cells = (re.split(f'[{_SEPARATORS}"]', line) for line in top)
    return any(len(known & set(map(plain_name, row))) > 1 for row in cells)


def looks_like_table(text: str) -> bool:
    """Whether most of its first lines have one number of cells, or the first is a lone heading."""
    top = [line for line in text[:_TOP_CHARACTERS].splitlines() if line.strip()][
        :HEADER_SEARCH_ROWS
    ]
    for separator in _SEPARATORS:
        rows = list(csv.reader(top, delimiter=separator))
        widths = Counter(map(len, rows))
        width, lines = max(widths.items(), key=lambda item: item[1], default=(0, 0))
        if width > 1 and 2 * lines > len(rows) > 1:
            return True
    return bool(top) and len(top[0].split()) == 1


def is_header(cells: Sequence[Any], wanted: Collection[str]) -> bool:
    return any(
        isinstance(cell, str) and len(cell) < _HEADING_LENGTH_LIMIT and plain_name(cell) in wanted
        for cell in cells
    )


def under_header(name: str, rows: Iterable[SheetRow], wanted: Collection[str]) -> Items | None:
    """The rows under the header as items, or None if there is no header."""
    rows = iter(rows)
    top = list(itertools.islice(rows, HEADER_SEARCH_ROWS))
    header_index = _header_index(top, wanted)
    if header_index is None:
        return None
    for place, cells in top[:header_index]:
        if any("://" in cell_text(value) for value in cells):
            log.warning("%s, %s: skipped, since it stands above the header.", name, place)
    header = list(top[header_index].cells)
    headings = _distinct_headings(header)
    items = Items()
    for place, cells in itertools.chain(top[header_index + 1 :], rows):
        is_code_fence = len(cells) == 1 and cells[0] == "```"
        if not _count_filled(cells) or is_code_fence or _repeats_header(cells, header):
            continue
        if _count_filled(cells[len(headings) :]):
            log.warning("%s, %s: more cells than columns. Is a separator unquoted?", name, place)
        items.found.append(Item(place, dict(zip(headings, cells, strict=False))))
    return items


def _header_index(rows: Sequence[SheetRow], wanted: Collection[str]) -> int | None:
    candidates = [index for index, row in enumerate(rows) if is_header(row.cells, wanted)]
    # A lone "Title" above the table is not its header.
    for index in candidates[:2]:
        if _count_filled(rows[index].cells) > 1:
            return index
    return candidates[0] if candidates else None


def _csv_rows(name: str, lines: list[str], separator: str) -> Iterator[SheetRow]:
    start = 0
    while start < len(lines):
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            cells = next(reader)
            line_count = reader.line_num
        except csv.Error:
            # Read the line alone, so that a stray quotation mark cannot swallow later rows.
            cells = next(csv.reader([lines[start]], delimiter=separator))
            line_count = 1
            if lines[start].count('"') % 2:
                log.warning("%s, line %d: a quotation mark is not closed.", name, start + 1)
        yield SheetRow(f"line {start + 1}", [_FORMULA_GUARD.sub("", value) for value in cells])
        start += line_count


def _distinct_headings(cells: Sequence[Any]) -> list[str]:
    """A name of its own for each column, even an unnamed one, so that a notice can name it."""
    headings = []
    uses = Counter[str]()
    for number, value in enumerate(cells, 1):
        heading = cell_text(value) or f"column {number}"
        uses[heading] += 1
        headings.append(heading if uses[heading] == 1 else f"{heading} ({uses[heading]})")
    return headings


def _repeats_header(cells: Sequence[Any], header: Sequence[Any]) -> bool:
    # Files that were joined repeat their header, each perhaps after a byte order mark.
    return list(cells[1:]) == header[1:] and str(cells[0]).lstrip("\ufeff") == str(header[0])


def _count_filled(cells: Sequence[Any]) -> int:
    return sum(bool(cell_text(value)) or isinstance(value, Hyperlink) for value in cells)
