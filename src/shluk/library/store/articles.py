"""Articles, and the stories that they are in."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, cast

import numpy as np

from shluk.buckets import by_key
from shluk.library.records import Assignment, GroupedArticle, Placement, StoredArticle, digest_of
from shluk.library.store.conditions import condition_for, time_condition
from shluk.library.store.file import LISTED, LibraryFile, time_of, vector_of
from shluk.stories.appraise.value import Pool
from shluk.stories.describe.publishers import Credit
from shluk.stories.filters import Selection
from shluk.stories.read.spans import Span
from shluk.stories.records import Article, Entity, Line, Member, Reason, id_of_affair, id_of_story
from shluk.text.addresses import before_tracking

_PLAIN_COLUMNS = ("id", "title", "text", "url", "lang", "source", "feed", "guid", "label")


def exist(file: LibraryFile) -> bool:
    return bool(file.value("SELECT 1 FROM articles LIMIT 1"))


def last_key(file: LibraryFile) -> int:
    return int(file.value("SELECT coalesce(max(key), 0) FROM articles"))


def count_after(file: LibraryFile, key: int) -> int:
    return int(file.value("SELECT count(*) FROM articles WHERE key > ?", key))


def count(file: LibraryFile, selection: Selection) -> int:
    condition, values = condition_for(selection)
    return int(file.value(f"SELECT count(*) FROM articles WHERE {condition}", *values))


def dates_after(file: LibraryFile, key: int, selection: Selection) -> list[datetime]:
    """In order, the dates of the articles that came later and pass, but for a new source's backlog."""
    condition, values = condition_for(selection)
    query = f"""SELECT date FROM articles WHERE key > ? AND +date NOT NULL AND NOT backlog
        AND {condition} ORDER BY +date"""
    return list(map(time_of, file.column(query, key, *values)))


def newest_date(file: LibraryFile, until: datetime) -> datetime | None:
    return time_of(file.value("SELECT max(date) FROM articles WHERE date <= ?", until))


def oldest_date(file: LibraryFile) -> datetime | None:
    return time_of(file.value("SELECT min(date) FROM articles"))


def key_of(file: LibraryFile, article_id: str) -> int | None:
    return cast(int | None, file.value("SELECT key FROM articles WHERE id = ?", article_id))


def everything(file: LibraryFile) -> dict[int, Article]:
    return {row["key"]: _article_of(row) for row in file.rows("SELECT * FROM articles")}


def with_keys(file: LibraryFile, keys: Sequence[int]) -> dict[int, Article]:
    rows = file.rows(f"SELECT * FROM articles WHERE key IN {LISTED}", keys)
    return {row["key"]: _article_of(row) for row in rows}


def lookalikes(file: LibraryFile, articles: Sequence[Article]) -> list[StoredArticle]:
    """The stored articles that share a guid, a link, their content or else their time with these."""
    urls = [article.url for article in articles if article.url]
    # Up to its tracking parameters, a link is the same from one poll to the next.
    starts = [start for url in urls if (start := before_tracking(url)) != url]
    rows = file.rows(
        f"""SELECT * FROM articles WHERE guid IN {LISTED} OR url IN {LISTED} OR digest IN {LISTED}
        OR date IN {LISTED} OR key IN (
            SELECT articles.key FROM json_each(?) CROSS JOIN articles
            WHERE url >= value AND url < value || '@'
        ) ORDER BY key""",
        [article.guid for article in articles if article.guid],
        urls,
        [digest_of(article) for article in articles],
        [article.date for article in articles if not (article.guid or article.url)],
        sorted(set(starts)),
    )
    return list(map(_stored_of, rows))


def insert(file: LibraryFile, article: Article, digest: str, backlog: bool, now: datetime) -> int:
    """Returns its key."""
    return file.insert(
        "articles", _columns_of(article, digest) | {"backlog": backlog, "added": now}
    )


def set_fresh(file: LibraryFile, keys: Sequence[int]) -> None:
    file.rows(f"UPDATE articles SET backlog = FALSE WHERE key IN {LISTED} AND backlog", keys)


def update(file: LibraryFile, stored: StoredArticle) -> None:
    file.update("articles", stored.key, _columns_of(stored.article, stored.digest))


