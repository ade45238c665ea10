"""Stories: stored summaries, and ids that lead on after a merge."""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import Any

from shluk.errors import NotFoundError
from shluk.library.store.file import LibraryFile, time_of
from shluk.stories.records import Article, Coverage, Member, Story

_AS_THEY_ARE = ("title", "title_lang", "headlines", "publishers")
_LISTS = ("names", "words", "activity")


def story_id(number: int) -> str:
    return f"s{number}"


def new_story(file: LibraryFile) -> int:
    return file.insert("stories", {"size": 0})


def current(file: LibraryFile, number: int | None) -> sqlite3.Row | None:
    """The story that a number leads to today."""
    while number is not None:
        row = next(iter(file.rows("SELECT * FROM stories WHERE id = ?", number)), None)
        if row is None or row["size"]:
            return row
        number = row["successor"]
    return None


def resolve(file: LibraryFile, given: str) -> sqlite3.Row:
    typed = re.fullmatch(r"s?(\d{1,15})", str(given).strip().lower())
    if row := current(file, int(typed[1]) if typed else None):
        return row
    pruned = typed and file.value("SELECT 1 FROM stories WHERE id = ?", int(typed[1]))
    raise NotFoundError(
        f"The story {given} was pruned." if pruned else f"The library has no story {given}."
    )


def save(file: LibraryFile, number: int, story: Story, keys: Sequence[int], centre: bytes) -> None:
    """`keys` are those of the story's members, in order."""
    first = story.first and [story.first.id, story.first.source, story.first.lang, story.first.date]
    summary = {name: getattr(story, name) for name in (*_AS_THEY_ARE, *_LISTS)}
    summary |= {"first": first, "languages": story.languages.counts, "groups": story.groups.counts}
    ranking = {name: getattr(story, name) for name in ("size", "breadth", "start", "end")}
    file.update(
        "stories", number, {**ranking, "successor": None, "centre": centre, "summary": summary}
    )
    reasons = (
        (m.why and astuple(m.why), m.copy_of, key)
        for m, key in zip(story.members, keys, strict=True)
    )
    file.run_many("UPDATE articles SET why = ?, copy_of = ? WHERE key = ?", reasons)


def retire(file: LibraryFile, number: int, successor: int | None) -> None:
    emptied = dict.fromkeys(["start", "end", "centre", "summary"])
    file.update("stories", number, {**emptied, "size": 0, "breadth": 0, "successor": successor})


def story_of(row: sqlite3.Row, members: Iterable[Member] = ()) -> Story:
    summary: dict[str, Any] = json.loads(row["summary"])
    first = None
    if summary["first"]:
        id_, source, lang, seconds = summary["first"]
        first = Article(id_, source=source, lang=lang, date=time_of(seconds))
    names, words, activity = (tuple(summary[name]) for name in _LISTS)
    return Story(
        id=story_id(row["id"]),
        size=row["size"],
        members=tuple(members),
        start=time_of(row["start"]),
        end=time_of(row["end"]),
        first=first,
        languages=Coverage(summary["languages"]),
        groups=Coverage(summary["groups"]),
        names=names,
        words=words,
        activity=activity,
        **{name: summary[name] for name in _AS_THEY_ARE},
    )


def linked(file: LibraryFile, row: sqlite3.Row, column: str) -> list[Story]:
    """The stories that a row lists as `related` or `earlier`, as they are today."""
    found = (current(file, number) for number in json.loads(row[column]))
    return [
        story_of(other)
        for other in {o["id"]: o for o in found if o and o["id"] != row["id"]}.values()
    ]
