"""Rows from CSV, and from under the header of any sheet, as people save them."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from shluk.formats.cells import Hyperlink, Item, Items, cell_text, plain_name
from shluk.formats.files import MAX_BYTES
from shluk.progress import log

HEADER_SEARCH_ROWS = 30
_GUARDED_FORMULA = re.compile(r"^'(?='*[=+\-@\t\r])")


def csv_items(name: str, text: str, wanted: Collection[str]) -> Items | None:
    """None if no header near the top holds one of the `wanted` plain names."""
    csv.field_size_limit(MAX_BYTES)
    lines = io.StringIO(text, newline="").readlines()

    def header_width(separator: str) -> int:
        top = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            for line in lines[:HEADER_SEARCH_ROWS]
        )
        return max((len(cells) for cells in top if is_header(cells, wanted)), default=0)

    separator = max(",;\t|", key=header_width)
    if not header_width(separator):
        return None
    return under_header(name, _csv_records(name, lines, separator), wanted)


def is_header(cells: Sequence[Any], wanted: Collection[str]) -> bool:
    return any(isinstance(c, str) and len(c) < 200 and plain_name(c) in wanted for c in cells)


def under_header(
    name: str, records: Iterable[tuple[str, Sequence[Any]]], wanted: Collection[str]
) -> Items | None:
    """`records` are each row's place and cells. None if they have no header."""
    records = iter(records)
    top = list(itertools.islice(records, HEADER_SEARCH_ROWS))
    found = [n for n, (_, cells) in enumerate(top) if is_header(cells, wanted)]
    if not found:
        return None
    # A lone "Title" above the table is not its header.
    first = next((n for n in found[:2] if _filled(top[n][1]) > 1), found[0])
    for place, cells in top[:first]:
        if any("://" in cell_text(value) for value in cells):
            log.warning("%s, %s: skipped, since it stands above the header.", name, place)
    written = list(top[first][1])
    headings, items = _distinct_headings(written), Items()
    for place, cells in itertools.chain(top[first + 1 :], records):
        fence = len(cells) == 1 and cells[0] == "```"
        if not _filled(cells) or fence or _same_row(cells, written):
            continue
        if _filled(cells[len(headings) :]):
            log.warning("%s, %s: more cells than columns. Is a separator unquoted?", name, place)
        items.found.append(Item(place, dict(zip(headings, cells, strict=False))))
    return items


def _csv_records(name: str, lines: list[str], separator: str) -> Iterator[tuple[str, list[str]]]:
    start = 0
    while start < len(lines):
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            # Read the line alone, so that a stray quotation mark cannot swallow later rows.
            cells, length = next(csv.reader([lines[start]], delimiter=separator)), 1
            if lines[start].count('"') % 2:
                log.warning("%s, line %d: a quotation mark is not closed.", name, start + 1)
        yield f"line {start + 1}", [_GUARDED_FORMULA.sub("", value) for value in cells]
        start += length


def _distinct_headings(cells: Sequence[Any]) -> list[str]:
    """A column with no name, or with another's, still needs one by which a notice can name it."""
    headings, uses = [], Counter[str]()
    for number, value in enumerate(cells, 1):
        heading = cell_text(value) or f"column {number}"
        uses[heading] += 1
        headings.append(heading if uses[heading] == 1 else f"{heading} ({uses[heading]})")
    return headings


def _same_row(cells: Sequence[Any], header: Sequence[Any]) -> bool:
    """Files that were joined repeat their header, each perhaps after a byte order mark."""
    return list(cells[1:]) == header[1:] and str(cells[0]).lstrip("\ufeff") == str(header[0])


def _filled(cells: Sequence[Any]) -> int:
    return sum(bool(cell_text(value)) or isinstance(value, Hyperlink) for value in cells)
