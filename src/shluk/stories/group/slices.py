"""Cutting a large input into overlapping slices, by time and then by subject, and joining their stories."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shluk.arrays import Array, Sparse, codes, membership
from shluk.encode.centres import centred
from shluk.stories.group.linkage import link
from shluk.stories.group.subjects import subjects

SLICE_ARTICLES = 7000
LARGEST_SLICE = 16_000
OVERLAP_HOURS = 36
OVERLAP_ARTICLES = 500
# The share of their articles that joins the groups of two subjects. From the fitting windows.
LEAST_SHARED = 0.04
# With more undated articles than this, time is no basis for slicing.
MOST_UNDATED = 0.1
# Undated articles are compared with all dated ones about this many at a time, to bound memory.
_BLOCK = 64


@dataclass(frozen=True)
class Slice:
    positions: Array
    # Which of them this slice decides on. The rest are context, and lie nearer another's middle.
    owned: Array
    is_subject: bool = False


def slices_of(
    hours: Array, vectors: Array, langs: Sequence[str], least_overlap: int = 0
) -> list[Slice]:
    """Overlapping slices that between them own every article once, and are each small enough to group."""
    slices = []
    for period in time_slices(hours, vectors, least_overlap):
        if len(period.positions) <= LARGEST_SLICE:
            slices.append(period)
            continue
        period_langs = [langs[position] for position in period.positions]
        for part in subjects(centred(vectors[period.positions], period_langs, {})):
            owned = part.is_own & period.owned[part.positions]
            slices.append(Slice(period.positions[part.positions], owned, is_subject=True))
    return slices


def time_slices(hours: Array, vectors: Array, least_overlap: int = 0) -> list[Slice]:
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
        ranks = _with_overlap(times, start, end, max(least_overlap, OVERLAP_ARTICLES))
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


def _with_overlap(times: Array, start: int, end: int, articles: int) -> Array:
    """The range from `start` to `end`, widened at both ends by half the overlap."""
    low_by_time, high_by_time = np.searchsorted(
        times, [times[start] - OVERLAP_HOURS / 2, times[end - 1] + OVERLAP_HOURS / 2]
    )
    low = min(low_by_time, start - articles // 2)
    high = max(high_by_time, end + articles // 2)
    return np.arange(max(low, 0), min(high, len(times)))


def join_slices(slices: Sequence[Slice], labels: Sequence[Array]) -> Array:
    """One label for each article. Two slices' groups are one if they share enough of the overlap."""
    # Groups are numbered through, so that no two slices share a label.
    counts = [groups.max() + 1 for groups in labels]
    groups = np.concatenate(
        [of_slice + start for of_slice, start in zip(labels, np.cumsum([0, *counts]), strict=False)]
    )
    positions = np.concatenate([part.positions for part in slices])
    owned = np.concatenate([part.owned for part in slices])
    holding = sparse.csr_array((np.ones(len(groups)), (groups, positions)))
    shared = (holding @ holding.T).tocoo()
    if any(part.is_subject for part in slices):
        labels_of_groups = _by_linkage(shared)
    else:
        agreeing = _agreeing(shared, np.repeat(np.arange(len(slices)), counts))
        labels_of_groups = connected_components(agreeing, directed=False)[1]
    joined = np.empty(owned.sum(), dtype=np.int64)
    joined[positions[owned]] = labels_of_groups[groups[owned]]
    return codes(joined.tolist())


def _by_linkage(shared: Sparse) -> Array:
    """A subject borders on many others, so groups that merely agree would chain into one."""
    sizes = shared.diagonal()
    scale = sparse.diags_array(sizes**-0.5)
    return link((scale @ shared @ scale).tocsr(), sizes, LEAST_SHARED)


def _agreeing(shared: Sparse, slice_of: Array) -> Sparse:
    """The pairs of groups that share over half of what each has in the other's slice."""
    in_slices = (shared @ membership(slice_of).T).tocsr()
    most = np.maximum(
        in_slices[shared.row, slice_of[shared.col]], in_slices[shared.col, slice_of[shared.row]]
    )
    agree = 2 * shared.data > most
    return sparse.coo_array((agree[agree], (shared.row[agree], shared.col[agree])), shared.shape)


def _most_alike(queries: Array, others: Array) -> Array:
    """For each query, the position of the other row with the largest dot product."""
    columns = others.astype(np.float32).T
    blocks = np.array_split(queries.astype(np.float32), len(queries) // _BLOCK + 1)
    return np.concatenate([(block @ columns).argmax(axis=1) for block in blocks])
