"""Placing new articles among those of an earlier result, which stays as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from numpy.typing import ArrayLike

from shluk.arrays import Array
from shluk.encode.encoder import Encoder
from shluk.errors import InputError
from shluk.stories.affairs.find import find_affairs
from shluk.stories.filters import Filters
from shluk.stories.group.batch import Batch
from shluk.stories.group.grouping import group_articles
from shluk.stories.group.joining import voters, winners
from shluk.stories.group.plan import make_plan
from shluk.stories.read.corpus import read_all
from shluk.stories.result import StoryResult
from shluk.stories.settings import StorySettings
from shluk.workers import Workers, open_workers

# Each new article is grouped with so many of the nearest known ones, so a large result costs no more.
VOTERS = 1500


def predicted_labels(
    known: StoryResult,
    labels: Sequence[int],
    inputs: Sequence[object],
    settings: StorySettings,
    encoder: Encoder | None,
    vectors: ArrayLike | None,
    by_affair: bool,
) -> list[int | None]:
    """For each new row, the label of the story or affair in which it lands, if that is a known one.

    `labels` are those of the known rows. A row that repeats a known one has its label.
    """
    settings, now = replace(settings, stories=None), datetime.now(UTC)
    corpus = read_all(inputs, settings, Filters().parsed(spans_from=now), now)
    given_vectors = None if vectors is None else corpus.in_canonical_order(vectors)
    plan = make_plan(settings, encoder, vectors=given_vectors)
    old = {row: place[1].article for row, place in enumerate(known.places()) if place}
    if not old or not corpus.articles:
        return [None] * len(corpus.given)
    with open_workers(settings) as workers:
        new, rows = plan.batch(corpus.articles, workers, given_vectors), list(old)
        both_vectors = new.vectors
        if known.vectors is not None:
            _check_width(known.vectors, new.vectors)
            rows = [rows[n] for n in voters(known.vectors[rows], new.vectors, VOTERS)]
            both_vectors = np.vstack([known.vectors[rows], new.vectors])
        both = replace(
            new, articles=[*map(old.__getitem__, rows), *new.articles], vectors=both_vectors
        )
        groups = _groups(both, plan.weights, workers, by_affair)
    won = winners((group, labels[row]) for row, group in zip(rows, groups, strict=False))
    repeated = {(article.content, article.date): labels[row] for row, article in old.items()}
    by_row = {
        row: repeated.get((article.content, article.date), won.get(group))
        for row, article, group in zip(corpus.rows, new.articles, groups[len(rows) :], strict=True)
    }
    return list(map(by_row.get, range(len(corpus.given))))


def _check_width(known: Array, new: Array) -> None:
    if known.shape[1] != new.shape[1]:
        raise InputError(
            f"The new vectors have {new.shape[1]} columns, the known {known.shape[1]}."
        )


def _groups(
    batch: Batch, weights: Mapping[str, float], workers: Workers, by_affair: bool
) -> list[int]:
    order = np.array(sorted(range(len(batch.articles)), key=lambda n: batch.articles[n].order))
    ordered = batch.only(order)
    labels = group_articles(ordered, weights, workers).labels
    if by_affair:
        labels = find_affairs(ordered, labels, weights, workers)
    return labels[np.argsort(order)].tolist()
