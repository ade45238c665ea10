"""Articles and their vectors."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from datetime import datetime
from typing import Any

import numpy as np

from shluk.arrays import Array
from shluk.library.revisions import Stored, digest_of
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.stories.filters import Filters
from shluk.stories.records import Article, Entity, Member, Reason
from shluk.text.addresses import before_tracking
from shluk.text.languages import checked_language

_PLAIN = ("id", "title", "text", "url", "lang", "source", "feed", "guid", "label")


def article_of(row: sqlite3.Row) -> Article:
    return Article(
        **{name: row[name] for name in _PLAIN},
        date=time_of(row["date"]),
        date_exact=bool(row["date_exact"]),
        groups=_listed(row["groups"]),
        entities=tuple(Entity(*each) for each in _listed(row["entities"])),
        earlier_titles=_listed(row["earlier_titles"]),
    )


def member_of(row: sqlite3.Row) -> Member:
    why = None
    if row["why"]:
        nearest, hours, names = json.loads(row["why"])
        why = Reason(nearest, hours, tuple(names))
    return Member(article_of(row), round(row["score"], 3), why, row["copy_of"])


def columns_of(article: Article, digest: str) -> dict[str, Any]:
    names = (*_PLAIN, "date", "date_exact", "groups", "earlier_titles")
    entities = [astuple(entity) for entity in article.entities]
    return {
        **{name: getattr(article, name) for name in names},
        "entities": entities,
        "digest": digest,
    }


def lookalikes(file: LibraryFile, articles: Sequence[Article]) -> list[Stored]:
    """The stored articles that share a guid, a link, their content or else their time with these."""
    # Up to its tracking parameters, a link is the same from one poll to the next.
    starts = [start for a in articles if (start := before_tracking(a.url)) != a.url]
    rows = file.rows(
        f"""SELECT * FROM articles WHERE guid IN {LISTED} OR url IN {LISTED} OR digest IN {LISTED}
        OR date IN {LISTED} OR key IN (
            SELECT articles.key FROM json_each(?) CROSS JOIN articles
            WHERE url >= value AND url < value || '@'
        ) ORDER BY key""",
        [article.guid for article in articles if article.guid],
        [article.url for article in articles if article.url],
        [digest_of(article) for article in articles],
        [article.date for article in articles if not (article.guid or article.url)],
        sorted(set(starts)),
    )
    return [Stored(row["key"], article_of(row), row["digest"]) for row in rows]


def put_vectors(file: LibraryFile, keys: Iterable[int], vectors: Array) -> None:
    blobs = (vector.astype("<f2").tobytes() for vector in vectors)
    file.run_many(
        "REPLACE INTO vectors (article, vector) VALUES (?, ?)", zip(keys, blobs, strict=True)
    )


def with_vectors(file: LibraryFile, condition: str, *values: Any) -> list[sqlite3.Row]:
    query = (
        f"SELECT articles.*, vector FROM articles JOIN vectors ON article = key WHERE {condition}"
    )
    return file.rows(query, *values)


def vector_matrix(blobs: Iterable[bytes]) -> Array:
    listed = list(blobs)
    return np.frombuffer(b"".join(listed), "<f2").reshape(len(listed), -1 if listed else 0)


def filter_condition(
    filters: Filters, since: datetime | None, until: datetime | None
) -> tuple[str, list[Any]]:
    """SQL that holds for the articles that pass."""
    tests = [
        ("date >= ?", since),
        ("date <= ?", until),
        ("lang = ?", checked_language(filters.lang)),
        ("source = ? COLLATE NOCASE", filters.source),
        ("EXISTS (SELECT 1 FROM json_each(groups) WHERE value = ? COLLATE NOCASE)", filters.group),
    ]
    used = [(test, value) for test, value in tests if value]
    return " AND ".join(["1", *(test for test, _ in used)]), [value for _, value in used]


def _listed(stored: str) -> tuple[Any, ...]:
    return () if stored == "[]" else tuple(json.loads(stored))
