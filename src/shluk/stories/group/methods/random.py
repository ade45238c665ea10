"""`random`: the baseline. Seeded vectors that know nothing of the articles."""

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Method

DIMENSIONS = 16


def vectors(batch: Batch) -> Array:
    random = np.random.default_rng(batch.settings.seed)
    return unit_rows(random.normal(size=(len(batch.articles), DIMENSIONS)))


METHOD = Method(vectors, cut=0.5)
