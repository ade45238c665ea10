"""Placing new articles among those of an earlier result, which stays as it is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from numpy.typing import ArrayLike

from shluk.arrays import Array
from shluk.encode.encoder import Encoder
from shluk.errors import InputError
from shluk.neighbours import nearest_among
from shluk.stories.filters import Filters
from shluk.stories.group.batch import Batch
from shluk.stories.group.grouping import group_articles
from shluk.stories.group.plan import make_plan
from shluk.stories.read.reading import read_all
from shluk.stories.records import StoryResult
from shluk.stories.settings import StorySettings
from shluk.workers import Workers, open_workers

# Each new article is grouped with so many of the nearest known ones, so a large result costs no more.
CONTEXT = 1500


def known_companions(
    known: StoryResult,
    inputs: Sequence[object],
    settings: StorySettings,
    encoder: Encoder | None,
    vectors: ArrayLike | None,
    by_affair: bool,
) -> list[list[int]]:
    """For each new row, the rows of `known` in whose story or affair it lands.

    A row that repeats a known one has only that.
    """
    settings, now = replace(settings, stories=None), datetime.now(UTC)
    reading = read_all(inputs, settings, Filters().parsed(spans_from=now), now)
    own_vectors = None if vectors is None else reading.in_own_order(vectors)
    plan = make_plan(settings, encoder, vectors=own_vectors)
    held = {row: place[1].article for row, place in enumerate(known.places()) if place}
    companions: list[list[int]] = [[] for _ in reading.given]
    if not held or not reading.articles:
        return companions
    with open_workers(settings) as workers:
        new = plan.batch(reading.articles, workers, own_vectors)
        rows = _context(list(held), known.vectors, new.vectors)
        both = replace(new, articles=[*(held[row] for row in rows), *new.articles])
        if known.vectors is not None:
            both = replace(both, vectors=np.vstack([known.vectors[rows], new.vectors]))
        labels = _labels(both, plan.weights, workers, by_affair)
    in_group = defaultdict(list)
    for row, label in zip(rows, labels, strict=False):
        in_group[label].append(row)
    same = {(article.content, article.date): [row] for row, article in held.items()}
    for row, article, label in zip(reading.rows, new.articles, labels[len(rows) :], strict=True):
        companions[row] = same.get((article.content, article.date), in_group[label])
    return companions


def _context(rows: list[int], known: Array | None, new: Array) -> list[int]:
    if known is not None and known.shape[1] != new.shape[1]:
        raise InputError(
            f"The new vectors have {new.shape[1]} columns, the known {known.shape[1]}."
        )
    if known is None or len(rows) <= CONTEXT:
        return rows
    return [rows[position] for position in nearest_among(new, known[rows], CONTEXT)]


def _labels(
    batch: Batch, weights: Mapping[str, float], workers: Workers, by_affair: bool
) -> list[int]:
    order = np.array(sorted(range(len(batch.articles)), key=lambda n: batch.articles[n].order))
    grouping = group_articles(batch.only(order), weights, workers)
    return (grouping.affairs if by_affair else grouping.labels)[np.argsort(order)].tolist()
