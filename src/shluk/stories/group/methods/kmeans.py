"""`kmeans`: articles projected on the centroids of an aligned corpus's concepts."""

from collections.abc import Sequence

import numpy as np

from shluk.arrays import Array, Sparse, codes, membership, unit_rows
from shluk.progress import track
from shluk.stories.group.methods.base import Concept, Method
from shluk.stories.group.methods.basis import projections, stacked
from shluk.stories.group.methods.term_space import mapped, term_model, term_spaces
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings

MAX_ROUNDS = 10
# Stop once fewer than this share of the concepts change their cluster.
SETTLED = 0.005


def centroids(concepts: Sparse, count: int, seed: int) -> Array:
    """Terms by clusters, from k-means by cosine.

    scikit-learn's k-means++ start alone takes longer on this shape than all the rounds here.
    """
    rows = unit_rows(concepts)
    seeds = np.random.default_rng(seed).permutation(rows.shape[0])[:count]
    basis, labels = rows[seeds].T.toarray(order="C"), np.full(rows.shape[0], -1)
    for _ in track(range(MAX_ROUNDS), "Clustering concepts", MAX_ROUNDS):
        closest = (rows @ basis).argmax(axis=1)
        if np.mean(closest != labels) < SETTLED:
            break
        # Numbered afresh, so that a cluster that lost all its concepts is dropped.
        labels = codes(closest)
        basis = unit_rows(membership(labels) @ rows).T.toarray(order="C")
    return basis


def train(concepts: Sequence[Concept], settings: StorySettings) -> Model:
    spaces = term_spaces(concepts, settings.text)
    basis = centroids(stacked(spaces), settings.train.dimensions, settings.seed)
    return term_model(
        "kmeans", spaces, projections(basis, spaces, settings.train.regularisation), settings
    )


METHOD = Method(mapped("kmeans"), cut=0.38, train=train)
