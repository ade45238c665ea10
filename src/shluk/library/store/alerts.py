"""Alerts, the articles that they have covered, and their delivery."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from shluk.library.records import Alert
from shluk.library.store.file import LISTED, LibraryFile

_ALERTS = """SELECT id, made, content, (
    SELECT json_group_array(label || ': ' || error) FROM alert_deliveries
    JOIN alert_targets ON digest = target WHERE alert = id AND error != ''
) AS failures FROM alerts"""


def topics(file: LibraryFile) -> dict[str, int]:
    return dict(map(tuple, file.rows("SELECT name, id FROM alert_topics")))


def open_topic(file: LibraryFile, name: str) -> int:
    return topics(file).get(name) or file.insert("alert_topics", {"name": name})


def keep_topics(file: LibraryFile, names: Sequence[str]) -> None:
    file.rows(f"DELETE FROM alert_topics WHERE name NOT IN {LISTED}", names)


def know(file: LibraryFile, topic: int, story: int, keys: Sequence[int], told: bool) -> None:
    file.rows("INSERT OR IGNORE INTO known_stories VALUES (?, ?)", topic, story)
    query = f"REPLACE INTO known_articles SELECT ?, key, ? FROM articles WHERE key IN {LISTED}"
    file.rows(query, topic, told, keys)


def known_stories(file: LibraryFile, topic: int) -> set[int]:
    """With those that they have merged into, and those that hold an article that was told."""
    return set(
        file.column(
            """WITH RECURSIVE known (number) AS (
                SELECT story FROM known_stories WHERE topic = ?1
                UNION SELECT successor FROM stories JOIN known ON id = number WHERE NOT size
            ) SELECT number FROM known
            UNION SELECT story FROM known_articles JOIN articles ON key = article
            WHERE topic = ?1 AND told""",
            topic,
        )
    )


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
    by_story = defaultdict(list)
    for story, seconds in rows:
        by_story[story].append(datetime.fromtimestamp(seconds, UTC))
    return by_story


def add(file: LibraryFile, made: datetime, content: dict[str, Any]) -> Alert:
    number = file.insert("alerts", {"made": made, "content": content})
    return _alert_of(file.rows(f"{_ALERTS} WHERE id = ?", number)[0])


def newest(file: LibraryFile, limit: int) -> list[Alert]:
    return list(map(_alert_of, file.rows(f"{_ALERTS} ORDER BY id DESC LIMIT ?", limit)))


def introduce(file: LibraryFile, digest: str, kind: str, label: str) -> None:
    """A new target is owed what comes later. It may be another's correction, so it also takes over
    from the first alert that no target of its kind has had.
    """
    if file.value("SELECT 1 FROM alert_targets WHERE digest = ?", digest):
        return
    of_kind = "target IN (SELECT digest FROM alert_targets WHERE kind = ?)"
    missed = (
        f"SELECT alert FROM alert_deliveries WHERE {of_kind} GROUP BY alert HAVING min(error) != ''"
    )
    failed = file.column(missed, kind)
    file.rows(f"DELETE FROM alert_deliveries WHERE {of_kind} AND alert IN {LISTED}", kind, failed)
    first = min(failed, default=file.value("SELECT coalesce(max(id), 0) + 1 FROM alerts"))
    file.insert(
        "alert_targets", {"digest": digest, "kind": kind, "label": label, "first_alert": first}
    )


def owed(file: LibraryFile, digest: str, now: datetime) -> list[Alert]:
    """What a target has not had yet. Nothing while another process is delivering to it."""
    query = f"""{_ALERTS} WHERE id >= (
        SELECT first_alert FROM alert_targets WHERE digest = ?1 AND coalesce(busy_until, 0) < ?2
    ) AND id NOT IN (SELECT alert FROM alert_deliveries WHERE target = ?1 AND error = '') ORDER BY id"""
    return list(map(_alert_of, file.rows(query, digest, now)))


def claim(file: LibraryFile, digest: str, until: datetime | None) -> None:
    file.rows("UPDATE alert_targets SET busy_until = ? WHERE digest = ?", until, digest)


def record_delivery(file: LibraryFile, sent: Iterable[Alert], digest: str, error: str) -> None:
    rows = ((alert.number, digest, error) for alert in sent)
    file.run_many("REPLACE INTO alert_deliveries VALUES (?, ?, ?)", rows)


def _alert_of(row: sqlite3.Row) -> Alert:
    made = datetime.fromtimestamp(row["made"], UTC)
    return Alert(row["id"], made, json.loads(row["content"]), tuple(json.loads(row["failures"])))
