"""Stories' stored summaries."""

import json
import re
import sqlite3
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from shluk.arrays import Array
from shluk.errors import NotFoundError
from shluk.library.records import StoredStory, StoryCentroid, StoryOutline
from shluk.library.store import ids
from shluk.library.store.file import LISTED, LibraryFile, time_of, vector_of
from shluk.stories.records import Article, Coverage, Story, id_of_story

_PLAIN_FIELDS = ("title", "title_lang", "headlines", "publishers", "merit")
_TUPLE_FIELDS = ("names", "words", "activity", "outlying")


def outlines(file: LibraryFile, numbers: Sequence[int]) -> list[StoryOutline]:
    query = f"SELECT id, start, first FROM stories WHERE id IN {LISTED}"
    return [
        StoryOutline(number, time_of(start), time_of(first))
        for number, start, first in file.rows(query, numbers)
    ]


def first_reports(file: LibraryFile, numbers: Sequence[int]) -> dict[int, str]:
    """By story of several publishers, the id of its first report, where that is sure."""
    query = f"SELECT * FROM stories WHERE id IN {LISTED} AND size > 1 AND first NOT NULL"
    found = ((row["id"], _stored_of(row).story) for row in file.rows(query, numbers))
    return {n: story.first.id for n, story in found if story.first and len(story.publishers) > 1}


def resolve(file: LibraryFile, given: str | int) -> StoredStory:
    """The story that an id, as a user typed it, leads to today."""
    typed = re.fullmatch(r"s?(\d{1,15})", str(given).strip().lower())
    number = int(typed[1]) if typed else 0
    if found := with_numbers(file, list(ids.leads(file, "stories", [number]).values())):
        return found[0]
    if file.value("SELECT 1 FROM stories WHERE id = ?", number):
        raise NotFoundError(f"The story {given} was pruned.")
    raise NotFoundError(f"The library has no story {given}.")


def with_numbers(file: LibraryFile, numbers: Sequence[int]) -> list[StoredStory]:
    return list(map(_stored_of, file.rows(f"SELECT * FROM stories WHERE id IN {LISTED}", numbers)))


def names(file: LibraryFile) -> dict[int, str]:
    """By number, the names that the owner has given."""
    return file.mapping("SELECT id, name FROM stories WHERE name IS NOT NULL")


def set_names(file: LibraryFile, wanted: Mapping[int, str]) -> set[int]:
    """Keep just these names. Returns the stories whose name changes, and that have articles."""
    changed = {number for number, _ in names(file).items() ^ wanted.items()}
    for number in changed:
        file.update("stories", number, {"name": wanted.get(number)})
    return set(file.column(f"SELECT id FROM stories WHERE id IN {LISTED} AND size", list(changed)))


def forget_names_of_retired(file: LibraryFile) -> None:
    file.rows("UPDATE stories SET name = NULL WHERE name IS NOT NULL AND NOT size")


def left_without(file: LibraryFile, keys: Sequence[int]) -> list[int]:
    """The stories that have other articles than these."""
    return file.column(f"SELECT DISTINCT story FROM articles WHERE key NOT IN {LISTED}", keys)


def latest_first(file: LibraryFile, keys: Sequence[int]) -> list[int]:
    """The stories of these articles, by their last article."""
    query = f"""SELECT id FROM stories WHERE id IN (SELECT story FROM articles WHERE key IN {LISTED})
        ORDER BY end DESC, id"""
    return file.column(query, keys)


def at_least_as_broad(file: LibraryFile, numbers: Sequence[int], breadth: int) -> list[StoredStory]:
    query = f"SELECT * FROM stories WHERE id IN {LISTED} AND breadth >= ?"
    return list(map(_stored_of, file.rows(query, numbers, breadth)))


def story_centroids(
    file: LibraryFile, ended_after: datetime, started_before: datetime
) -> list[StoryCentroid]:
    """The times and centroid of each story of several articles within these times."""
    query = "SELECT id, start, end, centre FROM stories WHERE end >= ? AND start <= ? AND size > 1"
    return [
        StoryCentroid(number, time_of(start), time_of(end), vector_of(centre))
        for number, start, end, centre in file.rows(query, ended_after, started_before)
    ]


def centres(file: LibraryFile, numbers: Sequence[int]) -> dict[int, Array]:
    rows = file.rows(f"SELECT id, centre FROM stories WHERE id IN {LISTED}", numbers)
    return {number: vector_of(centre) for number, centre in rows}


def save(file: LibraryFile, number: int, story: Story, centre: Array) -> None:
    first = story.first
    summary = {
        **{name: getattr(story, name) for name in (*_PLAIN_FIELDS, *_TUPLE_FIELDS)},
        "first": [first.id, first.source, first.lang] if first else None,
        "languages": story.languages.counts,
        "groups": story.groups.counts,
    }
    columns = {
        name: getattr(story, name) for name in ("size", "breadth", "start", "end", "section")
    }
    columns |= {"first": first and first.date, "centre": centre, "summary": summary}
    file.update("stories", number, columns)
    # An index is written even where a value stays, so only what has changed is set.
    credited = [(member.publisher, member.article.id) for member in story.members]
    file.run_many("UPDATE articles SET publisher = ?1 WHERE id = ?2 AND publisher != ?1", credited)
    file.run_many(
        """UPDATE articles SET why = ?1, copy_of = ?2, merit = ?3
        WHERE id = ?4 AND (why, copy_of, merit) IS NOT (?1, ?2, ?3)""",
        (
            (
                why and (why.nearest, why.hours_apart, why.shared_names),
                one.copy_of,
                one.merit,
                one.article.id,
            )
            for one in story.members
            for why in [one.why]
        ),
    )


def retire(file: LibraryFile, number: int) -> None:
    """Empty a story that has lost all its articles."""
    emptied = dict.fromkeys(["start", "end", "first", "centre", "summary", "cluster", "section"])
    file.update("stories", number, {**emptied, "size": 0, "breadth": 0})


def set_predecessors(file: LibraryFile, by_number: Mapping[int, list[int]]) -> None:
    for number, others in by_number.items():
        file.update("stories", number, {"earlier": others})


def _stored_of(row: sqlite3.Row) -> StoredStory:
    summary: dict[str, Any] = json.loads(row["summary"])
    first = None
    if summary["first"]:
        id_, source, lang = summary["first"]
        first = Article(id_, source=source, lang=lang, date=time_of(row["first"]))
    names, words, activity, outlying = (tuple(summary[name]) for name in _TUPLE_FIELDS)
    story = Story(
        id=id_of_story(row["id"]),
        size=row["size"],
        members=(),
        start=time_of(row["start"]),
        end=time_of(row["end"]),
        first=first,
        languages=Coverage(summary["languages"]),
        groups=Coverage(summary["groups"]),
        names=names,
        words=words,
        activity=activity,
        outlying=outlying,
        section=row["section"],
        **{name: summary[name] for name in _PLAIN_FIELDS},
    )
    return StoredStory(row["id"], story, json.loads(row["earlier"]), row["affair"])
