"""Rows from XLSX workbooks, with the addresses behind linked cells."""

import io
import re
import warnings
from collections.abc import Collection, Iterator
from typing import Any

from shluk.errors import InputError
from shluk.formats.maker import is_made_by_shluk
from shluk.formats.read.cells import Hyperlink, Item, Items, cell_text
from shluk.formats.read.files import open_zip
from shluk.formats.read.tables import SheetRow, under_header
from shluk.progress import log
from shluk.text.addresses import is_web

# openpyxl reads links only by building every cell of a sheet's rectangle, empty or not.
MAX_LINKED_CELLS = 5_000_000
_LINK_FORMULA = re.compile(r'=\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)
Sheets = dict[str, list[Any]]


def workbook_items(
    name: str, data: bytes, wanted: Collection[str], links_alone: bool
) -> Items | None:
    """The rows of every sheet that has a header. With `links_alone`, addresses need none."""
    sheets = _read_sheets(name, data)
    if is_made_by_shluk(data):  # its other sheets only sum this one up
        sheets = {title: rows for title, rows in sheets.items() if title == "Articles"}
    tables = {title: under_header(name, _rows_of(sheets, title), wanted) for title in sheets}
    if all(table is None for table in tables.values()):
        return _bare_links(sheets) if links_alone else None
    items = Items()
    for title, table in tables.items():
        if table is not None:
            items.found += table.found
        elif any(any(cells) for cells in sheets[title]):
            log.warning("%s: sheet %s skipped, since it has no known header.", name, title)
    return items


def _read_sheets(name: str, data: bytes) -> Sheets:
    archive = open_zip(name, data)
    try:
        with warnings.catch_warnings(action="ignore"):
            parts = (part for part in archive.namelist() if part.startswith("xl/worksheets/"))
            linked = any(re.search(rb"hyperlink|HYPERLINK", archive.read(part)) for part in parts)
            return _with_links(name, data) if linked else _values(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on ZIP, XML and key errors
        raise InputError(f"{name}: the workbook is damaged ({error}).") from error


def _rows_of(sheets: Sheets, title: str) -> Iterator[SheetRow]:
    for number, cells in enumerate(sheets[title], 1):
        yield SheetRow(f"{title} row {number}", cells)


def _bare_links(sheets: Sheets) -> Items | None:
    """The rows of sheets without a header as links, or None if no row has one."""
    items = Items()
    has_link = False
    for title in sheets:
        for place, cells in _rows_of(sheets, title):
            filled = [cell for cell in cells if cell_text(cell) or isinstance(cell, Hyperlink)]
            if not filled:
                continue
            urls = [cell for cell in filled if is_web(cell_text(cell))]
            texts = [cell for cell in filled if cell not in urls]
            link_title = texts[0] if texts else ""
            row = {"url": urls, "title": link_title, "further cells": texts[1:]}
            items.found.append(Item(place, row))
            if urls or isinstance(link_title, Hyperlink):
                has_link = True
    return items if has_link else None


def _values(data: bytes) -> Sheets:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in book:
        sheet.reset_dimensions()  # some programs declare too few rows
    return {sheet.title: list(sheet.iter_rows(values_only=True)) for sheet in book}


def _with_links(name: str, data: bytes) -> Sheets:
    import openpyxl

    values = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    formulas = openpyxl.load_workbook(io.BytesIO(data), data_only=False)
    if sum(sheet.max_row * sheet.max_column for sheet in values) > MAX_LINKED_CELLS:
        raise InputError(
            f"{name}: a workbook with links may span {MAX_LINKED_CELLS:,} cells. Split it."
        )
    return {
        sheet.title: [
            [
                _value_with_link(cell, formulas[sheet.title].cell(cell.row, cell.column).value)
                for cell in row
            ]
            for row in sheet.iter_rows()
        ]
        for sheet in values
    }


def _value_with_link(cell: Any, formula: Any) -> Any:
    """The cell's value, as a `Hyperlink` if a link or a formula leads elsewhere."""
    text = cell_text(cell.value)
    link = cell.hyperlink
    if link and link.target:
        target = f"{link.target}#{link.location}" if link.location else link.target
    else:
        match = _LINK_FORMULA.match(formula) if isinstance(formula, str) else None
        target = match[1] if match else ""
    # A cell keeps its old link when another address is typed over it.
    if not target or (is_web(text) and not text.endswith(("…", "..."))):
        return cell.value
    value = Hyperlink(text)
    value.target = target
    return value
