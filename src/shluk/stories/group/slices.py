"""Cutting a long stream into overlapping slices of time, and joining their stories again."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shluk.arrays import Array, codes

SLICE_ARTICLES = 7000
OVERLAP_HOURS = 36
OVERLAP_ARTICLES = 500
# With more undated articles than this, time is no basis for slicing.
MOST_UNDATED = 0.1
# Undated articles are compared with all dated ones about this many at a time, to bound memory.
_BLOCK = 64


@dataclass(frozen=True)
class Slice:
    positions: Array
    # Which of them this slice decides on. The rest are context, and lie nearer another's middle.
    owned: Array


def time_slices(hours: Array, vectors: Array) -> list[Slice]:
    """Overlapping slices that between them own every article once.

    `hours` is NaN for an undated article, which goes with the dated one most like it.
    """
    size = len(hours)
    undated = np.isnan(hours)
    # No slice is less than half full, so a second one takes half as many articles again.
    if size < 1.5 * SLICE_ARTICLES or undated.mean() > MOST_UNDATED:
        return [Slice(np.arange(size), np.ones(size, dtype=bool))]
    hours = hours.copy()
    if undated.any():
        hours[undated] = hours[~undated][_most_alike(vectors[undated], vectors[~undated])]
    order = np.argsort(hours, kind="stable")
    times = hours[order]
    slices = []
    for start, end in pairwise(_boundaries(times)):
        ranks = _with_overlap(times, start, end)
        slices.append(Slice(order[ranks], owned=(start <= ranks) & (ranks < end)))
    return slices


def _boundaries(times: Array) -> list[int]:
    """Where in the sorted `times` each slice starts, and where the last one ends."""
    starts = [0]
    while True:
        # A slice much shorter than its overlaps would be mostly repeated work.
        long_enough = int(np.searchsorted(times, times[starts[-1]] + 2 * OVERLAP_HOURS))
        start = max(starts[-1] + SLICE_ARTICLES, long_enough)
        if len(times) - start < SLICE_ARTICLES / 2:
            return [*starts, len(times)]
        starts.append(start)


def _with_overlap(times: Array, start: int, end: int) -> Array:
    """The range from `start` to `end`, widened at both ends by half the overlap."""
    low_by_time, high_by_time = np.searchsorted(
        times, [times[start] - OVERLAP_HOURS / 2, times[end - 1] + OVERLAP_HOURS / 2]
    )
    low = min(low_by_time, start - OVERLAP_ARTICLES // 2)
    high = max(high_by_time, end + OVERLAP_ARTICLES // 2)
    return np.arange(max(low, 0), min(high, len(times)))


def join_slices(slices: Sequence[Slice], labels: Sequence[Array]) -> Array:
    """One label for each article. Two slices' groups are one if they mostly agree on the overlap."""
    # Groups are numbered through, so that no two slices share a label.
    offsets = np.cumsum([0, *(groups.max() + 1 for groups in labels)])
    numbered = [groups + offset for groups, offset in zip(labels, offsets, strict=False)]
    agreeing = [np.empty((0, 2), dtype=np.int64)]
    for number in range(len(slices) - 1):
        _, here, there = np.intersect1d(
            slices[number].positions, slices[number + 1].positions, return_indices=True
        )
        agreeing.append(_agreeing_groups(numbered[number][here], numbered[number + 1][there]))
    links = np.vstack(agreeing)
    group_count = offsets[-1]
    graph = sparse.coo_array(
        (np.ones(len(links)), tuple(links.T)), shape=(group_count, group_count)
    )
    component = connected_components(graph, directed=False)[1]
    joined = np.empty(sum(part.owned.sum() for part in slices), dtype=np.int64)
    for part, groups in zip(slices, numbered, strict=True):
        joined[part.positions[part.owned]] = component[groups[part.owned]]
    return codes(joined.tolist())


def _agreeing_groups(before: Array, after: Array) -> Array:
    """From two labellings of the same articles, the pairs of groups that share over half of each."""
    pairs, shared = np.unique(np.stack([before, after], axis=1), axis=0, return_counts=True)
    sizes = np.bincount(np.r_[before, after])
    return pairs[(2 * shared > sizes[pairs[:, 0]]) & (2 * shared > sizes[pairs[:, 1]])]


def _most_alike(queries: Array, others: Array) -> Array:
    """For each query, the position of the other row with the largest dot product."""
    columns = others.astype(np.float32).T
    blocks = np.array_split(queries.astype(np.float32), len(queries) // _BLOCK + 1)
    return np.concatenate([(block @ columns).argmax(axis=1) for block in blocks])
