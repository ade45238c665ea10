"""Topic clusters from a neighbour graph."""

import math
import warnings

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, Sparse, codes, members, membership, unit_rows
from shluk.bookmarks.folders.vectors import LinkRows
from shluk.neighbours import top_columns
from shluk.progress import track

# A link's neighbours in the graph: this times the square root of the number of links, within bounds.
NEIGHBOURS_PER_ROOT = 0.9
LEAST_NEIGHBOURS = 3
MOST_NEIGHBOURS = 30
# The clusters are found on at most this many links, and the rest join the nearest.
SAMPLE = 4000
ASSIGNED_AT_ONCE = 2000

# So many numbers of clusters are tried, from two up to a limit that grows with the same square root.
COUNTS_TRIED = 30
CLUSTERS_PER_ROOT = 1.6
# Any more that are asked for come from splitting these.
MOST_CLUSTERS = 100
# Above one, modularity favours more and smaller clusters. People with more links keep finer folders.
RESOLUTION_PER_ROOT = 0.13
LEAST_RESOLUTION = 1.2

# Links are compared by this many eigenvectors for each cluster, damped by a power of their value.
DIRECTIONS_PER_CLUSTER = 2
DAMPING_POWER = 3
LEAST_EIGENVALUE = 0.05
# The dense solver's time is cubic, and the sparse one cannot give nearly all eigenvectors.
MOST_FOR_DENSE_SOLVER = 1200

# A cluster of more links than the first is split into leaves of about the second.
LARGEST_LEAF = 150
SPLIT_LEAF = 90
SPLIT_ITERATIONS = 15
# If one part of a split keeps more than this share, the links are all alike and stay together.
UNSPLIT_SHARE = 0.95


def topic_labels(rows: LinkRows, count: int | None = None) -> Array:
    """Each row's cluster: of exactly `count`, or of the number that the graph supports best."""
    if count is not None and len(rows) <= count:
        return np.arange(len(rows))
    if count == 1 or (count is None and len(rows) < 4):  # too few for two clusters of two
        return np.zeros(len(rows), dtype=np.int64)
    sample = np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE)).astype(int)
    labels = _spectral_clusters(rows[sample], count and min(count, MOST_CLUSTERS))
    if len(sample) < len(rows):
        labels, of_sample = _nearest_cluster(rows, rows[sample].means(labels).unit()), labels
        labels[sample] = of_sample
    return _split_up_to(rows.dense, labels, count) if count and count > MOST_CLUSTERS else labels


def _nearest_cluster(rows: LinkRows, means: LinkRows) -> Array:
    blocks = np.array_split(np.arange(len(rows)), math.ceil(len(rows) / ASSIGNED_AT_ONCE))
    return np.concatenate([rows[block].likeness(means).argmax(axis=1) for block in blocks])


def scannable_labels(rows: Array, labels: Array) -> Array:
    result = np.zeros_like(labels)
    parts = (part for cluster in members(labels) for part in scannable(rows, cluster))
    for number, part in enumerate(parts):
        result[part] = number
    return result


def scannable(rows: Array, positions: Array) -> list[Array]:
    """These positions, split until each part is small enough to scan, or will not split."""
    if len(positions) <= LARGEST_LEAF:
        return [positions]
    parts = split(rows, positions, math.ceil(len(positions) / SPLIT_LEAF))
    if max(map(len, parts)) > UNSPLIT_SHARE * len(positions):
        return [positions]
    return [leaf for part in parts for leaf in scannable(rows, part)]


def split(rows: Array, positions: Array, count: int) -> list[Array]:
    """Exactly `count` parts of these positions."""
    from scipy.cluster.hierarchy import linkage

    if len(positions) > SAMPLE:
        labels = k_means(rows[positions], count, iterations=SPLIT_ITERATIONS)
    else:
        labels = _cut(linkage(rows[positions], "ward"), count) if count > 1 else 0 * positions
    return [positions[part] for part in members(labels)]


def fit_scores(rows: Array, labels: Array) -> Array:
    """Each link's cosine to the other links of its cluster."""
    return np.vecdot(unit_rows((membership(labels) @ rows)[labels] - rows), unit_rows(rows))


