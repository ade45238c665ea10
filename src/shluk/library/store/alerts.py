"""Alerts, and the articles that they have covered."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from shluk.buckets import by_key
from shluk.library.records import Alert
from shluk.library.store import ids
from shluk.library.store.articles import last_key
from shluk.library.store.file import LISTED, LibraryFile, time_of

_ALERTS = """SELECT id, made, content, (
    SELECT json_group_array(
        label || iif(in_use, '', ' (no longer in use)') || ': ' || iif(error = '', 'not sent yet', error)
    ) FROM alert_debts JOIN alert_targets ON digest = target WHERE alert = id AND NOT paid AND NOT handed_on
) AS failures FROM alerts"""


class Topic(NamedTuple):
    number: int
    # Until its first check, the key of the last article that came before it. Then 0.
    past: int


def topics(file: LibraryFile) -> dict[str, Topic]:
    rows = file.rows("SELECT name, id, past FROM alert_topics")
    return {name: Topic(number, past or 0) for name, number, past in rows}


def open_topic(file: LibraryFile, name: str) -> None:
    """Whatever the library has by now is a new topic's past."""
    if name not in topics(file):
        file.insert("alert_topics", {"name": name, "past": last_key(file)})


def set_checked(file: LibraryFile, topic: int) -> None:
    file.update("alert_topics", topic, {"past": None})


def keep_topics(file: LibraryFile, names: Sequence[str]) -> None:
    file.rows(f"DELETE FROM alert_topics WHERE name NOT IN {LISTED}", names)


def know(file: LibraryFile, topic: int, story: int, keys: Sequence[int], told: bool) -> None:
    file.rows("INSERT OR IGNORE INTO known_stories VALUES (?, ?)", topic, story)
    query = f"REPLACE INTO known_articles SELECT ?, key, ? FROM articles WHERE key IN {LISTED}"
    file.rows(query, topic, told, keys)


def known_stories(file: LibraryFile, topic: int) -> set[int]:
    """Those that the known ones lead to now, and those that hold an article that was told."""
    known = file.column("SELECT story FROM known_stories WHERE topic = ?", topic)
    query = (
        "SELECT story FROM known_articles JOIN articles ON key = article WHERE topic = ? AND told"
    )
    return {*ids.leads(file, "stories", known).values(), *file.column(query, topic)}


def keep_known(file: LibraryFile, story: int) -> None:
    """Let a story stay known, though the part that made it so is about to be split off."""
    for topic in topics(file).values():
        if story in known_stories(file, topic.number):
            know(file, topic.number, story, [], told=False)


def news_among(file: LibraryFile, topic: int, keys: Sequence[int]) -> set[int]:
    """Those that are neither a source's backlog nor known to the topic."""
    query = f"""SELECT key FROM articles WHERE key IN {LISTED} AND NOT backlog
        AND NOT EXISTS (SELECT 1 FROM known_articles WHERE article = key AND topic = ?)"""
    return set(file.column(query, keys, topic))


def arrivals(file: LibraryFile, since: datetime) -> dict[int, list[datetime]]:
    """By story, each publisher's first article from that time on, in order of time."""
    rows = file.rows(
        """SELECT story, min(date) AS time FROM articles WHERE date >= ? AND +publisher != ''
        GROUP BY +story, +publisher ORDER BY time""",
        since,
    )
    return by_key((story, time_of(seconds)) for story, seconds in rows)


def add(file: LibraryFile, made: datetime, content: dict[str, Any]) -> int:
    return file.insert("alerts", {"made": made, "content": content})


def replace_content(file: LibraryFile, number: int, content: Mapping[str, Any] | None) -> None:
    """An alert without any is deleted."""
    if content:
        file.update("alerts", number, {"content": dict(content)})
    else:
        file.rows("DELETE FROM alerts WHERE id = ?", number)


def newest(file: LibraryFile, limit: int) -> list[Alert]:
    return list(map(_alert_of, file.rows(f"{_ALERTS} ORDER BY id DESC LIMIT ?", limit)))


def with_numbers(file: LibraryFile, numbers: Sequence[int]) -> list[Alert]:
    """In the given order."""
    found = {row["id"]: row for row in file.rows(f"{_ALERTS} WHERE id IN {LISTED}", numbers)}
    return [_alert_of(found[number]) for number in numbers]


def _alert_of(row: sqlite3.Row) -> Alert:
    made = time_of(row["made"])
    return Alert(row["id"], made, json.loads(row["content"]), tuple(json.loads(row["failures"])))
