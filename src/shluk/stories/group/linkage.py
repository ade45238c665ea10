"""Average linkage on a sparse graph, in which a missing edge scores zero."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shluk.arrays import Array, Sparse, membership


class _Merges(NamedTuple):
    """Arrays with an entry for each merge: a node from either side, and the mean score between them."""

    left: Array
    right: Array
    heights: Array


def link(scores: Sparse, sizes: Array, cut: float, at_least: int = 1) -> Array:
    """Labels after joining nodes whose mean score passes `cut`, leaving `at_least` groups.

    `scores` is symmetric, and holds the mean score between the items of two nodes of `sizes`.
    """
    merges = _merges(scores, sizes.astype(np.float64), cut)
    most_merges = max(len(sizes) - at_least, 0)
    kept = np.argsort(-merges.heights, kind="stable")[:most_merges]
    edges = (merges.left[kept], merges.right[kept])
    forest = sparse.coo_array((np.ones(len(kept)), edges), shape=scores.shape)
    return connected_components(forest, directed=False)[1].astype(np.int64)


def _merges(scores: Sparse, sizes: Array, cut: float) -> _Merges:
    """Every merge above `cut`. Mutual best pairs join all at once: the same tree as one at a time."""
    sums = (sparse.diags_array(sizes) @ scores @ sparse.diags_array(sizes)).tocsr()
    nodes = np.arange(len(sizes))
    rounds = [_Merges(nodes[:0], nodes[:0], sizes[:0])]
    while sums.nnz:
        partner, height = _best_partners(sums, sizes)
        positions = np.arange(len(nodes))
        # A mean never exceeds its parts, so a node below the cut now will stay below it.
        active = height > cut
        mutual = partner[partner] == positions
        lower = np.flatnonzero(active & mutual & (positions < partner))
        if not len(lower):
            break
        rounds.append(_Merges(nodes[lower], nodes[partner[lower]], height[lower]))
        merged_into = positions.copy()
        merged_into[partner[lower]] = lower
        survivors = active & (merged_into == positions)
        pool = membership(merged_into)[np.flatnonzero(survivors)]
        sums = pool @ sums @ pool.T
        sums = ((sums + sums.T) / 2).tocsr()  # rounding must not make two nodes disagree
        sizes = pool @ sizes
        nodes = nodes[survivors]
    return _Merges(*(np.concatenate(column) for column in zip(*rounds, strict=True)))


def _best_partners(sums: Sparse, sizes: Array) -> tuple[Array, Array]:
    """For each node, the other with the highest mean score (the first of equals), and that score."""
    rows = np.repeat(np.arange(len(sizes)), np.diff(sums.indptr))
    columns = sums.indices
    means = np.where(rows == columns, -np.inf, sums.data / (sizes[rows] * sizes[columns]))
    height = np.full(len(sizes), -np.inf)
    np.maximum.at(height, rows, means)
    is_best = means == height[rows]
    partner = np.full(len(sizes), len(sizes) - 1)
    np.minimum.at(partner, rows[is_best], columns[is_best])
    return partner, height
