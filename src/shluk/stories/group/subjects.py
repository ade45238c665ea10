"""Parting articles by subject, where there are too many of one time to group together."""

import math
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array, centroids, codes

SUBJECT_ARTICLES = 5000
# The centres are found on a sample with this many for each.
SAMPLE_PER_SUBJECT = 800
ROUNDS = 12
# This share of the articles, those nearest to a border, is also context on its other side.
CONTEXT_SHARE = 0.8


class Subject(NamedTuple):
    positions: Array
    is_own: Array


def subjects(rows: Array) -> list[Subject]:
    """Parts in which each of these unit rows is its own once."""
    cosines = rows @ _centres(rows, math.ceil(len(rows) / SUBJECT_ARTICLES)).T
    everyone, first = np.arange(len(rows)), cosines.argmax(axis=1)
    best = cosines[everyone, first]
    cosines[everyone, first] = -np.inf
    second, margins = cosines.argmax(axis=1), best - cosines.max(axis=1)
    is_near_border = margins < np.quantile(margins, CONTEXT_SHARE)
    parts = []
    for number in np.unique(first):
        positions = np.flatnonzero((first == number) | (is_near_border & (second == number)))
        parts.append(Subject(positions, first[positions] == number))
    return parts


def _centres(rows: Array, count: int) -> Array:
    """By k-means on the cosine, from evenly spaced rows."""
    sample = rows[:: max(len(rows) // (count * SAMPLE_PER_SUBJECT), 1)]
    centres = sample[np.linspace(0, len(sample) - 1, count).astype(int)]
    for _ in range(ROUNDS):
        centres = centroids(sample, codes((sample @ centres.T).argmax(axis=1).tolist()))
    return centres
