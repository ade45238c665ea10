"""Bringing the stored stories up to date: read from the store, decide, and write back.

All of this runs inside the caller's transaction.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.encode.centres import centred
from shluk.library.corrections.replay import Replay
from shluk.library.demo import demo_articles
from shluk.library.grouping.affairs import update_affairs
from shluk.library.grouping.clock import NEWEST_DATES
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.joining import is_regrouping_due, join, surroundings, with_new_links
from shluk.library.grouping.lasting_ids import GROUPING, Cause, settle_ids
from shluk.library.grouping.predecessors import LONGEST_GAP, SHORTEST_LEAD, forerunners
from shluk.library.grouping.regroup import MOST_UNDATED, Regrouping, regroup, spans_around
from shluk.library.records import Assignment, GroupedArticle, StoryCentroid, StoryCorrection
from shluk.library.remembered import with_remembered
from shluk.library.store import articles, corrections, facts, ids, near_misses, stories, vectors
from shluk.library.store.facts import Regrouped
from shluk.library.store.file import LibraryFile
from shluk.progress import track
from shluk.stories.describe.candidates import Candidate, centralities
from shluk.stories.describe.publishers import Publishers
from shluk.stories.describe.silence import Volume
from shluk.stories.describe.story import describe
from shluk.stories.group.batch import Batch
from shluk.stories.group.evidence import MOST_RELATED, MOST_TWINS
from shluk.stories.group.grouping import group_articles
from shluk.stories.records import Article, Story, id_of_story
from shluk.stories.settings import StorySettings
from shluk.text.dates import plausible_newest
from shluk.text.languages import main_language
from shluk.workers import Workers

# Stories are compared with their possible forerunners this many at a time.
FORERUNNER_BLOCK = 500
# Which names are one publisher is learned from this many of the last articles.
CREDITS_CONSIDERED = 20_000


def group_arrivals(
    file: LibraryFile, engine: Engine, arrived: Mapping[int, Article], workers: Workers
) -> None:
    """Group articles, which are stored with their vectors under these keys, with recent ones."""
    earlier_clock = facts.clock(file)
    advance_clock(file)
    clock, new_keys = facts.clock(file), list(arrived)
    spans = spans_around(arrived.values(), clock)
    keys = articles.keys_around(file, new_keys, spans, MOST_UNDATED)
    last = facts.regrouped(file) or Regrouped(earlier_clock, min(new_keys) - 1)
    waited = clock - last.clock if clock and last.clock else timedelta()
    added = articles.count_after(file, last.last_article)
    is_whole = is_regrouping_due(len(keys), len(new_keys), added, waited)
    context = articles.grouped(file, keys if is_whole else _beside(file, engine, keys, new_keys))
    context.sort(key=lambda stored: (stored.article.order, stored.article.id))
    plan = engine.plan
    batch = Batch(
        [stored.article for stored in context], plan.settings, _vectors_of(context), plan.models
    )
    grouping = group_articles(batch, plan.weights, workers)

    free = ids.next_number(file, "stories"), ids.next_number(file, "affairs")
    if is_whole:
        decided = regroup(context, grouping, arrived.keys(), earlier_clock, *free)
        facts.set_volume(file, Volume.of(batch.articles))
        facts.set_language(file, main_language(article.lang for article in batch.articles))
    else:
        decided = join(context, grouping, arrived.keys(), *free)
    # A few late articles of other days are no reason to put off the regrouping of the newest.
    is_current = is_whole and (not clock or any(start <= clock <= end for start, end in spans))
    facts.set_regrouped(file, Regrouped(clock, articles.last_key(file)) if is_current else last)
    ids.reserve(file, "affairs", decided.new_affairs)
    ids.reserve(file, "stories", decided.new_stories)
    articles.place(file, decided.placements)
    _store_links(file, decided, is_whole)
    apply_corrections(file, engine, decided.changed)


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
    )
    for kind, found, most in kinds:
        if not is_whole:
            known = near_misses.of_clusters(file, kind, list(found))
            found = with_new_links(known, found, grown, most)
        near_misses.save(file, kind, found)


def apply_corrections(
    file: LibraryFile,
    engine: Engine,
    keys: Sequence[int],
    earlier: Sequence[StoryCorrection] = (),
    cause: Cause = GROUPING,
) -> None:
    """Show articles where grouping and the corrections put them, and describe what has changed.

    `keys` are articles that have changed. `earlier` are corrections that may no longer stand.
    """
    standing = corrections.of_stories(file)
    assignments = assignments_for(file, [*standing, *earlier], keys)
    replay = Replay(assignments, standing)
    was_in = _move_articles(file, replay, cause)
    articles.toggle_placed(
        file, [a.key for a in assignments if a.placed != (a.key in replay.placed)]
    )
    named = ids.standing_for(file, "stories", replay.titles)
    renamed = stories.set_names(
        file, {named[cluster]: title for cluster, title in replay.titles.items()}
    )
    changed = {*articles.stories_of(file, [*keys, *was_in]).values(), *renamed}
    changed |= set(filter(None, was_in.values()))
    describe_stories(file, engine, changed)
    update_affairs(file, sorted(changed), was_in, replace(cause, keeping=frozenset()))


def assignments_for(
    file: LibraryFile, made: Sequence[StoryCorrection], keys: Iterable[int] = ()
) -> list[Assignment]:
    """All that a replay of these corrections needs, with the clusters of these other articles."""
    clusters = [
        cluster for correction in made for cluster in (correction.story, *correction.others)
    ]
    mentioned = {
        key
        for correction in made
        for key in (*correction.chosen, *correction.anchors, *correction.drawn)
    }
    # These include articles that an earlier correction drew after it.
    shown = list(ids.standing_for(file, "stories", clusters).values())
    return articles.assignments_beside(
        file, [*keys, *mentioned, *articles.in_stories(file, shown)], clusters
    )


def _move_articles(file: LibraryFile, replay: Replay, cause: Cause) -> dict[int, int | None]:
    """Returns the earlier story of each article that is now shown under another id."""
    moves = replay.moves
    sources = filter(None, (replay.assignments[key].corrected for key in moves))
    touched = ids.standing_for(file, "stories", {*sources, *moves.values()})
    cluster_of = {number: cluster for cluster, number in touched.items()}
    shown = articles.in_stories(file, list(cluster_of))
    after = {key: cluster_of[number] for key, number in shown.items()} | moves
    before = {key: shown.get(key) for key in after}
    number_of = settle_ids(file, "stories", before, after, cause)
    moved = {
        key: number_of[cluster]
        for key, cluster in after.items()
        if number_of[cluster] != before[key]
    }
    articles.move(file, moved)
    return {key: before[key] for key in moved}


def describe_stories(file: LibraryFile, engine: Engine, numbers: Collection[int]) -> None:
    """Store what these stories now say."""
    if not numbers:
        return
    titles, priors = stories.names(file), engine.priors
    langs = engine.settings.langs or (facts.language(file),)
    publishers, story_centroids = _publishers_in(file, engine.settings), []
    partly_pruned = near_misses.partly_pruned(file)
    for number in track(sorted(numbers), "Describing stories", len(numbers)):
        own = articles.grouped_in_story(file, number)
        if not own:
            stories.retire(file, number)
            continue
        story = _story_from(number, own, langs, titles.get(number), publishers)
        centre = _centre(own, priors)
        if number in partly_pruned:  # the earliest that is left was not the first
            story = replace(story, first=None)
        stories.save(file, number, story, centre)
        articles.set_publishers(file, {stored.key: publishers.of(stored.article) for stored in own})
        if story.start and story.end:
            story_centroids.append(StoryCentroid(number, story.start, story.end, centre))
    _link_forerunners(file, story_centroids, centred_already=bool(priors))


def _publishers_in(file: LibraryFile, settings: StorySettings) -> Publishers:
    aliases = with_remembered(settings, facts.grouping_settings(file)).publishers
    return Publishers(articles.last_credits(file, CREDITS_CONSIDERED), aliases)


def advance_clock(file: LibraryFile) -> None:
    invented = list(demo_articles(file))
    # The demo's dates must not close the stories of a real archive that is older.
    ignored = invented if invented and articles.count_after(file, 0) > 2 * len(invented) else []
    facts.set_clock(file, plausible_newest(articles.newest_dates(file, NEWEST_DATES, ignored)))


def _story_from(
    number: int,
    own: Sequence[GroupedArticle],
    langs: Sequence[str],
    title: str | None,
    publishers: Publishers,
) -> Story:
    """The story of these articles, under the owner's `title` if there is one."""
    typical = centralities(np.zeros(len(own), dtype=np.int64), _vectors_of(own))
    candidates = (
        Candidate(stored.article, stored.score, centrality, stored.nearest_id)
        for stored, centrality in zip(own, typical, strict=True)
    )
    story = describe(id_of_story(number), candidates, langs, publishers)
    return replace(story, title=title) if title else story


def _vectors_of(grouped: Sequence[GroupedArticle]) -> Array:
    return np.stack([stored.vector for stored in grouped])


def _centre(own: Sequence[GroupedArticle], priors: Mapping[str, Array]) -> Array:
    rows = _vectors_of(own).astype(np.float32)
    if priors:
        rows = centred(rows, [stored.article.lang for stored in own], priors)
    return unit_rows(rows.mean(axis=0, keepdims=True))[0].astype(np.float16)


def _link_forerunners(
    file: LibraryFile, story_centroids: Sequence[StoryCentroid], centred_already: bool
) -> None:
    in_order = sorted(story_centroids, key=lambda story: (story.start, story.number))
    for first in range(0, len(in_order), FORERUNNER_BLOCK):
        block = in_order[first : first + FORERUNNER_BLOCK]
        candidates = stories.story_centroids(
            file, block[0].start - LONGEST_GAP, block[-1].start - SHORTEST_LEAD
        )
        stories.set_forerunners(file, forerunners(block, candidates, centred_already))
