"""Placing new articles among recent ones, and bringing the stored stories up to date."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from sqlite3 import Row

import numpy as np

from shluk.arrays import unit_rows
from shluk.encode.centres import centred
from shluk.library.engine import Engine
from shluk.library.identity import QUIET, carried_ids, corrected_stories, plausible_newest
from shluk.library.store import corrections, stories
from shluk.library.store.articles import article_of, vector_matrix, with_vectors
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.progress import track
from shluk.stories.describe.story import Candidate, describe
from shluk.stories.group.batch import Batch
from shluk.stories.group.grouping import centralities, group_articles
from shluk.stories.read.spans import merged_spans
from shluk.stories.records import Story
from shluk.text.languages import main_language
from shluk.workers import Workers

# Older articles than this still attract new ones, but no longer move themselves.
RECONSIDERED = timedelta(hours=48)
UNDATED_CONTEXT = 3000
FORERUNNER_REACH = timedelta(days=14)
FORERUNNER_LEAD = timedelta(hours=12)
FORERUNNER_COSINE = 0.6
MOST_FORERUNNERS = 2


def clock(file: LibraryFile) -> datetime | None:
    return time_of(file.fact("clock"))


def wind_clock(file: LibraryFile) -> None:
    newest = file.column(
        "SELECT date FROM articles WHERE date IS NOT NULL ORDER BY date DESC LIMIT 200"
    )
    file.set_fact("clock", plausible_newest([datetime.fromtimestamp(each, UTC) for each in newest]))


def regroup(file: LibraryFile, engine: Engine, arrived: Sequence[int], workers: Workers) -> None:
    before = clock(file)
    wind_clock(file)
    found = [(article_of(row), row) for row in _context(file, arrived)]
    found.sort(key=lambda pair: (pair[0].order, pair[0].id))
    articles, rows = [article for article, _ in found], [row for _, row in found]
    vectors = vector_matrix(row["vector"] for row in rows)
    plan = engine.plan
    grouping = group_articles(
        Batch(articles, plan.settings, vectors, plan.models), plan.weights, workers
    )
    labels, fresh = grouping.labels.tolist(), set(arrived)
    ids = carried_ids([row["computed"] for row in rows], labels)
    settled = (before - RECONSIDERED).timestamp() if before else -np.inf
    changed, computed = list(arrived), [row["computed"] for row in rows]
    for n, row in enumerate(rows):
        if row["key"] not in fresh and row["date"] is not None and row["date"] < settled:
            continue
        if labels[n] not in ids:
            ids[labels[n]] = stories.new_story(file)
        computed[n] = ids[labels[n]]
        nearest = articles[grouping.nearest[n]].id if grouping.nearest[n] >= 0 else ""
        score = float(grouping.confidence[n])
        if (computed[n], nearest) != (row["computed"], row["nearest"]):
            changed.append(row["key"])
        file.update(
            "articles", row["key"], {"computed": computed[n], "nearest": nearest, "score": score}
        )
    related = defaultdict(list)
    for one, other in grouping.related.tolist():
        related[computed[one]].append(computed[other])
    for number, others in related.items():
        file.update("stories", number, {"related": others[:3]})
    file.set_fact("lang", main_language(article.lang for article in articles))
    settle(file, engine, changed)


def settle(
    file: LibraryFile, engine: Engine, keys: Sequence[int], also: Collection[int] = ()
) -> None:
    """Apply the pins around these articles, then describe every story that changed, and `also`."""
    groups = defaultdict(list)
    for row in with_vectors(
        file, f"computed IN (SELECT computed FROM articles WHERE key IN {LISTED})", keys
    ):
        groups[row["computed"]].append(row)
    pins = corrections.pins_of(file, [row["key"] for rows in groups.values() for row in rows])
    went_to: defaultdict[int, Counter[int]] = defaultdict(Counter)
    stale, asked = set(also), set(keys)
    for computed, rows in groups.items():
        vectors = vector_matrix(row["vector"] for row in rows)
        for row, story in zip(
            rows,
            corrected_stories(computed, [pins.get(row["key"]) for row in rows], vectors),
            strict=True,
        ):
            if story != row["story"]:
                file.update("articles", row["key"], {"story": story})
                went_to[row["story"]][story] += 1
            if story != row["story"] or row["key"] in asked:
                stale |= {story, row["story"] or story}
    _describe_all(file, engine, stale, went_to)


def story_from(number: int, rows: Sequence[Row], lang: str, title: str | None) -> Story:
    typical = centralities(
        np.zeros(len(rows), dtype=np.int64), vector_matrix(row["vector"] for row in rows)
    )
    candidates = (
        Candidate(article_of(row), row["score"], weight, row["nearest"])
        for row, weight in zip(rows, typical, strict=True)
    )
    story = describe(stories.story_id(number), candidates, lang)
    return replace(story, title=title) if title else story


def _context(file: LibraryFile, arrived: Sequence[int]) -> list[Row]:
    """The new articles, and the stored ones that are near enough in time to share a story."""
    dates = {
        time_of(each) or clock(file)
        for each in file.column(f"SELECT date FROM articles WHERE key IN {LISTED}", arrived)
    }
    rows = with_vectors(file, f"key IN {LISTED}", arrived)
    rows += with_vectors(file, "date IS NULL ORDER BY key DESC LIMIT ?", UNDATED_CONTEXT)
    for start, end in merged_spans((date - QUIET, date + QUIET) for date in dates if date):
        rows += with_vectors(file, "date BETWEEN ? AND ?", start, end)
    return list({row["key"]: row for row in rows}.values())


def _describe_all(
    file: LibraryFile, engine: Engine, stale: Collection[int], went_to: Mapping[int, Counter[int]]
) -> None:
    if not stale:
        return
    titles, priors = corrections.titles(file), engine.priors
    lang = engine.settings.lang or file.fact("lang")
    grown = []
    for number in track(sorted(stale), "Describing stories", len(stale)):
        rows = with_vectors(file, "story = ?", number)
        if not rows:
            successors = went_to.get(number, Counter()).most_common(1)
            stories.retire(file, number, successors[0][0] if successors else None)
            continue
        story = story_from(number, rows, lang, titles.get(number))
        vectors = vector_matrix(row["vector"] for row in rows).astype(np.float32)
        if priors:
            vectors = centred(vectors, [row["lang"] for row in rows], priors)
        centre = unit_rows(vectors.mean(axis=0, keepdims=True)).astype("<f2")
        keys = {row["id"]: row["key"] for row in rows}
        stories.save(
            file, number, story, [keys[m.article.id] for m in story.members], centre.tobytes()
        )
        if story.start:
            grown.append((story.start, number, centre[0]))
    _link_forerunners(file, sorted(grown, key=lambda each: each[:2]), bool(priors))


def _link_forerunners(
    file: LibraryFile, grown: Sequence[tuple[datetime, int, np.ndarray]], centred_already: bool
) -> None:
    """A forerunner began well before a story, lately enough, and is about the same matter."""
    for first in range(0, len(grown), 500):
        block = grown[first : first + 500]
        query = (
            "SELECT id, start, end, centre FROM stories WHERE end >= ? AND start <= ? AND size > 1"
        )
        rows = file.rows(query, block[0][0] - FORERUNNER_REACH, block[-1][0] - FORERUNNER_LEAD)
        if not rows:
            continue
        centres = vector_matrix(row["centre"] for row in rows).astype(np.float32)
        usual = 0 if centred_already else centres.sum(axis=0) / (len(centres) + 1)
        own = np.stack([centre for *_, centre in block]).astype(np.float32)
        starts, ends = np.array([(row["start"], row["end"]) for row in rows]).T
        for (start, number, _), cosines in zip(
            block, unit_rows(own - usual) @ unit_rows(centres - usual).T, strict=True
        ):
            timely = (starts <= (start - FORERUNNER_LEAD).timestamp()) & (
                ends >= (start - FORERUNNER_REACH).timestamp()
            )
            close = np.flatnonzero(timely & (cosines > FORERUNNER_COSINE))
            best = close[np.argsort(-cosines[close], kind="stable")[:MOST_FORERUNNERS]]
            file.update("stories", number, {"earlier": [rows[n]["id"] for n in best]})
