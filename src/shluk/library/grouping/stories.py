"""Showing articles in their stories, and storing what those say, in the caller's transaction."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array, codes, unit_rows
from shluk.encode.centres import centred
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.lasting_ids import Cause, settle_ids
from shluk.library.grouping.predecessors import LONGEST_GAP, SHORTEST_LEAD, predecessors
from shluk.library.records import GroupedArticle, StoryCentroid
from shluk.library.store import articles, facts, ids, near_misses, stories
from shluk.library.store.file import LibraryFile
from shluk.progress import track
from shluk.stories.describe.candidates import candidates_of
from shluk.stories.describe.publishers import Publishers
from shluk.stories.describe.story import describe
from shluk.stories.records import Story, id_of_story

# Stories are appraised, and compared with their possible predecessors, this many at a time.
BLOCK = 500
# Which names are one publisher is learned from this many of the last articles.
CREDITS_CONSIDERED = 20_000


def move_articles(
    file: LibraryFile, moves: Mapping[int, int], left: Iterable[int], cause: Cause
) -> dict[int, int | None]:
    """Returns the earlier story of each article that is now shown under another id.

    `moves` has the new cluster of each article that moves, and `left` are the clusters that they leave.
    """
    touched = ids.standing_for(file, "stories", {*left, *moves.values()})
    cluster_of = {number: cluster for cluster, number in touched.items()}
    shown = articles.in_stories(file, list(cluster_of))
    after = {key: cluster_of[number] for key, number in shown.items()} | dict(moves)
    before = {key: shown.get(key) for key in after}
    number_of = settle_ids(file, "stories", before, after, cause)
    now = {key: number_of[cluster] for key, cluster in after.items()}
    moved = {key: number for key, number in now.items() if number != before[key]}
    articles.move(file, moved)
    return {key: before[key] for key in moved}


def describe_stories(file: LibraryFile, engine: Engine, numbers: Collection[int]) -> None:
    """Store what these stories now say."""
    if not numbers:
        return
    titles, priors = stories.names(file), engine.priors
    langs = engine.settings.langs or (facts.LANGUAGE.of(file),)
    credits = articles.last_credits(file, CREDITS_CONSIDERED)
    publishers, story_centroids = Publishers(credits, engine.remembering.publishers), []
    partly_pruned = near_misses.partly_pruned(file)

    def described() -> Iterator[_Described]:
        in_order = sorted(numbers)
        for first in range(0, len(in_order), BLOCK):
            by_story = articles.grouped_in_stories(file, in_order[first : first + BLOCK])
            for number in in_order[first : first + BLOCK]:
                if number not in by_story:
                    stories.retire(file, number)
            inputs = tuple(
                (n, one.article, one.score, one.nearest_id) for n in by_story for one in by_story[n]
            )
            yield from file.results.once(
                inputs, partial(_described, by_story, langs, publishers, priors)
            )

    for number, story, centre in track(described(), "Describing stories", len(numbers)):
        if number in titles:
            story = replace(story, title=titles[number])
        if number in partly_pruned:  # the earliest that is left was not the first
            story = replace(story, first=None)
        stories.save(file, number, story, centre)
        if story.start and story.end:
            story_centroids.append(StoryCentroid(number, story.start, story.end, centre))
    _link_predecessors(file, story_centroids, centred_already=bool(priors))


class _Described(NamedTuple):
    number: int
    story: Story
    centre: Array


def _described(
    by_story: Mapping[int, Sequence[GroupedArticle]],
    langs: Sequence[str],
    publishers: Publishers,
    priors: Mapping[str, Array],
) -> list[_Described]:
    together = [stored for members in by_story.values() for stored in members]
    candidates = iter(
        candidates_of(
            [stored.article for stored in together],
            np.array([stored.vector for stored in together]),
            codes(number for number, members in by_story.items() for _ in members),
            np.array([stored.score for stored in together]),
            [stored.nearest_id for stored in together],
        )
    )
    return [
        _Described(
            number,
            describe(id_of_story(number), islice(candidates, len(members)), langs, publishers),
            _centre(members, priors),
        )
        for number, members in by_story.items()
    ]


def _vectors_of(grouped: Sequence[GroupedArticle]) -> Array:
    return np.stack([stored.vector for stored in grouped])


def _centre(members: Sequence[GroupedArticle], priors: Mapping[str, Array]) -> Array:
    rows = _vectors_of(members).astype(np.float32)
    if priors:
        rows = centred(rows, [stored.article.lang for stored in members], priors)
    return unit_rows(rows.mean(axis=0, keepdims=True))[0].astype(np.float16)


def _link_predecessors(
    file: LibraryFile, story_centroids: Sequence[StoryCentroid], centred_already: bool
) -> None:
    in_order = sorted(story_centroids, key=lambda story: (story.start, story.number))
    for first in range(0, len(in_order), BLOCK):
        block = in_order[first : first + BLOCK]
        candidates = stories.story_centroids(
            file, block[0].start - LONGEST_GAP, block[-1].start - SHORTEST_LEAD
        )
        stories.set_predecessors(file, predecessors(block, candidates, centred_already))
