"""What the reader of an archive gives: rows under a table's common column names."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from shluk.formats.read.cells import Item
from shluk.paths import PACKAGED
from shluk.progress import log
from shluk.text.dates import dates_in

_LONGEST_DATE_LINE = 150
# A paragraph of an article may begin with "Copyright" too.
_LONGEST_RIGHTS = 250


@dataclass
class Archive:
    name: str
    # As in "an export of Nexis".
    kind: str
    items: list[Item] = field(default_factory=list)
    # How many articles it says that it has.
    announced: int | None = None

    def add(self, place: str, **fields: Any) -> None:
        if fields.get("title") or fields.get("text"):
            self.items.append(Item(place, fields))
        else:
            self.skip(place, "it has neither a title nor a text")

    def skip(self, place: str, cause: str) -> None:
        log.warning("%s, %s: skipped, since %s.", self.name, place, cause)


@cache
def layouts() -> dict[str, Any]:
    return tomllib.loads((PACKAGED / "press.toml").read_text(encoding="utf-8"))


def mark_in(line: str, marks: str | Iterable[str]) -> re.Match[str] | None:
    """The match of the first mark that fits the whole line."""
    listed = [marks] if isinstance(marks, str) else marks
    return next(filter(None, (_compiled(mark).fullmatch(line) for mark in listed)), None)


def is_rights(paragraph: str) -> bool:
    return len(paragraph) <= _LONGEST_RIGHTS and bool(mark_in(paragraph, layouts()["rights"]))


def date_of_line(line: str) -> str:
    """Its date, if the line is there to give one."""
    found = next(dates_in(line), None) if len(line) <= _LONGEST_DATE_LINE else None
    is_sentence = line.endswith((".", "!", "?")) and found and len(line[found.end() :].split()) > 3
    return found[0] if found and len(line[: found.start()].split()) <= 1 and not is_sentence else ""


def whole_number(written: str) -> int:
    return int(re.sub(r"\D", "", written)[:12] or 0)


@cache
def _compiled(mark: str) -> re.Pattern[str]:
    return re.compile(mark, re.IGNORECASE | re.DOTALL)
