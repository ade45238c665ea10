"""The steps to format 7 that SQL cannot take. Like a released script, they know only that format's tables."""

import json
import sqlite3

import numpy as np

from shluk.arrays import codes
from shluk.stories.describe.candidates import candidates_of
from shluk.stories.records import Article

_STORIES_AT_A_TIME = 2000


def appraise_stories(db: sqlite3.Connection) -> None:
    """Give each story and affair a section, and each headline its merit. All titles stay."""
    numbers = [number for (number,) in db.execute("SELECT id FROM stories WHERE size")]
    for start in range(0, len(numbers), _STORIES_AT_A_TIME):
        _appraise(db, numbers[start : start + _STORIES_AT_A_TIME])
    db.execute(
        """UPDATE stories SET summary = json_set(
            summary, '$.outlying', json('[]'),
            '$.merit', (SELECT max(merit) FROM articles WHERE story = stories.id)
        ) WHERE size"""
    )
    db.execute(
        """UPDATE affairs SET totals = json_set(totals, '$.section', (
            SELECT section FROM stories WHERE affair = affairs.id AND size
            GROUP BY section ORDER BY sum(size) DESC, section
        )) WHERE totals IS NOT NULL"""
    )


def _appraise(db: sqlite3.Connection, numbers: list[int]) -> None:
    rows = db.execute(
        """SELECT key, story, score, vector, title, text, url, lang, source, feed, label
        FROM articles JOIN vectors ON article = key
        WHERE story IN (SELECT value FROM json_each(?))""",
        [json.dumps(numbers)],
    ).fetchall()
    articles = [
        Article("", title, text, url, lang, source=source, feed=feed, label=label)
        for *_, title, text, url, lang, source, feed, label in rows
    ]
    keys, stories, scores, blobs, *_ = zip(*rows, strict=True)
    vectors = np.stack([np.frombuffer(blob, "<f2") for blob in blobs])
    found = candidates_of(articles, vectors, codes(stories), np.array(scores), [""] * len(rows))
    for key, story, candidate in zip(keys, stories, found, strict=True):
        db.execute("UPDATE articles SET merit = ? WHERE key = ?", [round(candidate.merit, 3), key])
        db.execute("UPDATE stories SET section = ? WHERE id = ?", [candidate.section, story])


def give_topics_a_section(db: sqlite3.Connection) -> None:
    """A watch list's topic is named by all its filters, and would forget its alerts under a new name."""
    query = "SELECT id, name FROM alert_topics WHERE json_valid(name)"
    for number, name in db.execute(query).fetchall():
        search = json.loads(name)
        search["filters"]["section"] = ""
        renamed = json.dumps(search, sort_keys=True)
        db.execute("UPDATE alert_topics SET name = ? WHERE id = ?", [renamed, number])
