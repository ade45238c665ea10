"""Each row's nearest other rows, without ever holding all pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, dense

# Past this many rows an approximate index is faster than exact search.
EXACT_LIMIT = 16_000
# Exact search scores a block of rows at a time, against all rows.
_BLOCK_CELLS = 2_000_000
_MIN_BLOCK_ROWS = 64
# How many candidates the approximate index keeps in view while it adds or searches.
_INDEX_EXPANSION = 48


@dataclass(frozen=True)
class TimePenalty:
    """What it costs two rows' score to lie apart in time."""

    # NaN where a row's time is unknown.
    times: Array
    unit_cost: float
    # Past this gap the cost stays the same.
    longest_gap: float

    def costs(self, rows: Array) -> Array:
        """The cost between each of `rows` and every row."""
        costs = np.subtract.outer(self.times[rows] * self.unit_cost, self.times * self.unit_cost)
        np.fmax(np.abs(costs, out=costs), 0, out=costs)  # fmax turns an unknown gap into none
        return np.minimum(costs, self.unit_cost * self.longest_gap, out=costs)


def nearest(vectors: Matrix, count: int, penalty: TimePenalty | None = None) -> Array:
    """For each row the `count` others with the largest dot product, best first.

    The approximate index cannot apply a penalty, so it holds only up to `EXACT_LIMIT` dense rows.
    """
    size = vectors.shape[0]
    count = min(count, size - 1)
    if count < 1:
        return np.empty((size, 0), dtype=np.int64)
    if size > EXACT_LIMIT and not sparse.issparse(vectors):
        return _approximate(vectors, count)
    neighbours = np.empty((size, count), dtype=np.int64)
    columns = vectors.T.tocsr() if sparse.issparse(vectors) else vectors.T
    block = max(_MIN_BLOCK_ROWS, _BLOCK_CELLS // size)
    for start in range(0, size, block):
        rows = np.arange(start, min(start + block, size))
        scores = dense(vectors[start : start + block] @ columns)
        if penalty:
            scores -= penalty.costs(rows)
        scores[np.arange(len(rows)), rows] = -np.inf
        neighbours[rows] = top_columns(scores, count)
    return neighbours


def nearest_among(queries: Array, others: Array, count: int) -> Array:
    """The positions of all `others` that are among the `count` nearest to some query."""
    count, columns = min(count, len(others)), others.astype(np.float32, copy=False).T
    is_near = np.zeros(len(others), dtype=bool)
    block = max(_MIN_BLOCK_ROWS, _BLOCK_CELLS // len(others))
    for start in range(0, len(queries), block):
        scores = queries[start : start + block].astype(np.float32, copy=False) @ columns
        is_near |= (scores >= np.partition(scores, -count, axis=1)[:, [-count]]).any(axis=0)
    return np.flatnonzero(is_near)


def top_columns(scores: Array, count: int) -> Array:
    """The columns of each row's largest scores, best first."""
    best = np.argpartition(scores, -count, axis=1)[:, -count:]
    order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1, kind="stable")
    return np.take_along_axis(best, order, axis=1)


def _approximate(vectors: Array, count: int) -> Array:
    from usearch.index import Index

    index = Index(
        ndim=vectors.shape[1],
        metric="cos",
        dtype="i8",
        expansion_add=_INDEX_EXPANSION,
        expansion_search=_INDEX_EXPANSION,
    )
    rows = np.arange(len(vectors))
    # One thread, because the index would otherwise differ from run to run.
    index.add(rows, vectors, threads=1)
    matches: Any = index.search(vectors, count + 1)
    neighbours = matches.keys.astype(np.int64)
    # Where the index finds too few, the next row fills the gaps.
    unfilled = np.arange(count + 1) >= matches.counts[:, None]
    neighbours = np.where(unfilled, (rows[:, None] + 1) % len(rows), neighbours)
    self_last = np.argsort(neighbours == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(neighbours, self_last, axis=1)[:, :count]


def unique_pairs(neighbours: Array) -> tuple[Array, Array]:
    """Every pair in which one row is among the other's neighbours, once, the lower row first."""
    size, count = neighbours.shape
    rows = np.repeat(np.arange(size), count)
    columns = neighbours.ravel()
    keys = np.sort(np.minimum(rows, columns) * size + np.maximum(rows, columns))
    keys = keys[np.diff(keys, prepend=-1) > 0]  # np.unique hashes, which is several times slower
    left, right = np.divmod(keys, max(size, 1))
    return left[left != right], right[left != right]


def best_matches(queries: Array, others: Array) -> tuple[Array, Array]:
    """The position of each query's nearest among `others`, and each other's highest dot product."""
    nearest, best = np.zeros(len(queries), np.int64), np.full(len(queries), -np.inf, np.float32)
    highest = np.empty(len(others), np.float32)
    block = max(_MIN_BLOCK_ROWS, _BLOCK_CELLS // len(queries))
    for start in range(0, len(others), block):
        scores = queries @ others[start : start + block].T
        highest[start : start + block] = scores.max(axis=0)
        columns = scores.argmax(axis=1)
        found = scores[np.arange(len(queries)), columns]
        is_better = found > best
        nearest[is_better], best[is_better] = start + columns[is_better], found[is_better]
    return nearest, highest