def newest_dates(file: LibraryFile, count: int, ignored: Sequence[int]) -> list[datetime]:
    query = f"""SELECT date FROM articles WHERE date IS NOT NULL AND key NOT IN {LISTED}
        ORDER BY date DESC LIMIT ?"""
    return [time_of(seconds) for seconds in file.column(query, ignored, count)]


def times_before(file: LibraryFile, time: datetime) -> dict[int, datetime]:
    """By key, the times of the articles that are older than that."""
    older, values = time_condition("time", "<", time)
    rows = file.rows(f"SELECT key, time FROM articles WHERE {older}", *values)
    return {key: time_of(seconds) for key, seconds in rows}


def delete(file: LibraryFile, keys: Sequence[int]) -> None:
    file.rows(f"DELETE FROM articles WHERE key IN {LISTED}", keys)


def stories_of(file: LibraryFile, keys: Sequence[int]) -> dict[int, int]:
    """By key, the number of each article's story."""
    return file.mapping(f"SELECT key, story FROM articles WHERE key IN {LISTED}", keys)


def in_stories(file: LibraryFile, numbers: Sequence[int]) -> dict[int, int]:
    """The keys of these stories' articles, each with its story's number."""
    return file.mapping(f"SELECT key, story FROM articles WHERE story IN {LISTED}", numbers)


def story_mates(file: LibraryFile, keys: Sequence[int]) -> list[int]:
    """The keys of all articles in the stories of these."""
    stories = f"SELECT story FROM articles WHERE key IN {LISTED}"
    return file.column(f"SELECT key FROM articles WHERE story IN ({stories})", keys)


def members(file: LibraryFile, numbers: Sequence[int]) -> dict[int, dict[int, Member]]:
    """By story, its articles by their keys, in order of time."""
    rows = file.rows(f"SELECT * FROM articles WHERE story IN {LISTED}", numbers)
    found = [(_member_of(row), row["key"], row["story"]) for row in rows]
    found.sort(key=lambda entry: (entry[0].article.order, entry[0].article.id))
    by_story: dict[int, dict[int, Member]] = {number: {} for number in numbers}
    for member, key, story in found:
        by_story[story][key] = member
    return by_story


def pool(
    file: LibraryFile, selection: Selection, keys: Sequence[int] | None = None
) -> tuple[list[int], Pool]:
    """Those that pass, of all or of these keys, in order of time, and their keys."""
    condition, values = condition_for(selection)
    if keys is not None:
        condition, values = f"key IN {LISTED} AND {condition}", [keys, *values]
    rows = file.rows(
        f"""SELECT chosen.*, vector, stories.affair AS shown_affair, section
        FROM (SELECT * FROM articles WHERE {condition}) AS chosen
        JOIN vectors ON article = key JOIN stories ON stories.id = story""",
        *values,
    )
    found = []
    for row in rows:
        ids = id_of_story(row["story"]), id_of_affair(row["shown_affair"])
        line = Line(_member_of(row), *ids, row["section"])
        found.append((row["key"], line, vector_of(row["vector"])))
    found.sort(key=lambda entry: entry[1].order)
    vectors = np.array([vector for _, _, vector in found])
    return [key for key, _, _ in found], Pool([line for _, line, _ in found], vectors)


def counts_before(file: LibraryFile, time: datetime, affairs: Sequence[int]) -> Counter[str]:
    """By the ids of these affairs and of their stories, how many articles are older than that."""
    older, values = time_condition("+date", "<", time)
    rows = file.rows(
        f"""SELECT stories.id, stories.affair, count(*) FROM stories CROSS JOIN articles
        ON story = stories.id WHERE stories.affair IN {LISTED} AND {older} GROUP BY stories.id""",
        affairs,
        *values,
    )
    counts = Counter[str]()
    for story, affair, count in rows:
        counts.update({id_of_story(story): count, id_of_affair(affair): count})
    return counts


def grouped_in_stories(
    file: LibraryFile, numbers: Sequence[int]
) -> dict[int, list[GroupedArticle]]:
    """By number, those of these stories that have articles."""
    story_of = in_stories(file, numbers)
    found = by_key((story_of[one.key], one) for one in grouped(file, sorted(story_of)))
    return dict(sorted(found.items()))


def keys_around(
    file: LibraryFile, keys: Sequence[int], spans: Iterable[Span], most_undated: int
) -> list[int]:
    """These articles, those dated within `spans`, and the undated ones that came last."""
    query = "SELECT key FROM articles WHERE date IS NULL ORDER BY key DESC LIMIT ?"
    wanted = {*keys, *file.column(query, most_undated)}
    for start, end in spans:
        wanted.update(
            file.column("SELECT key FROM articles WHERE date BETWEEN ? AND ?", start, end)
        )
    return sorted(wanted)


