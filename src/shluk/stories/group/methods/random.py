"""`random`: the baseline. Seeded vectors that know nothing of the articles."""

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Method


def vectors(batch: Batch) -> Array:
    return unit_rows(
        np.random.default_rng(batch.settings.seed).normal(size=(len(batch.articles), 16))
    )


METHOD = Method(vectors, cut=0.5)
