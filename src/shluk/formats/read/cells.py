"""Headings and the values under them, as text, lists and marks."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

Row = dict[str, Any]
_NAME_KEYS = ("name", "label", "title", "tag")


@dataclass(frozen=True, slots=True)
class Item:
    """A row by its headings as written, and where it stands in its file."""

    place: str
    row: Row
    # The objects that enclose it, outermost first, such as the folders of a link.
    above: tuple[Row, ...] = ()


@dataclass
class Items:
    """All that a table or a nested document holds."""

    found: list[Item] = field(default_factory=list)
    # Entries that could not be read. Each has had its notice.
    unreadable: int = 0
    # The objects that enclose items or could, each after those that enclose it.
    containers: list[tuple[Row, ...]] = field(default_factory=list)
    # The lists and objects that stand beside the items.
    beside: Row = field(default_factory=dict)
    # False for a lone object, and for a list that had to be searched for.
    in_usual_place: bool = True
    # A program gave them, so a bad value is an error that it can mend, and no mere notice.
    in_memory: bool = False


class Hyperlink(str):
    """A spreadsheet cell's text, which is not the address that the cell leads to."""

    target: str


@lru_cache(maxsize=10_000)
def plain_name(heading: str) -> str:
    """A heading without case or separators: the same for `Saved date` and `saved_date`."""
    return re.sub(r"[\s_\ufeff-]+", "", heading).casefold()


def by_plain_names(row: Row) -> Row:
    return {plain_name(heading): value for heading, value in row.items()}


def cell_text(value: Any) -> str:
    """A single value as text. An object or a list has none."""
    if isinstance(value, str):
        return value.strip()
    if value is None or isinstance(value, dict | list) or value != value:  # the last is NaN
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def name_of(value: Any) -> str:
    """A value's text, or what an object such as {"id": 1, "name": "food"} calls itself."""
    if isinstance(value, dict):
        return next(filter(None, (cell_text(value.get(key)) for key in _NAME_KEYS)), "")
    if isinstance(value, list):
        return "/".join(map(cell_text, value))
    return cell_text(value)


def parse_structure(value: Any) -> Any:
    """The list or object that a cell spells out as JSON or Python do, or else the cell."""
    if not isinstance(value, str) or value.lstrip()[:1] not in ("[", "{"):
        return value
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                parsed = parse(value.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return parsed if isinstance(parsed, list | dict) else value
    return value


def list_cell(value: Any) -> tuple[str, ...]:
    """A list of names: a list, a list spelled out in a cell, or one plain name."""
    parsed = parse_structure(value)
    if isinstance(parsed, list):
        return tuple(item if isinstance(item, str) else name_of(item) for item in parsed)
    name = name_of(parsed) or cell_text(value)
    return (name,) if name else ()


def is_true(value: Any) -> bool:
    return cell_text(value).lower() in ("1", "true", "yes")


def holds_data(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(holds_data, value))
    if isinstance(value, dict):
        return any(map(holds_data, value.values()))
    return value is not False and cell_text(value) not in ("", "[]", "{}")
