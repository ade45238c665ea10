"""Regrouping after a poll: read the recent articles, group them, and store their clusters.

It runs inside the caller's transaction.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

import numpy as np

from shluk.encode.centres import centred
from shluk.library.grouping.clock import NEWEST_DATES
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.joining import (
    is_regrouping_due,
    place_new,
    surroundings,
    with_new_links,
)
from shluk.library.grouping.placing import (
    MOST_UNDATED,
    Regrouping,
    in_order,
    place_all,
    spans_around,
)
from shluk.library.grouping.regroup_affairs import add_to_affairs, regroup_affairs
from shluk.library.store import articles, facts, ids, near_misses, vectors
from shluk.library.store.facts import Regrouped
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.silence import Volume
from shluk.stories.group.evidence import MOST_RELATED, MOST_TWINS
from shluk.stories.group.grouping import group_articles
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
    keys = articles.keys_around(file, new_keys, spans, MOST_UNDATED)
    last = facts.REGROUPED.of(file) or Regrouped(earlier_clock, min(new_keys) - 1)
    waited = clock - last.clock if clock and last.clock else timedelta()
    added = articles.count_after(file, last.last_article)
    is_whole = is_regrouping_due(len(keys), len(new_keys), added, waited)
    keys = keys if is_whole else _beside(file, engine, keys, new_keys)
    # With its older articles in view, a story cannot creep on from day to day.
    context = in_order(
        articles.grouped(file, articles.with_cluster_mates(file, keys) if is_whole else keys)
    )
    batch = engine.batch(context)
    grouping = group_articles(batch, engine.plan.weights, workers)

    free = ids.next_number(file, "stories")
    if is_whole:
        decided = place_all(context, grouping, arrived.keys(), earlier_clock, free)
        facts.VOLUME.set(file, Volume.of(batch.articles))
        facts.LANGUAGE.set(file, main_language(article.lang for article in batch.articles))
    else:
        decided = place_new(context, grouping, arrived.keys(), free)
    # A few late articles of other days are no reason to put off the regrouping of the newest.
    is_current = is_whole and (not clock or any(start <= clock <= end for start, end in spans))
    facts.REGROUPED.set(file, Regrouped(clock, articles.last_key(file)) if is_current else last)
    ids.reserve(file, "stories", decided.new_stories)
    articles.place(file, decided.placements)
    _store_links(file, decided, is_whole)

    now_in = {placement.key: placement.computed for placement in decided.placements}
    context = [replace(one, computed=now_in.get(one.key, one.computed)) for one in context]
    if is_current:
        moved = regroup_affairs(file, engine, context, arrived.keys(), clock, workers)
    else:
        moved = add_to_affairs(file, engine, context, arrived.keys(), workers)
    return sorted({*decided.changed, *moved})


def _beside(file: LibraryFile, engine: Engine, keys: list[int], new_keys: list[int]) -> list[int]:
    stored = vectors.of_articles(file, keys)
    rows = centred(stored.rows, stored.langs.tolist(), engine.priors)
    return stored.keys[surroundings(rows, np.isin(stored.keys, new_keys))].tolist()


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
            found = with_new_links(known, found, grown, most)
        near_misses.save(file, kind, found)


def advance_clock(file: LibraryFile) -> None:
    invented = list(articles.invented(file))
    # Invented dates must not close the stories of a real archive that is older.
    ignored = invented if invented and articles.count_after(file, 0) > 2 * len(invented) else []
    facts.CLOCK.set(file, plausible_newest(articles.newest_dates(file, NEWEST_DATES, ignored)))
