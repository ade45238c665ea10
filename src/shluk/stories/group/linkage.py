"""Average linkage on a sparse graph, in which a missing edge scores zero."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shluk.arrays import Array, Sparse, membership


def link(scores: Sparse, sizes: Array, cut: float, at_least: int = 1) -> Array:
    """Labels after joining nodes whose mean score passes `cut`, leaving `at_least` groups.

    `scores` is symmetric, and holds the mean score between the items of two nodes of `sizes`.
    """
    left, right, heights = _merges(scores, sizes.astype(np.float64), cut)
    kept = np.argsort(-heights, kind="stable")[: max(len(sizes) - at_least, 0)]
    forest = sparse.coo_array((np.ones(len(kept)), (left[kept], right[kept])), shape=scores.shape)
    return connected_components(forest, directed=False)[1].astype(np.int64)


def _merges(scores: Sparse, sizes: Array, cut: float) -> tuple[Array, Array, Array]:
    """Join all mutual best pairs at once, round by round: the same tree as one at a time."""
    sums = (sparse.diags_array(sizes) @ scores @ sparse.diags_array(sizes)).tocsr()
    nodes = np.arange(len(sizes))
    merges = [(nodes[:0], nodes[:0], sizes[:0])]
    while sums.nnz:
        best, height = _best_partners(sums, sizes)
        own = np.arange(len(nodes))
        # A mean never exceeds its parts, so a node below the cut now will stay below it.
        alive = height > cut
        (lower,) = np.nonzero(alive & (best[best] == own) & (own < best))
        if not len(lower):
            break
        merges.append((nodes[lower], nodes[best[lower]], height[lower]))
        target = own.copy()
        target[best[lower]] = lower
        survivors = alive & (target == own)
        pool = membership(target)[np.flatnonzero(survivors)]
        sums = pool @ sums @ pool.T
        sums = ((sums + sums.T) / 2).tocsr()  # rounding must not make two nodes disagree
        sizes, nodes = pool @ sizes, nodes[survivors]
    left, right, heights = (np.concatenate(column) for column in zip(*merges, strict=True))
    return left, right, heights


def _best_partners(sums: Sparse, sizes: Array) -> tuple[Array, Array]:
    rows = np.repeat(np.arange(len(sizes)), np.diff(sums.indptr))
    means = np.where(rows == sums.indices, -np.inf, sums.data / (sizes[rows] * sizes[sums.indices]))
    height = np.full(len(sizes), -np.inf)
    np.maximum.at(height, rows, means)
    top = means == height[rows]
    best = np.full(len(sizes), len(sizes) - 1)
    np.minimum.at(best, rows[top], sums.indices[top])
    return best, height
