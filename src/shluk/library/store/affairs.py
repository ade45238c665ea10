"""Affairs: which stories each has, their names, and ids that lead on after a merge."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from shluk.errors import NotFoundError
from shluk.library.records import StoredAffair
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.stories.records import Affair, Coverage

_ID = re.compile(r"a(\d{1,15})")
_TOTALS = ("story_count", "size", "start", "end", "publishers")


def is_affair_id(given: str) -> bool:
    return bool(_ID.fullmatch(str(given).strip().lower()))


def next_number(file: LibraryFile) -> int:
    """The first number that no affair has ever had. Rows of this table are never deleted."""
    return int(file.value("SELECT coalesce(max(id), 0) + 1 FROM affairs"))


def create(file: LibraryFile, numbers: Iterable[int]) -> None:
    file.run_many("INSERT INTO affairs (id) VALUES (?)", ([number] for number in numbers))


def current(file: LibraryFile, number: int | None) -> StoredAffair | None:
    """The affair that a number leads to today, through any merges."""
    while rows := file.rows("SELECT * FROM affairs WHERE id = ?", number):
        row = rows[0]
        if row["main"]:
            totals = _totals_of(json.loads(row["totals"])) if row["totals"] else None
            return StoredAffair(row["id"], row["main"], json.loads(row["names"]), totals)
        number = row["successor"]
    return None


def resolve(file: LibraryFile, given: str) -> StoredAffair:
    """The affair that an id, as a user typed it, leads to today."""
    typed = _ID.fullmatch(given.strip().lower())
    if found := current(file, int(typed[1]) if typed else None):
        return found
    raise NotFoundError(f"The library has no affair {given}.")


def stories_in(file: LibraryFile, numbers: Sequence[int]) -> list[int]:
    return file.column(f"SELECT id FROM stories WHERE affair IN {LISTED} AND size", numbers)


def of_stories(file: LibraryFile, numbers: Sequence[int]) -> dict[int, int]:
    """By story, the affair that it is or last was in, if any."""
    query = f"SELECT id, affair FROM stories WHERE id IN {LISTED} AND affair IS NOT NULL"
    return {row["id"]: row["affair"] for row in file.rows(query, numbers)}


def computed_for(file: LibraryFile, numbers: Sequence[int]) -> dict[int, int]:
    """By story, the affair that grouping gave most of its articles."""
    query = f"""SELECT story, affair FROM articles WHERE story IN {LISTED}
        GROUP BY story, affair ORDER BY count(*), affair DESC"""
    return {row["story"]: row["affair"] for row in file.rows(query, numbers)}


def assign(file: LibraryFile, by_story: Mapping[int, int]) -> None:
    rows = ((affair, story) for story, affair in by_story.items())
    file.run_many("UPDATE stories SET affair = ? WHERE id = ?", rows)


def save(file: LibraryFile, affair: StoredAffair) -> None:
    values = {"main": affair.main_story, "names": dict(affair.names), "successor": None}
    totals = affair.totals and {
        **{name: getattr(affair.totals, name) for name in _TOTALS},
        "languages": affair.totals.languages.counts,
    }
    file.update("affairs", affair.number, {**values, "totals": totals})


def retire(file: LibraryFile, number: int, successor: int | None) -> None:
    """Empty an affair that has lost all its stories."""
    file.update(
        "affairs", number, {"main": None, "names": {}, "totals": None, "successor": successor}
    )


def _totals_of(stored: dict[str, Any]) -> Affair:
    stored |= {name: time_of(stored[name]) for name in ("start", "end")}
    stored["languages"] = Coverage(stored["languages"])
    return Affair(id="", title="", stories=(), **stored)
