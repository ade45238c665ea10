"""Rows as JSON Lines and CSV, and text made safe for Markdown."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from shluk.errors import UsageError
from shluk.formats.formulas import FORMULA_START
from shluk.text.addresses import is_web
from shluk.text.clean import one_line, printable
from shluk.text.dates import format_date

Writer = TypeVar("Writer", bound=Callable[..., Iterable[str | bytes]])


def writer_for(path: Path, formats: Mapping[str, Writer]) -> Writer:
    if path.suffix.lower() not in formats:
        raise UsageError(
            f"Cannot tell a format from the name {path}. End it in one of: {', '.join(formats)}."
        )
    return formats[path.suffix.lower()]


def to_json(value: Any, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    # Half a surrogate pair, which a JSON input may hold, cannot be written as UTF-8.
    return text.encode(errors="backslashreplace").decode()


def json_lines(rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    return (to_json(row) + "\n" for row in rows)


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    # Without the byte order mark, Excel takes the file for the system's legacy encoding.
    yield "\ufeff" + _csv_line(columns)
    yield from (_csv_line([row.get(column) for column in columns]) for row in rows)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&~!])", r"\\\1", one_line(text))


def markdown_link(text: str, url: str) -> str:
    if not is_web(url):
        return markdown_text(text)
    target = re.sub(r"[\s()<>\\]", lambda match: quote(match[0]), printable(url))
    return f"[{markdown_text(text)}]({target})"


def _csv_line(values: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_csv_cell, values))
    return line.getvalue()


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list):
        return to_json(value)
    if isinstance(value, tuple):
        value = ", ".join(value)
    if isinstance(value, datetime):  # one without a zone is approximate
        return format_date(value if value.tzinfo else value.replace(tzinfo=UTC), bool(value.tzinfo))
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if FORMULA_START.match(text) else text


def with_texts_changed(value: Any, change: Callable[[str], str]) -> Any:
    """Parsed JSON with `change` applied to every text in it, keys included."""
    if isinstance(value, dict):
        return {change(key): with_texts_changed(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [with_texts_changed(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
