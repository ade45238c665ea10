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


def cover(file: LibraryFile, topic: int, keys: Sequence[int]) -> None:
    query = f"INSERT OR IGNORE INTO covered SELECT ?, key FROM articles WHERE key IN {LISTED}"
    file.rows(query, topic, keys)


def any_covered(file: LibraryFile, topic: int, keys: Sequence[int]) -> bool:
    return bool(
        file.rows(f"SELECT 1 FROM covered WHERE topic = ? AND article IN {LISTED}", topic, keys)
    )


def stories_covered(file: LibraryFile, topic: int, numbers: Sequence[int]) -> set[int]:
    query = f"""SELECT story FROM articles CROSS JOIN covered ON article = key
        WHERE topic = ? AND story IN {LISTED}"""
    return set(file.column(query, topic, numbers))


def not_backlog(file: LibraryFile, keys: Sequence[int]) -> set[int]:
    return set(file.column(f"SELECT key FROM articles WHERE key IN {LISTED} AND NOT backlog", keys))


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


def introduce(file: LibraryFile, digest: str, label: str) -> None:
    """A new target is owed what comes later, and all from the first alert that failed everywhere."""
    file.rows(
        """INSERT OR IGNORE INTO alert_targets (digest, label, first_alert) VALUES (?, ?, coalesce(
            (SELECT alert FROM alert_deliveries GROUP BY alert HAVING min(error) != '' ORDER BY alert),
            (SELECT max(id) + 1 FROM alerts), 1
        ))""",
        digest,
        label,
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
