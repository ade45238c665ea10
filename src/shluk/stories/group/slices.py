"""Cutting a long stream into overlapping slices of time, and joining their stories again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shluk.arrays import Array, codes

SLICE_ARTICLES = 7000
OVERLAP_HOURS = 36
OVERLAP_ARTICLES = 500
# With more undated articles than this, time is no basis for slicing.
MOST_UNDATED = 0.1


@dataclass(frozen=True)
class Slice:
    positions: Array
    # Which of them this slice decides on. The rest are context, and lie nearer another's middle.
    owned: Array


def time_slices(hours: Array, vectors: Array) -> list[Slice]:
    """`hours` is NaN for an undated article, which goes with the dated one most like it."""
    size, undated = len(hours), np.isnan(hours)
    if size < 1.5 * SLICE_ARTICLES or undated.mean() > MOST_UNDATED:
        return [Slice(np.arange(size), np.ones(size, dtype=bool))]
    hours = hours.copy()
    if undated.any():
        hours[undated] = hours[~undated][_most_alike(vectors[undated], vectors[~undated])]
    order = np.argsort(hours, kind="stable")
    times, edges = hours[order], [0]
    while True:
        # A slice much shorter than its overlaps would be mostly repeated work.
        long_enough = int(np.searchsorted(times, times[edges[-1]] + 2 * OVERLAP_HOURS))
        edge = max(edges[-1] + SLICE_ARTICLES, long_enough)
        if size - edge < SLICE_ARTICLES / 2:
            break
        edges.append(edge)
    slices = []
    for start, end in zip(edges, [*edges[1:], size], strict=True):
        reach = np.searchsorted(
            times, [times[start] - OVERLAP_HOURS / 2, times[end - 1] + OVERLAP_HOURS / 2]
        )
        low = max(min(reach[0], start - OVERLAP_ARTICLES // 2), 0)
        high = min(max(reach[1], end + OVERLAP_ARTICLES // 2), size)
        ranks = np.arange(low, high)
        slices.append(Slice(order[ranks], (start <= ranks) & (ranks < end)))
    return slices


def join_slices(slices: Sequence[Slice], labels: Sequence[Array]) -> Array:
    """One label for each article. Two slices' groups are one if they mostly agree on the overlap."""
    offsets = np.cumsum([0, *(each.max() + 1 for each in labels)])
    numbered = [each + offset for each, offset in zip(labels, offsets, strict=False)]
    same = [np.empty((0, 2), dtype=np.int64)]
    for n in range(len(slices) - 1):
        _, here, there = np.intersect1d(
            slices[n].positions, slices[n + 1].positions, return_indices=True
        )
        before, after = numbered[n][here], numbered[n + 1][there]
        pairs, shared = np.unique(np.stack([before, after], axis=1), axis=0, return_counts=True)
        sizes = np.bincount(np.r_[before, after])
        same.append(pairs[(2 * shared > sizes[pairs[:, 0]]) & (2 * shared > sizes[pairs[:, 1]])])
    links = np.vstack(same)
    graph = sparse.coo_array((np.ones(len(links)), tuple(links.T)), shape=(offsets[-1],) * 2)
    component = connected_components(graph, directed=False)[1]
    joined = np.empty(sum(part.owned.sum() for part in slices), dtype=np.int64)
    for part, groups in zip(slices, numbered, strict=True):
        joined[part.positions[part.owned]] = component[groups[part.owned]]
    return codes(joined.tolist())


def _most_alike(queries: Array, others: Array) -> Array:
    columns = others.astype(np.float32).T
    blocks = np.array_split(queries.astype(np.float32), len(queries) // 64 + 1)
    return np.concatenate([(block @ columns).argmax(axis=1) for block in blocks])
