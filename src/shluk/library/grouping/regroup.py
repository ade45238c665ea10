"""Regrouping after a poll: read the recent articles, group them, and store their clusters.

It runs inside the caller's transaction.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from datetime import datetime

import numpy as np

from shluk.encode.centres import centred
from shluk.library.grouping import joining
from shluk.library.grouping.clock import NEWEST_DATES
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.placing import (
    MOST_UNDATED,
    Regrouping,
    in_order,
    place_all,
    spans_around,
)
from shluk.library.grouping.regroup_affairs import add_to_affairs, regroup_affairs
from shluk.library.records import GroupedArticle
from shluk.library.store import articles, facts, ids, near_misses, vectors
from shluk.library.store.facts import Regrouped
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.silence import Volume
from shluk.stories.group.batch import Batch
from shluk.stories.group.evidence import MOST_RELATED, MOST_TWINS
from shluk.stories.group.grouping import group_articles
from shluk.stories.group.strategies import Grouping
from shluk.stories.records import Article
from shluk.text.dates import plausible_newest
from shluk.text.languages import main_language
from shluk.workers import Workers


def regroup(
    file: LibraryFile, engine: Engine, arrived: Mapping[int, Article], workers: Workers
) -> list[int]:
    """Group articles, which are stored with their vectors under these keys, with recent ones.

    Returns the keys of all whose place has changed, to which the corrections must then be applied.
    """
    earlier_clock = facts.CLOCK.of(file)
    advance_clock(file)
    clock, new_keys = facts.CLOCK.of(file), list(arrived)
    spans = spans_around(arrived.values(), clock)
    recent = articles.keys_around(file, new_keys, spans, MOST_UNDATED)
    last = facts.REGROUPED.of(file) or Regrouped(earlier_clock, min(new_keys) - 1)
    waiting = {*new_keys, *(key for key in recent if key > last.last_article)}
    is_whole = joining.is_whole(len(recent), len(new_keys))
    is_review = is_whole or len(waiting) >= joining.REVIEW_AFTER
    if is_whole:
        context, changed = _group_all(file, engine, recent, arrived.keys(), earlier_clock, workers)
    else:
        unsettled = {*waiting, *recent[-joining.REVIEWED :]} if is_review else arrived.keys()
        context, changed = _group_beside(file, engine, recent, unsettled, arrived.keys(), workers)
    if is_review:
        _note_volume(file, recent)

    # A few late articles of other days are no reason to put off the regrouping of the newest.
    is_current = not clock or any(start <= clock <= end for start, end in spans)
    is_overdue = bool(clock and last.clock and clock - last.clock >= joining.LONGEST_WAIT)
    # A small poll does one of the two longer jobs at most.
    is_busy = is_review and len(new_keys) < joining.REVIEW_AFTER
    finds_affairs = is_current and (is_whole or (is_overdue and not is_busy))
    last_article = articles.last_key(file) if is_review and is_current else last.last_article
    facts.REGROUPED.set(
        file, Regrouped(clock if finds_affairs else last.clock or clock, last_article)
    )
    if finds_affairs:
        own = context if is_whole else [stored for stored in context if stored.key in arrived]
        moved = regroup_affairs(file, engine, own, arrived.keys(), clock, workers)
    else:
        moved = add_to_affairs(file, engine, context, arrived.keys(), workers)
    return sorted({*changed, *moved})


def _group_all(
    file: LibraryFile,
    engine: Engine,
    recent: Sequence[int],
    arrived: Set[int],
    earlier_clock: datetime | None,
    workers: Workers,
) -> tuple[list[GroupedArticle], list[int]]:
    """The articles that were grouped, in their new clusters, and the keys of those that changed."""
    # With its older articles in view, a story cannot creep on from day to day.
    context = in_order(articles.grouped(file, articles.with_cluster_mates(file, recent)))
    grouping = _grouped(file, engine, engine.batch(context), workers)
    decided = place_all(context, grouping, arrived, earlier_clock, ids.next_number(file, "stories"))
    return _stored(file, context, decided, is_whole=True), decided.changed


def _group_beside(
    file: LibraryFile,
    engine: Engine,
    recent: Sequence[int],
    unsettled: Set[int],
    arrived: Set[int],
    workers: Workers,
) -> tuple[list[GroupedArticle], list[int]]:
    """Likewise, for only the `unsettled` articles and their surroundings."""
    cluster_of = articles.clusters_of(file, recent)
    inputs = ("surroundings", tuple(cluster_of.items()), frozenset(unsettled))
    near = file.results.once(inputs, lambda: _surroundings(file, engine, cluster_of, unsettled))
    context = in_order(articles.grouped(file, near))
    batch = replace(engine.batch(context), is_excerpt=True)
    grouping = _grouped(file, engine, batch, workers)
    decided = joining.place_new(
        context, grouping, unsettled, arrived, ids.next_number(file, "stories")
    )
    return _stored(file, context, decided, is_whole=False), decided.changed


def _surroundings(
    file: LibraryFile, engine: Engine, cluster_of: Mapping[int, int | None], unsettled: Set[int]
) -> list[int]:
    stored = vectors.of_articles(file, list(cluster_of))
    rows = centred(stored.rows, stored.langs.tolist(), engine.priors)
    clusters = np.array([cluster_of[key] or 0 for key in stored.keys.tolist()])
    is_unsettled = np.isin(stored.keys, list(unsettled))
    return stored.keys[joining.surroundings(rows, clusters, is_unsettled)].tolist()


def _grouped(file: LibraryFile, engine: Engine, batch: Batch, workers: Workers) -> Grouping:
    inputs = ("stories", tuple(batch.articles), batch.is_excerpt)
    return file.results.once(inputs, lambda: group_articles(batch, engine.plan.weights, workers))


def _stored(
    file: LibraryFile, context: Sequence[GroupedArticle], decided: Regrouping, is_whole: bool
) -> list[GroupedArticle]:
    ids.reserve(file, "stories", decided.new_stories)
    articles.place(file, decided.placements)
    _store_links(file, decided, is_whole)
    now_in = {placement.key: placement.computed for placement in decided.placements}
    return [replace(one, computed=now_in.get(one.key, one.computed)) for one in context]


def _note_volume(file: LibraryFile, recent: Sequence[int]) -> None:
    labels = articles.languages_and_groups(file, recent)
    facts.VOLUME.set(file, Volume.of(labels))
    facts.LANGUAGE.set(file, main_language(article.lang for article in labels))


def _store_links(file: LibraryFile, decided: Regrouping, is_whole: bool) -> None:
    """A part of the recent articles shows only some of a story's links, so it adds to them."""
    grown = {placement.computed for placement in decided.placements}
    kinds: tuple[tuple[near_misses.Kind, dict[int, list[int]], int], ...] = (
        ("related", decided.related, MOST_RELATED),
        ("twins", decided.twins, MOST_TWINS),
        ("likely_twins", decided.likely_twins, MOST_TWINS),
    )
    for kind, found, most in kinds:
        if not is_whole:
            known = near_misses.of_clusters(file, kind, list(found))
            found = joining.with_new_links(known, found, grown, most)
        near_misses.save(file, kind, found)


def advance_clock(file: LibraryFile) -> None:
    invented = list(articles.invented(file))
    # Invented dates must not close the stories of a real archive that is older.
    ignored = invented if invented and articles.count_after(file, 0) > 2 * len(invented) else []
    facts.CLOCK.set(file, plausible_newest(articles.newest_dates(file, NEWEST_DATES, ignored)))