def k_means(rows: Matrix, count: int, iterations: int = 100, seed: int = 0) -> Array:
    """Each row's cluster, of exactly `count` even where rows repeat."""
    from sklearn.cluster import KMeans

    count = min(count, rows.shape[0])
    with warnings.catch_warnings(action="ignore"):
        means = KMeans(count, n_init=1, max_iter=iterations, random_state=seed)
        labels = codes(means.fit_predict(rows).tolist())
    for missing in range(labels.max() + 1, count):
        largest = np.flatnonzero(labels == np.bincount(labels).argmax())
        labels[largest[-1]] = missing
    return labels


def _spectral_clusters(rows: LinkRows, count: int | None) -> Array:
    from scipy.cluster.hierarchy import linkage

    graph, root = _neighbour_graph(rows), len(rows) ** 0.5
    most = count or min(MOST_CLUSTERS, max(2, round(CLUSTERS_PER_ROOT * root)), len(rows) // 2)
    directions = _damped_directions(graph, DIRECTIONS_PER_CLUSTER * most)
    distances = (1 - directions @ directions.T)[np.triu_indices(len(rows), 1)]
    merges = linkage(distances.clip(0), "average")
    if count:
        return _cut(merges, count)
    resolution = max(LEAST_RESOLUTION, RESOLUTION_PER_ROOT * root)
    counts = np.unique(np.geomspace(2, most, COUNTS_TRIED).round().astype(int)).tolist()
    tried = (_cut(merges, number) for number in counts)
    return max(tried, key=lambda labels: _modularity(graph, labels, resolution))


def _cut(merges: Array, count: int) -> Array:
    """The clusters before the last merges. SciPy's own cuts give too few where distances tie."""
    size = len(merges) + 1
    made = np.repeat(np.arange(size, 2 * size - count), 2)
    joined = merges[: size - count, :2].astype(np.int64).ravel()
    tree = sparse.csr_array((np.ones(len(made)), (made, joined)), shape=(2 * size, 2 * size))
    return codes(sparse.csgraph.connected_components(tree, directed=False)[1][:size].tolist())


def _split_up_to(rows: Array, clusters: Array, count: int) -> Array:
    """`count` clusters, of which each present one gets its share."""
    sizes = np.bincount(clusters)
    shares = np.ones(len(sizes), dtype=np.int64)
    for _ in range(count - len(sizes)):
        shares[((sizes - shares) / shares).argmax()] += 1
    present = track(enumerate(members(clusters)), "Making folders", len(sizes))
    parts = [
        part
        for number, positions in present
        for part in split(rows, positions, int(shares[number]))
    ]
    labels = np.zeros(len(rows), dtype=np.int64)
    for number, part in enumerate(parts):
        labels[part] = number
    return labels


def _neighbour_graph(rows: LinkRows) -> Sparse:
    """An edge is the stronger, the earlier each end has the other among its neighbours."""
    size = len(rows)
    count = int(np.clip(size**0.5 * NEIGHBOURS_PER_ROOT, LEAST_NEIGHBOURS, MOST_NEIGHBOURS))
    likeness = rows.likeness(rows)
    np.fill_diagonal(likeness, -np.inf)
    neighbours = top_columns(likeness, min(count, size - 1))
    ranks = np.tile(np.arange(1, neighbours.shape[1] + 1, dtype=np.float32), size)
    starts = np.repeat(np.arange(size), neighbours.shape[1])
    graph = sparse.csr_array((ranks**-0.5, (starts, neighbours.ravel())), shape=(size, size))
    return (graph + graph.T) / 2


def _damped_directions(graph: Sparse, count: int) -> Array:
    """A unit row for each node, from the graph's leading eigenvectors."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import eigsh

    size = graph.shape[0]
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    normalised = scale @ graph @ scale
    if size > MOST_FOR_DENSE_SOLVER:
        start = np.random.default_rng(0).random(size)
        values, directions = eigsh(normalised, count, which="LA", v0=start)
    else:
        leading = (max(size - count, 0), size - 1)
        values, directions = eigh(normalised.toarray(), subset_by_index=leading)
    return unit_rows(directions * np.maximum(values, LEAST_EIGENVALUE) ** DAMPING_POWER)


def _modularity(graph: Sparse, labels: Array, resolution: float) -> float:
    pool = membership(labels)
    between = (pool @ graph @ pool.T).toarray() / graph.sum()
    return float(np.trace(between) - resolution * (between.sum(axis=1) ** 2).sum())
