"""Each article's affair, given its story. A long input is taken in slices that overlap by days."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from shluk.arrays import Array, codes, membership
from shluk.encode.centres import lie_near_centre
from shluk.paths import PACKAGED
from shluk.progress import track
from shluk.stories.affairs.rounds import affairs_of
from shluk.stories.affairs.traits import traits_of
from shluk.stories.group.batch import Batch, publication_hours
from shluk.stories.group.methods.table import LINKER
from shluk.stories.group.models import load_model
from shluk.stories.group.plan import shipped_linker
from shluk.stories.group.slices import join_slices, slices_of
from shluk.stories.records import Article
from shluk.workers import Workers

SHIPPED_NETWORKS = PACKAGED / "affairs.npz"
# An affair outlasts a pause only if one slice sees both sides of it.
OVERLAP_ARTICLES = 4000


def find_affairs(
    batch: Batch, stories: Array, methods: Mapping[str, float], workers: Workers
) -> Array:
    """Each story is an affair by itself, unless the linker has grouped the default encoder's vectors.

    A plain similarity cannot tell an affair from a subject.
    """
    worded = np.flatnonzero([article.has_words for article in batch.articles])
    if LINKER not in methods or not len(worded):
        return stories
    if not lie_near_centre(batch.vectors, shipped_linker().arrays):
        return stories
    affairs = len(stories) + stories
    affairs[worded] = _in_slices(batch.only(worded), stories[worded], workers)
    # Slices may disagree, so a story goes whole to the affair that has most of it.
    overlap = membership(stories) @ membership(affairs).T
    return codes(overlap.argmax(axis=1)[stories].tolist())


def _in_slices(batch: Batch, stories: Array, workers: Workers) -> Array:
    hours, langs = publication_hours(batch.articles), [one.lang for one in batch.articles]
    slices = slices_of(hours, batch.vectors, langs, OVERLAP_ARTICLES)
    if len(slices) == 1:
        return _affairs_in(batch.articles, batch.vectors, stories)
    jobs = (
        (
            [batch.articles[n] for n in part.positions],
            batch.vectors[part.positions],
            stories[part.positions],
        )
        for part in slices
    )
    with threadpool_limits(1):  # the slices keep every core busy already
        found = list(track(workers.map(_affairs_in, jobs), "Finding affairs", len(slices)))
    return join_slices(slices, found)


def _affairs_in(articles: Sequence[Article], vectors: Array, stories: Array) -> Array:
    stories = codes(stories.tolist())
    return affairs_of(traits_of(articles, vectors, stories), _shipped_networks())[stories]


@cache
def _shipped_networks() -> Mapping[str, Array]:
    return load_model(SHIPPED_NETWORKS).arrays
