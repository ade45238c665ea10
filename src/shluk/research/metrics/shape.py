"""The measures that need no gold: how tight and how far apart the groups are."""

import numpy as np

from shluk.arrays import Array, Matrix, codes, dense, membership

_BLOCK = 1000


def shape_metrics(vectors: Matrix, found: Array) -> dict[str, float | None]:
    """RMSSTD, R², Davies–Bouldin and Dunn, by Euclidean distance. None where one is undefined."""
    labels = codes(found)
    sizes = np.bincount(labels)
    size, width = vectors.shape
    pool = membership(labels) / sizes[:, None]
    centres = pool.tocsr() @ vectors
    to_centre = _distances(vectors, centres)[np.arange(size), labels]
    within = float((to_centre**2).sum())
    total = float(_squares(vectors).sum() - size * np.square(vectors.mean(axis=0)).sum())
    spread = pool @ to_centre
    apart = _distances(centres, centres)
    np.fill_diagonal(apart, np.inf)
    ratios = np.divide(spread[:, None] + spread, apart, out=np.zeros_like(apart), where=apart > 0)
    closest, widest = np.inf, 0.0
    for start in range(0, size, _BLOCK):
        distances = _distances(vectors[start : start + _BLOCK], vectors)
        same = labels[start : start + _BLOCK, None] == labels
        closest = min(closest, distances[~same].min(initial=np.inf))
        widest = max(widest, distances[same].max())
    several, freedom = len(sizes) > 1, width * (size - len(sizes))
    return {
        "rmsstd": float(np.sqrt(within / freedom)) if freedom else None,
        "r_squared": 1 - within / total if total > 1e-9 else None,
        "davies_bouldin": float(ratios.max(axis=1).mean()) if several else None,
        "dunn": float(closest / widest) if several and freedom and widest > 1e-3 else None,
    }


def _squares(rows: Matrix) -> Array:
    return np.asarray((rows * rows).sum(axis=1), dtype=np.float64)


def _distances(rows: Matrix, others: Matrix) -> Array:
    squared = _squares(rows)[:, None] + _squares(others) - 2 * dense(rows @ others.T)
    return np.sqrt(np.maximum(squared, 0))
