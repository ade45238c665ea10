"""`kmeans`: articles projected on the centroids of an aligned corpus's concepts."""

from functools import partial

import numpy as np

from shluk.arrays import Array, Sparse, centroids, codes, unit_rows
from shluk.progress import track
from shluk.stories.group.methods.base import Method
from shluk.stories.group.methods.basis import projection_model
from shluk.stories.group.methods.term_space import mapped

MAX_ROUNDS = 10
# Stop once fewer than this share of the concepts change their cluster.
TOLERANCE = 0.005


def concept_centroids(concepts: Sparse, count: int, seed: int) -> Array:
    """Terms by clusters, from k-means by cosine.

    scikit-learn's k-means++ start alone takes longer on this shape than all the rounds here.
    """
    rows = unit_rows(concepts)
    seeds = np.random.default_rng(seed).permutation(rows.shape[0])[:count]
    basis = rows[seeds].T.toarray(order="C")
    labels = np.full(rows.shape[0], -1)
    for _ in track(range(MAX_ROUNDS), "Clustering concepts", MAX_ROUNDS):
        closest = (rows @ basis).argmax(axis=1)
        if np.mean(closest != labels) < TOLERANCE:
            break
        # Numbered afresh, so that a cluster that lost all its concepts is dropped.
        labels = codes(closest)
        basis = centroids(rows, labels).T.toarray(order="C")
    return basis


METHOD = Method(
    mapped("kmeans"), cut=0.38, train=partial(projection_model, "kmeans", concept_centroids)
)
