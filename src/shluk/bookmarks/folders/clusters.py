"""Topic clusters from a neighbour graph."""

import warnings

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, codes, members, membership, unit_rows
from shluk.neighbours import nearest

NEIGHBOURS = 20
# The clusters are found on at most this many links, and the rest join the nearest.
SAMPLE = 4000
# Above one, modularity favours more and smaller clusters.
RESOLUTION = 1.5
MOST_CLUSTERS = 60
LARGEST_LEAF = 150
SPLIT_LEAF = 90


def topic_labels(rows: Array, count: int | None = None) -> Array:
    """Exactly `count` clusters, or the number that the graph supports best."""
    if len(rows) <= (count or 0):
        return np.arange(len(rows))
    if count == 1 or (count is None and len(rows) < 4):
        return np.zeros(len(rows), dtype=np.int64)
    sample = np.linspace(0, len(rows) - 1, min(len(rows), max(SAMPLE, 2 * (count or 0)))).astype(
        int
    )
    graph = _neighbour_graph(rows[sample])
    most = min(MOST_CLUSTERS, max(2, round(1.3 * len(sample) ** 0.5)), len(sample) // 2)
    values, directions = _spectrum(graph, 2 * (count or most))

    def clusters(number: int, tries: int) -> Array:
        # Twice as many directions as clusters, the weaker ones damped.
        placed = directions[:, : 2 * number] * np.maximum(values[: 2 * number], 0.05) ** 4
        return k_means(unit_rows(placed), number, tries)

    if count is None:
        options = np.unique(np.geomspace(2, most, 14).round().astype(int)).tolist()
        count = max(options, key=lambda number: _modularity(graph, clusters(number, 1)))
    found = clusters(count, 4)
    if len(sample) == len(rows):
        return found
    labels = (rows @ centroids(rows[sample], found).T).argmax(axis=1)
    labels[sample] = found
    return labels


def scannable_leaves(rows: Array, clusters: Array) -> Array:
    """The clusters, with those too large to scan split further."""
    leaves = np.zeros(len(rows), dtype=np.int64)
    parts = (part for positions in members(clusters) for part in _scannable(rows, positions))
    for number, part in enumerate(parts):
        leaves[part] = number
    return leaves


def fit_scores(rows: Array, labels: Array) -> Array:
    """Each link's cosine to the other links of its cluster."""
    return np.vecdot(unit_rows((membership(labels) @ rows)[labels] - rows), rows)


def centroids(rows: Array, labels: Array) -> Array:
    return unit_rows(membership(labels) @ rows)


def k_means(rows: Array, count: int, tries: int = 1, iterations: int = 100, seed: int = 0) -> Array:
    """Exactly `count` clusters, even where rows repeat."""
    from sklearn.cluster import KMeans

    count = min(count, rows.shape[0])
    with warnings.catch_warnings(action="ignore"):
        means = KMeans(count, n_init=tries, max_iter=iterations, random_state=seed)
        labels = codes(means.fit_predict(rows).tolist())
    for missing in range(labels.max() + 1, count):
        labels[np.flatnonzero(labels == np.bincount(labels).argmax())[-1]] = missing
    return labels


def _scannable(rows: Array, positions: Array) -> list[Array]:
    if len(positions) <= LARGEST_LEAF:
        return [positions]
    parts = members(k_means(rows[positions], -(-len(positions) // SPLIT_LEAF), iterations=15))
    if max(map(len, parts)) > 0.95 * len(positions):  # all alike: nothing to split by
        return [positions]
    return [leaf for part in parts for leaf in _scannable(rows, positions[part])]


def _neighbour_graph(rows: Array) -> Sparse:
    found = nearest(rows, int(np.clip(len(rows) ** 0.5 * 0.6, 2, NEIGHBOURS)))
    starts = np.repeat(np.arange(len(rows)), found.shape[1])
    weights = np.ones(found.size, dtype=np.float32)
    graph = sparse.csr_array((weights, (starts, found.ravel())), shape=(len(rows),) * 2)
    return (graph + graph.T) / 2


def _spectrum(graph: Sparse, count: int) -> tuple[Array, Array]:
    from scipy.linalg import eigh
    from scipy.sparse.linalg import eigsh

    size, scale = graph.shape[0], sparse.diags_array(graph.sum(axis=1) ** -0.5)
    normalised = scale @ graph @ scale
    if size < 1500 or count > size // 8:
        values, directions = eigh(
            normalised.toarray(), subset_by_index=(max(size - count, 0), size - 1)
        )
    else:
        start = np.random.default_rng(0).random(size)
        values, directions = eigsh(normalised.astype(float), count, which="LA", v0=start, tol=1e-4)
    return values[::-1], directions[:, ::-1]


def _modularity(graph: Sparse, labels: Array) -> float:
    pool = membership(labels)
    between = (pool @ graph @ pool.T).toarray() / graph.sum()
    return float(np.trace(between) - RESOLUTION * (between.sum(axis=1) ** 2).sum())
