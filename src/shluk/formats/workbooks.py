"""Rows from XLSX workbooks, with the addresses behind linked cells."""

import io
import re
import warnings
from collections.abc import Collection
from typing import Any

from shluk.errors import InputError
from shluk.formats.cells import Hyperlink, Item, Items, cell_text
from shluk.formats.files import open_zip
from shluk.formats.tables import under_header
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
    archive = open_zip(name, data)
    try:
        with warnings.catch_warnings(action="ignore"):
            parts = (part for part in archive.namelist() if part.startswith("xl/worksheets/"))
            linked = any(re.search(rb"hyperlink|HYPERLINK", archive.read(p)) for p in parts)
            sheets = _with_links(name, data) if linked else _values(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on ZIP, XML and key errors
        raise InputError(f"{name}: the workbook is damaged ({error}).") from error
    tables = {
        title: under_header(
            name, ((f"{title} row {n}", cells) for n, cells in enumerate(rows, 1)), wanted
        )
        for title, rows in sheets.items()
    }
    if not any(tables.values()):
        return _bare_links(sheets) if links_alone else None
    for title, table in tables.items():
        if table is None and any(map(any, sheets[title])):
            log.warning("%s: sheet %s skipped, since it has no known header.", name, title)
    return Items([item for table in tables.values() if table for item in table.found])


def _bare_links(sheets: Sheets) -> Items | None:
    items = Items()
    for title, rows in sheets.items():
        for number, cells in enumerate(rows, 1):
            texts = [cell for cell in cells if cell_text(cell) or isinstance(cell, Hyperlink)]
            urls = [cell for cell in texts if is_web(cell_text(cell))]
            names = [cell for cell in texts if cell not in urls]
            if texts:
                row = {"url": urls, "title": next(iter(names), ""), "further cells": names[1:]}
                items.found.append(Item(f"{title} row {number}", row))
    linked = (i.row["url"] or isinstance(i.row["title"], Hyperlink) for i in items.found)
    return items if any(linked) else None


def _values(data: bytes) -> Sheets:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in book:
        sheet.reset_dimensions()  # some programs declare too few rows
    return {sheet.title: list(sheet.iter_rows(values_only=True)) for sheet in book}


def _with_links(name: str, data: bytes) -> Sheets:
    import openpyxl

    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), data_only=computed) for computed in (True, False)
    )
    if sum(sheet.max_row * sheet.max_column for sheet in values) > MAX_LINKED_CELLS:
        raise InputError(
            f"{name}: a workbook with links may span {MAX_LINKED_CELLS:,} cells. Split it."
        )
    return {
        sheet.title: [
            [_linked(cell, formulas[sheet.title].cell(cell.row, cell.column).value) for cell in row]
            for row in sheet.iter_rows()
        ]
        for sheet in values
    }


def _linked(cell: Any, formula: Any) -> Any:
    text, link = cell_text(cell.value), cell.hyperlink
    if link and link.target:
        target = f"{link.target}#{link.location}" if link.location else link.target
    else:
        found = _LINK_FORMULA.match(formula) if isinstance(formula, str) else None
        target = found[1] if found else ""
    # A cell keeps its old link when another address is typed over it.
    if not target or (is_web(text) and not text.endswith(("…", "..."))):
        return cell.value
    value = Hyperlink(text)
    value.target = target
    return value
