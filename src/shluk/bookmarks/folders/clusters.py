"""Topic clusters from a neighbour graph."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, centroids, codes, members, membership, unit_rows
from shluk.neighbours import nearest

# A link's neighbours in the graph: this times the square root of the number of links, within bounds.
NEIGHBOURS_PER_ROOT = 0.6
LEAST_NEIGHBOURS = 2
MOST_NEIGHBOURS = 20
# The clusters are found on at most this many links, and the rest join the nearest.
SAMPLE = 4000

# So many numbers of clusters are tried, from two up to a limit that grows with the same square root.
COUNTS_TRIED = 14
CLUSTERS_PER_ROOT = 1.3
MOST_CLUSTERS = 60
# Above one, modularity favours more and smaller clusters.
RESOLUTION = 1.5

# k-means sees this many eigenvectors for each cluster, the weaker ones damped by a power of their value.
DIRECTIONS_PER_CLUSTER = 2
DAMPING_POWER = 4
LEAST_EIGENVALUE = 0.05
FINAL_TRIES = 4
# The dense solver takes a graph of fewer nodes, or one with fewer for each eigenvector asked of it.
_DENSE_NODES = 1500
_DENSE_NODES_PER_DIRECTION = 8

# A cluster of more links than the first is split into leaves of about the second.
LARGEST_LEAF = 150
SPLIT_LEAF = 90
SPLIT_ITERATIONS = 15
# If one part of a split keeps more than this share, the links are all alike and stay together.
UNSPLIT_SHARE = 0.95


@dataclass(frozen=True)
class _Spectrum:
    """A graph's leading eigenvalues, largest first, and their eigenvectors as columns."""

    values: Array
    directions: Array

    def clusters(self, count: int, tries: int = 1) -> Array:
        width = DIRECTIONS_PER_CLUSTER * count
        weights = np.maximum(self.values[:width], LEAST_EIGENVALUE) ** DAMPING_POWER
        return k_means(unit_rows(self.directions[:, :width] * weights), count, tries)


def topic_labels(rows: Array, count: int | None = None) -> Array:
    """Each row's cluster: of exactly `count`, or of the number that the graph supports best."""
    if count is not None and len(rows) <= count:
        return np.arange(len(rows))
    if count == 1 or (count is None and len(rows) < 4):  # too few for two clusters of two
        return np.zeros(len(rows), dtype=np.int64)
    sample_size = SAMPLE if count is None else max(SAMPLE, 2 * count)
    sample = np.linspace(0, len(rows) - 1, min(len(rows), sample_size)).astype(int)
    sample_labels = _spectral_clusters(rows[sample], count)
    if len(sample) == len(rows):
        return sample_labels
    labels = (rows @ centroids(rows[sample], sample_labels).T).argmax(axis=1)
    labels[sample] = sample_labels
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


def k_means(rows: Array, count: int, tries: int = 1, iterations: int = 100, seed: int = 0) -> Array:
    """Each row's cluster, of exactly `count` even where rows repeat."""
    from sklearn.cluster import KMeans

    count = min(count, rows.shape[0])
    with warnings.catch_warnings(action="ignore"):
        means = KMeans(count, n_init=tries, max_iter=iterations, random_state=seed)
        labels = codes(means.fit_predict(rows).tolist())
    for missing in range(labels.max() + 1, count):
        largest = np.flatnonzero(labels == np.bincount(labels).argmax())
        labels[largest[-1]] = missing
    return labels


def _spectral_clusters(rows: Array, count: int | None) -> Array:
    graph = _neighbour_graph(rows)
    if count is not None:
        return _spectrum(graph, DIRECTIONS_PER_CLUSTER * count).clusters(count, FINAL_TRIES)
    by_size = max(2, round(CLUSTERS_PER_ROOT * len(rows) ** 0.5))
    most = min(MOST_CLUSTERS, by_size, len(rows) // 2)
    spectrum = _spectrum(graph, DIRECTIONS_PER_CLUSTER * most)
    counts = np.unique(np.geomspace(2, most, COUNTS_TRIED).round().astype(int)).tolist()
    best = max(counts, key=lambda tried: _modularity(graph, spectrum.clusters(tried)))
    return spectrum.clusters(best, FINAL_TRIES)


def _scannable(rows: Array, positions: Array) -> list[Array]:
    """These positions, split until each part is small enough or will not split."""
    if len(positions) <= LARGEST_LEAF:
        return [positions]
    count = math.ceil(len(positions) / SPLIT_LEAF)
    parts = members(k_means(rows[positions], count, iterations=SPLIT_ITERATIONS))
    if max(map(len, parts)) > UNSPLIT_SHARE * len(positions):
        return [positions]
    return [leaf for part in parts for leaf in _scannable(rows, positions[part])]


def _neighbour_graph(rows: Array) -> Sparse:
    """An edge weighs one between mutual neighbours, and a half if only one end chose the other."""
    size = len(rows)
    count = int(np.clip(size**0.5 * NEIGHBOURS_PER_ROOT, LEAST_NEIGHBOURS, MOST_NEIGHBOURS))
    neighbours = nearest(rows, count)
    starts = np.repeat(np.arange(size), neighbours.shape[1])
    weights = np.ones(neighbours.size, dtype=np.float32)
    graph = sparse.csr_array((weights, (starts, neighbours.ravel())), shape=(size, size))
    return (graph + graph.T) / 2


def _spectrum(graph: Sparse, count: int) -> _Spectrum:
    from scipy.linalg import eigh
    from scipy.sparse.linalg import eigsh

    size = graph.shape[0]
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    normalised = scale @ graph @ scale
    if size < _DENSE_NODES or count > size // _DENSE_NODES_PER_DIRECTION:
        leading = (max(size - count, 0), size - 1)
        values, directions = eigh(normalised.toarray(), subset_by_index=leading)
    else:
        start = np.random.default_rng(0).random(size)
        values, directions = eigsh(normalised.astype(float), count, which="LA", v0=start, tol=1e-4)
    return _Spectrum(values[::-1], directions[:, ::-1])


def _modularity(graph: Sparse, labels: Array) -> float:
    pool = membership(labels)
    between = (pool @ graph @ pool.T).toarray() / graph.sum()
    return float(np.trace(between) - RESOLUTION * (between.sum(axis=1) ** 2).sum())
