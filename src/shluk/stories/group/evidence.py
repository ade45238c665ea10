"""What the scores say about a finished grouping: support for each article, and near misses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, membership

RELATED_SCORE = 0.08
MOST_RELATED = 3


@dataclass(frozen=True)
class Evidence:
    # By name, a value for each article.
    features: Mapping[str, Array]
    # The best-scoring other article of its group, or -1.
    nearest: Array
    # Pairs of groups that came close but were kept apart, best first.
    related: Array


def weigh(groups: Array, rounds: Sequence[tuple[Array, Sparse]]) -> Evidence:
    """`rounds` holds each round's nodes and their scores. Those of the first are articles."""
    size, sizes = len(groups), np.bincount(groups)
    edges = rounds[0][1].tocoo()
    rows, columns, scores = edges.row, edges.col, edges.data
    inside = groups[rows] == groups[columns]
    best = np.zeros((2, size))
    np.maximum.at(best, (inside.astype(int), rows), scores)
    nearest = np.full(size, -1)
    closest = inside & (scores == best[1, rows])
    np.maximum.at(nearest, rows[closest], columns[closest])
    scored = np.bincount(rows[inside], minlength=size)
    total = np.bincount(rows[inside], scores[inside], size)
    across = _between_groups(groups, *rounds[-1])
    rival = np.zeros(len(sizes))
    np.maximum.at(rival, across.row, across.data)
    features = {
        "alone": sizes[groups] == 1,
        "inside.mean_of_scored": total / np.maximum(scored, 1),
        "inside.best": best[1],
        "outside.best": best[0],
        "inside.mean": total / np.maximum(sizes[groups] - 1, 1),
        "group.size": np.log(sizes[groups]),
        "outside.total": np.log1p(np.bincount(rows[~inside], scores[~inside].clip(0), size)),
        "group.rival": rival[groups],
    }
    order = np.lexsort((across.col, -across.data, across.row))
    rank = np.arange(len(order)) - np.searchsorted(across.row[order], across.row[order])
    close = order[(rank < MOST_RELATED) & (across.data[order] > RELATED_SCORE)]
    related = np.stack([across.row[close], across.col[close]], axis=1)
    features = {name: values.astype(np.float32) for name, values in features.items()}
    return Evidence(features, nearest, related)


def _between_groups(groups: Array, nodes: Array, scores: Sparse) -> Sparse:
    shares = sparse.diags_array(1 / np.bincount(groups)) @ membership(groups) @ membership(nodes).T
    means = (shares @ scores @ shares.T).tocsr()
    return (means - sparse.diags_array(means.diagonal())).tocoo()
