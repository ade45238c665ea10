"""Rows from JSON, JSON Lines, CSV and XLSX, as people save them."""

import csv
import io
import itertools
import json
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from shluk.errors import InputError
from shluk.progress import log
from shluk.sources.files import MAX_BYTES, check_size
from shluk.text.clean import decode

Row = dict[str, Any]
# A row, and where it stands in its file.
Located = tuple[str, Row]
ZIP_MAGIC = b"PK\x03\x04"
HEADER_SEARCH_ROWS = 30
_GUARDED_FORMULA = re.compile(r"^'(?='*[=+\-@\t\r])")


def read_rows(name: str, data: bytes, wanted: Collection[str]) -> Iterator[Located]:
    """Rows keyed by lower-case column name. A header holds at least one `wanted` name."""
    if data.startswith(ZIP_MAGIC):
        return _sheet_rows(name, data, wanted)
    return text_rows(name, decode(data), wanted)


def text_rows(name: str, text: str, wanted: Collection[str]) -> Iterator[Located]:
    if text.count("\x00", 0, 1000) > 2:
        raise InputError(f"{name}: a binary file, in no format that shluk reads.")
    if looks_like_json(text):
        document = json_document(name, text)
        if isinstance(document, list):
            return json_rows(name, ((f"item {n}", row) for n, row in enumerate(document, 1)))
        return json_rows(
            name, [("line 1", document)] if document is not None else _json_lines(name, text)
        )
    return _csv_rows(name, text, wanted) if text.strip() else iter(())


def looks_like_json(text: str) -> bool:
    """True also for JSON Lines whose first few lines are damaged."""
    return bool(re.match(r'\s*(?:\{|\[\s*[\[\]{"])|(?:[^\n"]*\n){1,3}\{"', text[:2000]))


def json_document(name: str, text: str) -> Any:
    """The one JSON value in `text`, or None if it is JSON Lines."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if re.search(r"^\{.*\}\s*$", text[:1_000_000], re.MULTILINE):
            return None
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{name}: not valid JSON ({cause}).") from error


def json_rows(name: str, values: Iterable[tuple[str, Any]]) -> Iterator[Located]:
    for place, value in values:
        if isinstance(value, dict):
            yield place, {_column_name(key): cell for key, cell in value.items()}
        else:
            log.warning("%s, %s: skipped, since it is not a JSON object.", name, place)


def cell(row: Row, *columns: str) -> str:
    """The first of these columns that holds something, as text."""
    for column in columns:
        value = row.get(column)
        if isinstance(value, float):
            value = None if value != value else int(value) if value.is_integer() else value
        if value is not None and (text := str(value).strip()):
            return text
    return ""


def list_cell(value: Any) -> tuple[str, ...]:
    """A list of names: a list, a JSON list in a cell, or one plain name."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return (value.strip(),)
    if isinstance(value, list):
        return tuple(str(item) for item in value)
    return (text,) if (text := cell({"": value}, "")) else ()


@cache
def _column_name(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().lower())


def _json_lines(name: str, text: str) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r*\n|\r|$)", text), 1):
        if line[1].strip():
            try:
                yield f"line {number}", json.loads(line[1].lstrip("\ufeff"), strict=False)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                log.warning("%s, line %d: skipped, not valid JSON (%s).", name, number, cause)


def _csv_rows(name: str, text: str, wanted: Collection[str]) -> Iterator[Located]:
    csv.field_size_limit(MAX_BYTES)
    lines = io.StringIO(text, newline="").readlines()

    def header_width(separator: str) -> int:
        top = (
            next(csv.reader([line], delimiter=separator), []) for line in lines[:HEADER_SEARCH_ROWS]
        )
        return max((len(cells) for cells in top if _is_header(cells, wanted)), default=0)

    separator = max(",;\t|", key=header_width)
    return _under_header(name, _csv_records(name, lines, separator), wanted)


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


def _sheet_rows(name: str, data: bytes, wanted: Collection[str]) -> Iterator[Located]:
    import openpyxl

    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
        check_size(name, sum(entry.file_size for entry in entries))
        if not any(entry.filename.startswith("xl/") for entry in entries):
            raise InputError(f"{name}: a ZIP archive. Unpack it and pass the files inside.")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {sheet.title: list(sheet.iter_rows(values_only=True)) for sheet in book}
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on ZIP, XML and key errors
        raise InputError(f"{name}: the workbook is damaged ({error}).") from error
    tables = [
        title
        for title, rows in sheets.items()
        if any(_is_header(cells, wanted) for cells in rows[:HEADER_SEARCH_ROWS])
    ]
    for title, rows in sheets.items():
        if title in tables or not tables:
            numbered = ((f"{title} row {n}", cells) for n, cells in enumerate(rows, 1))
            yield from _under_header(name, numbered, wanted)
        elif rows:
            log.warning("%s: sheet %s skipped, since it has no known header.", name, title)


def _is_header(cells: Sequence[Any], wanted: Collection[str]) -> bool:
    return any(isinstance(c, str) and len(c) < 40 and _column_name(c) in wanted for c in cells)


def _filled(cells: Sequence[Any]) -> int:
    return sum(value is not None and bool(str(value).strip()) for value in cells)


def _under_header(
    name: str, records: Iterator[tuple[str, Sequence[Any]]], wanted: Collection[str]
) -> Iterator[Located]:
    top = list(itertools.islice(records, HEADER_SEARCH_ROWS))
    found = [n for n, (_, cells) in enumerate(top) if _is_header(cells, wanted)]
    if not found:
        raise InputError(f"{name}: no header with one of the columns {', '.join(wanted)}.")
    # A lone "Title" above the table is not its header.
    first = next((n for n in found[:2] if _filled(top[n][1]) > 1), found[0])
    header = [_column_name(str(value or "")) for value in top[first][1]]
    for place, cells in itertools.chain(top[first + 1 :], records):
        fence = len(cells) == 1 and cells[0] == "```"
        if not _filled(cells) or fence or list(cells) == list(top[first][1]):
            continue
        if _filled(cells[len(header) :]):
            log.warning("%s, %s: more cells than columns. Is a separator unquoted?", name, place)
        yield place, dict(reversed(list(zip(header, cells, strict=False))))
