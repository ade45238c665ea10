"""Affairs: which stories each has, and their names."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from shluk.errors import NotFoundError
from shluk.library.records import StoredAffair
from shluk.library.store import ids
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.stories.records import Affair, Coverage

_ID = re.compile(r"a(\d{1,15})")
_TOTALS = ("story_count", "size", "start", "end", "publishers", "section")


def is_affair_id(given: str) -> bool:
    return bool(_ID.fullmatch(str(given).strip().lower()))


def resolve(file: LibraryFile, given: str) -> StoredAffair:
    """The affair that an id, as a user typed it, leads to today."""
    typed = _ID.fullmatch(given.strip().lower())
    for number in ids.leads(file, "affairs", [int(typed[1])] if typed else []).values():
        return load(file, number)
    raise NotFoundError(f"The library has no affair {given}.")


def load(file: LibraryFile, number: int) -> StoredAffair:
    """An affair whose id has not retired."""
    (row,) = file.rows("SELECT * FROM affairs WHERE id = ?", number)
    totals = _totals_of(json.loads(row["totals"])) if row["totals"] else None
    return StoredAffair(number, row["cluster"], row["main"], json.loads(row["names"]), totals)


def stories_in(file: LibraryFile, numbers: Sequence[int]) -> list[int]:
    return file.column(f"SELECT id FROM stories WHERE affair IN {LISTED} AND size", numbers)


def of_stories(file: LibraryFile, numbers: Sequence[int]) -> dict[int, int]:
    """By story, the id of its affair. A new story has none yet."""
    query = f"SELECT id, affair FROM stories WHERE id IN {LISTED} AND affair IS NOT NULL"
    return file.mapping(query, numbers)


def computed_for(file: LibraryFile, numbers: Sequence[int]) -> dict[int, int]:
    """By story, the cluster that grouping gave most of its articles."""
    query = f"""SELECT story, affair FROM articles WHERE story IN {LISTED}
        GROUP BY story, affair ORDER BY count(*), affair DESC"""
    return file.mapping(query, numbers)


def set_computed(file: LibraryFile, by_key: Mapping[int, int]) -> None:
    file.run_many("UPDATE articles SET affair = ?2 WHERE key = ?1", by_key.items())


def computed_in(file: LibraryFile, clusters: Sequence[int]) -> dict[int, int]:
    """By key, the cluster of each article that grouping gave to one of these."""
    shown_in = stories_in(file, list(ids.standing_for(file, "affairs", clusters).values()))
    query = f"SELECT key, affair FROM articles WHERE story IN {LISTED} AND affair IN {LISTED}"
    return file.mapping(query, shown_in, clusters)


def unify_computed(file: LibraryFile, numbers: Sequence[int]) -> None:
    """Give all articles of these stories the cluster of most, so that losing some changes none."""
    query = "UPDATE articles SET affair = ?2 WHERE story = ?1 AND affair != ?2"
    file.run_many(query, computed_for(file, numbers).items())


def assign(file: LibraryFile, by_story: Mapping[int, int | None]) -> None:
    rows = ((affair, story) for story, affair in by_story.items())
    file.run_many("UPDATE stories SET affair = ? WHERE id = ?", rows)


def save(file: LibraryFile, affair: StoredAffair) -> None:
    values = {"main": affair.main_story, "names": dict(affair.names)}
    totals = affair.totals and {
        **{name: getattr(affair.totals, name) for name in _TOTALS},
        "languages": affair.totals.languages.counts,
    }
    file.update("affairs", affair.number, {**values, "totals": totals})


def retire(file: LibraryFile, number: int) -> None:
    """Empty an affair that has lost all its stories."""
    file.update("affairs", number, {"main": None, "names": {}, "totals": None, "cluster": None})


def _totals_of(stored: dict[str, Any]) -> Affair:
    stored |= {name: time_of(stored[name]) for name in ("start", "end")}
    stored["languages"] = Coverage(stored["languages"])
    return Affair(id="", title="", stories=(), **stored)