def with_cluster_mates(file: LibraryFile, keys: Sequence[int]) -> list[int]:
    """These articles, and all that grouping has put with them."""
    clusters = file.column(f"SELECT DISTINCT computed FROM articles WHERE key IN {LISTED}", keys)
    return sorted({*keys, *computed_in(file, clusters)})


def newest_keys(file: LibraryFile, since: datetime, most: int) -> list[int]:
    query = "SELECT key FROM articles WHERE date >= ? ORDER BY date DESC, id LIMIT ?"
    return file.column(query, since, most)


def grouped(file: LibraryFile, keys: Sequence[int]) -> list[GroupedArticle]:
    return _grouped(file, f"key IN {LISTED}", keys)


def place(file: LibraryFile, placements: Iterable[Placement]) -> None:
    file.run_many(
        "UPDATE articles SET computed = ?, nearest = ?, score = ? WHERE key = ?",
        ((new.computed, new.nearest_id, new.score, new.key) for new in placements),
    )


def clusters_of(file: LibraryFile, keys: Sequence[int]) -> dict[int, int | None]:
    """By key, the cluster that grouping has given it, if it has been grouped."""
    return file.mapping(f"SELECT key, computed FROM articles WHERE key IN {LISTED}", keys)


def languages_and_groups(file: LibraryFile, keys: Sequence[int]) -> list[Article]:
    """These articles, with nothing else filled in."""
    query = (
        f"SELECT lang, groups, count(*) FROM articles WHERE key IN {LISTED} GROUP BY +lang, +groups"
    )
    kinds = (
        (Article(lang=lang, groups=_tuple_of(groups)), n)
        for lang, groups, n in file.rows(query, keys)
    )
    return [article for article, count in kinds for _ in range(count)]


def computed_in(file: LibraryFile, clusters: Sequence[int]) -> set[int]:
    """The keys of the articles that grouping gave to these clusters."""
    return set(file.column(f"SELECT key FROM articles WHERE computed IN {LISTED}", clusters))


def with_copies(file: LibraryFile, keys: Sequence[int]) -> set[int]:
    query = f"""SELECT copy.key FROM articles AS original JOIN articles AS copy USING (story)
        WHERE original.key IN {LISTED} AND copy.copy_of = original.id"""
    return {*keys, *file.column(query, keys)}


def assignments_beside(
    file: LibraryFile, keys: Sequence[int], clusters: Sequence[int]
) -> list[Assignment]:
    """The assignments in the computed clusters of these articles, and in these others."""
    rows = file.rows(
        f"""SELECT key, vector, computed, (SELECT cluster FROM stories WHERE id = story), placed
        FROM articles JOIN vectors ON article = key
        WHERE computed IN (
            SELECT computed FROM articles WHERE key IN {LISTED} UNION SELECT value FROM json_each(?)
        ) ORDER BY key""",
        keys,
        clusters,
    )
    return [
        Assignment(key, vector_of(blob), computed, corrected, bool(placed))
        for key, blob, computed, corrected, placed in rows
    ]


def move(file: LibraryFile, story_by_key: Mapping[int, int]) -> None:
    file.run_many("UPDATE articles SET story = ?2 WHERE key = ?1", story_by_key.items())


def toggle_placed(file: LibraryFile, keys: Sequence[int]) -> None:
    file.rows(f"UPDATE articles SET placed = NOT placed WHERE key IN {LISTED}", keys)


def distinct(file: LibraryFile, column: Literal["lang", "groups", "publisher"]) -> list[str]:
    """A column's values in order, found by jumping through its index."""
    return file.column(
        f"""WITH RECURSIVE found (value) AS (
            SELECT '' UNION ALL
            SELECT (SELECT min({column}) FROM articles WHERE {column} > value)
            FROM found WHERE value IS NOT NULL
        ) SELECT value FROM found WHERE value != ''"""
    )


def publisher_by_name(file: LibraryFile) -> dict[str, str]:
    """The publisher that each source counts under, and each publisher under its own name."""
    query = "SELECT DISTINCT source, publisher FROM articles WHERE publisher != ''"
    by_source = file.mapping(query)
    return by_source | {publisher: publisher for publisher in by_source.values()}


