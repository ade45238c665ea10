"""Tables as an XLSX workbook, in which dates are dates and text is never a formula or a link."""

import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from shluk.errors import UsageError
from shluk.formats.maker import MAKER
from shluk.progress import log
from shluk.text.clean import printable

# Excel's limits.
MOST_ROWS = 1_048_575
LONGEST_CELL = 32_767
_WIDTHS = {"title": 60, "url": 40, "value": 60}
_USUAL_WIDTH = 16


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Mapping[str, Any]]


def workbook(sheets: Mapping[str, Table]) -> bytes:
    """Times are written in UTC, since a cell has no zone."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"author": MAKER})
        for name, table in sheets.items():
            _add_sheet(book, name, table)
    return content.getvalue()


def _add_sheet(book: Any, name: str, table: Table) -> None:
    sheet = book.add_worksheet(name)
    bold = book.add_format({"bold": True})
    as_time = book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
    as_day = book.add_format({"num_format": "yyyy-mm-dd"})
    for position, column in enumerate(table.columns):
        sheet.write_string(0, position, printable(column), bold)
        sheet.set_column(position, position, _WIDTHS.get(column.rpartition("_")[2], _USUAL_WIDTH))
    number = 0
    for number, row in enumerate(table.rows, 1):
        if number > MOST_ROWS:
            raise UsageError(
                f"A sheet holds {MOST_ROWS:,} rows. Write .csv, or choose a shorter time."
            )
        for position, value in enumerate(map(row.get, table.columns)):
            if value is None or value == "":
                continue
            if isinstance(value, str):
                sheet.write_string(number, position, _cell_text(value, name, number + 1))
            elif isinstance(value, bool):
                sheet.write_boolean(number, position, value)
            elif isinstance(value, int | float):
                sheet.write_number(number, position, value)
            elif isinstance(value, datetime):
                plain = value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
                sheet.write_datetime(number, position, plain, as_time)
            else:
                sheet.write_datetime(number, position, value, as_day)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, number, len(table.columns) - 1)


def _cell_text(value: str, sheet: str, row: int) -> str:
    text = printable(value)
    if len(text) > LONGEST_CELL:
        log.warning(
            "%s, row %d: a text was cut to a cell's %d characters.", sheet, row, LONGEST_CELL
        )
    # XlsxWriter would take this for its own markup of rich text. A word joiner is invisible.
    return f"\u2060{text}" if text.startswith("<r>") else text
