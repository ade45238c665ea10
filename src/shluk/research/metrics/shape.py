"""The measures that need no gold: how tight and how far apart the groups are."""

import numpy as np

from shluk.arrays import Array, Matrix, averaging, codes, dense

# Distances between all items are taken in blocks, to bound the memory.
_BLOCK_ROWS = 1000
# Up to these, a sum of squares and a distance count as zero, since rounding leaves a little.
_ZERO_SQUARES = 1e-9
_ZERO_DISTANCE = 1e-3


def shape_metrics(vectors: Matrix, predicted: Array) -> dict[str, float | None]:
    """RMSSTD, R², Davies–Bouldin and Dunn, by Euclidean distance. None where one is undefined."""
    labels = codes(predicted)
    sizes = np.bincount(labels)
    items, width = vectors.shape
    averages = averaging(labels, np.float64)
    centres = averages @ vectors
    to_centre = _distances(vectors, centres)[np.arange(items), labels]
    within = float((to_centre**2).sum())
    total = float(_squares(vectors).sum() - items * np.square(vectors.mean(axis=0)).sum())
    degrees_of_freedom = width * (items - len(sizes))
    several = len(sizes) > 1
    return {
        "rmsstd": float(np.sqrt(within / degrees_of_freedom)) if degrees_of_freedom else None,
        "r_squared": 1 - within / total if total > _ZERO_SQUARES else None,
        "davies_bouldin": _davies_bouldin(centres, averages @ to_centre) if several else None,
        "dunn": _dunn(vectors, labels) if several and degrees_of_freedom else None,
    }


def _davies_bouldin(centres: Matrix, spreads: Array) -> float:
    apart = _distances(centres, centres)
    np.fill_diagonal(apart, np.inf)
    ratios = np.divide(spreads[:, None] + spreads, apart, out=np.zeros_like(apart), where=apart > 0)
    return float(ratios.max(axis=1).mean())


def _dunn(vectors: Matrix, labels: Array) -> float | None:
    """The least distance between groups over the greatest within one."""
    closest, widest = np.inf, 0.0
    for start in range(0, len(labels), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        distances = _distances(vectors[block], vectors)
        same_group = labels[block, None] == labels
        closest = min(closest, distances[~same_group].min(initial=np.inf))
        widest = max(widest, distances[same_group].max())
    return float(closest / widest) if widest > _ZERO_DISTANCE else None


def _squares(rows: Matrix) -> Array:
    return np.asarray((rows * rows).sum(axis=1), dtype=np.float64)


def _distances(rows: Matrix, others: Matrix) -> Array:
    squared = _squares(rows)[:, None] + _squares(others) - 2 * dense(rows @ others.T)
    return np.sqrt(np.maximum(squared, 0))
