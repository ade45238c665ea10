"""The scorer for a choice of methods: the linker, or a weighted sum of the others."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, Sparse, averaging, dense, pair_dots, symmetric_graph
from shluk.neighbours import nearest, unique_pairs
from shluk.stories.group.batch import Batch, Scorer
from shluk.stories.group.evidence import Evidence
from shluk.stories.group.linker.scorer import Linker
from shluk.stories.group.linker.traits import traits_of
from shluk.stories.group.methods.table import LINKER, METHODS

# Up to this many articles every pair is scored, as in the thesis; past it, only neighbours.
ALL_PAIRS_LIMIT = 2500
NEIGHBOURS = 50
TWIN_SHARE_OF_CUT = 0.6
_CUT_FACTORS = {"fine": 1.25, "normal": 1.0, "broad": 0.75}


def scorer_for(batch: Batch, weights: Mapping[str, float]) -> Scorer:
    if LINKER not in weights:
        return Combination(batch, weights)
    fitted = batch.models[LINKER].arrays
    traits = traits_of(batch.articles, batch.vectors, fitted)
    return Linker(traits, fitted, batch.settings.granularity)


def method_vectors(batch: Batch, name: str) -> Matrix:
    """The articles' vectors by one method, computed once for a batch."""
    settings = batch.settings
    counts = (settings.eurovoc_descriptors, settings.esa_concepts)
    key = (name, id(batch.models.get(name)), settings.seed, settings.text, counts)
    if key not in batch.memo:
        batch.memo[key] = METHODS[name].vectors(batch)
    return batch.memo[key]


def joined_vectors(batch: Batch, weights: Mapping[str, float]) -> Matrix:
    """Rows whose dot product is the weighted sum of the methods' similarities."""
    parts = [
        method_vectors(batch, name) * np.float32(weight**0.5) for name, weight in weights.items()
    ]
    if any(map(sparse.issparse, parts)):
        return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
    return np.hstack(parts)


class _WeightedVectors(NamedTuple):
    rows: Matrix
    weight: float


class Combination:
    """A scorer that sums the weighted similarities of several methods, in a single round."""

    def __init__(self, batch: Batch, weights: Mapping[str, float]) -> None:
        self.batch = batch
        self.parts = [
            _WeightedVectors(method_vectors(batch, name), weight)
            for name, weight in weights.items()
        ]
        normal_cut = sum(METHODS[name].cut * weight for name, weight in weights.items())
        self.cuts: tuple[float, ...] = (normal_cut * _CUT_FACTORS[batch.settings.granularity],)
        self.twin_cut = TWIN_SHARE_OF_CUT * self.cuts[-1]

    def between(self, groups: Array, round_number: int) -> Sparse:
        average = averaging(groups)
        group_count = average.shape[0]
        if len(groups) <= ALL_PAIRS_LIMIT:
            similarities = sum(part.weight * self._all_pairs(part.rows) for part in self.parts)
            left, right = np.triu_indices(group_count, 1)
            scores = (average @ (average @ similarities).T)[left, right]
        else:
            means = [_WeightedVectors(average @ part.rows, part.weight) for part in self.parts]
            neighbours = np.hstack([nearest(part.rows, NEIGHBOURS) for part in means])
            left, right = unique_pairs(neighbours)
            scores = sum(part.weight * pair_dots(part.rows, left, right) for part in means)
        return symmetric_graph(group_count, left, right, scores)

    def confidence(self, evidence: Evidence) -> Array:
        """A plain similarity. Only the linker's confidence is calibrated."""
        features = evidence.features
        if_alone = 1 - features["outside.best"]
        if_grouped = features["inside.mean_of_scored"]
        return np.clip(np.where(features["alone"], if_alone, if_grouped), 0, 1)

    def _all_pairs(self, rows: Matrix) -> Array:
        key = ("similarities", id(rows))
        if key not in self.batch.memo:
            self.batch.memo[key] = dense(rows @ rows.T)
        return self.batch.memo[key]