def groups(file: LibraryFile) -> set[str]:
    return {group for stored in distinct(file, "groups") for group in _tuple_of(stored)}


def invented(file: LibraryFile) -> dict[int, int]:
    """The keys of the invented articles, each with its story's number."""
    return file.mapping("SELECT key, story FROM articles WHERE invented")


def latest_in_stories(
    file: LibraryFile, numbers: Sequence[int], limit: int, until: datetime | None = None
) -> list[Article]:
    """The latest of these stories' articles that are no copies."""
    condition, values = condition_for(Selection(until=until))
    query = f"""SELECT * FROM articles WHERE story IN {LISTED} AND copy_of = '' AND {condition}
        ORDER BY date DESC, id LIMIT ?"""
    return list(map(_article_of, file.rows(query, numbers, *values, limit)))


def latest_of_feeds(file: LibraryFile, addresses: Sequence[str], limit: int) -> list[Article]:
    """So many of each, of those that came last."""
    ranked = f"""SELECT key, row_number() OVER (PARTITION BY feed ORDER BY key DESC) AS place
        FROM articles WHERE feed IN {LISTED}"""
    keys = file.column(f"SELECT key FROM ({ranked}) WHERE place <= ?", addresses, limit)
    return list(with_keys(file, keys).values())


def last_credits(file: LibraryFile, limit: int) -> list[Credit]:
    """The sources and links of the articles that came last."""
    query = "SELECT source, url FROM articles ORDER BY key DESC LIMIT ?"
    return [Credit(source, url) for source, url in file.rows(query, limit)]


def selected(file: LibraryFile, keys: Sequence[int], selection: Selection) -> dict[int, bool]:
    """Of these keys, the ones whose articles pass the selection, and whether each is a copy.

    The newest come first.
    """
    condition, values = condition_for(selection)
    query = f"""SELECT key, copy_of FROM articles WHERE key IN {LISTED} AND {condition}
        ORDER BY +date DESC, key"""
    return {key: bool(original) for key, original in file.rows(query, keys, *values)}


def _grouped(file: LibraryFile, condition: str, *values: object) -> list[GroupedArticle]:
    query = "SELECT articles.*, vector FROM articles JOIN vectors ON article = key"
    return [
        GroupedArticle(
            key=row["key"],
            article=_article_of(row),
            vector=vector_of(row["vector"]),
            computed=row["computed"],
            score=row["score"],
            nearest_id=row["nearest"],
            affair=row["affair"],
        )
        for row in file.rows(f"{query} WHERE {condition}", *values)
    ]


def _article_of(row: sqlite3.Row) -> Article:
    return Article(
        **{name: row[name] for name in _PLAIN_COLUMNS},
        date=time_of(row["date"]),
        date_exact=bool(row["date_exact"]),
        invented=bool(row["invented"]),
        groups=_tuple_of(row["groups"]),
        entities=tuple(Entity(id_, name) for id_, name in _tuple_of(row["entities"])),
        earlier_titles=_tuple_of(row["earlier_titles"]),
        categories=_tuple_of(row["categories"]),
    )


def _stored_of(row: sqlite3.Row) -> StoredArticle:
    return StoredArticle(row["key"], _article_of(row), row["digest"])


def _member_of(row: sqlite3.Row) -> Member:
    placed, why = bool(row["placed"]), None
    if row["why"] and not placed:
        nearest, hours, names = json.loads(row["why"])
        why = Reason(nearest, hours, tuple(names))
    # The score of a moved article was for the story that grouping gave it.
    score = 1.0 if placed else round(row["score"], 3)
    added = None if row["date"] else time_of(row["added"])
    credit = (row["copy_of"], placed, row["publisher"])
    return Member(_article_of(row), score, why, *credit, added=added, merit=row["merit"])


def _columns_of(article: Article, digest: str) -> dict[str, object]:
    plain = (*_PLAIN_COLUMNS, "date", "date_exact", "invented")
    lists = ("groups", "earlier_titles", "categories")
    return {
        **{name: getattr(article, name) for name in (*plain, *lists)},
        "entities": [(entity.id, entity.name) for entity in article.entities],
        "digest": digest,
    }


def _tuple_of(stored: str) -> tuple[Any, ...]:
    # Most of these lists are empty, and parsing them would be much of the time to load a row.
    return () if stored == "[]" else tuple(json.loads(stored))
