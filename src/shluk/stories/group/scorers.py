"""The scorer for a choice of methods: the linker, or a weighted sum of the others."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, Sparse, dense, membership, pair_dots, symmetric_graph
from shluk.neighbours import nearest, unique_pairs
from shluk.stories.group.batch import Batch, Scorer
from shluk.stories.group.evidence import Evidence
from shluk.stories.group.linker.scorer import Linker
from shluk.stories.group.linker.traits import traits_of
from shluk.stories.group.methods.table import LINKER, METHODS

# Up to this many groups every pair is scored, as in the thesis; past it, only neighbours.
ALL_PAIRS_LIMIT = 2500
NEIGHBOURS = 50
_CUT_FACTORS = {"fine": 1.25, "normal": 1.0, "broad": 0.75}


def scorer_for(batch: Batch, weights: Mapping[str, float]) -> Scorer:
    if LINKER not in weights:
        return Combination(batch, weights)
    fitted = batch.models[LINKER].arrays
    return Linker(
        traits_of(batch.articles, batch.vectors, fitted), fitted, batch.settings.granularity
    )


def method_vectors(batch: Batch, name: str) -> Matrix:
    key = (name, id(batch.models.get(name)), batch.settings.seed, batch.settings.text)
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


class Combination:
    def __init__(self, batch: Batch, weights: Mapping[str, float]) -> None:
        self.batch = batch
        self.parts = [(method_vectors(batch, name), weight) for name, weight in weights.items()]
        usual = sum(METHODS[name].cut * weight for name, weight in weights.items())
        self.cuts: tuple[float, ...] = (usual * _CUT_FACTORS[batch.settings.granularity],)

    def between(self, groups: Array, round_number: int) -> Sparse:
        sizes = np.bincount(groups)
        average = (sparse.diags_array(1 / sizes, dtype=np.float32) @ membership(groups)).tocsr()
        if len(groups) <= ALL_PAIRS_LIMIT:
            similarities = sum(weight * self._all_pairs(rows) for rows, weight in self.parts)
            left, right = np.triu_indices(len(sizes), 1)
            scores = (average @ (average @ similarities).T)[left, right]
        else:
            means = [(average @ rows, weight) for rows, weight in self.parts]
            left, right = unique_pairs(np.hstack([nearest(rows, NEIGHBOURS) for rows, _ in means]))
            scores = sum(weight * pair_dots(rows, left, right) for rows, weight in means)
        return symmetric_graph(len(sizes), left, right, scores)

    def confidence(self, evidence: Evidence) -> Array:
        """A plain similarity. Only the linker's confidence is calibrated."""
        known = evidence.features
        unrivalled, inside = 1 - known["outside.best"], known["inside.mean_of_scored"]
        return np.clip(np.where(known["alone"], unrivalled, inside), 0, 1)

    def _all_pairs(self, rows: Matrix) -> Array:
        key = ("similarities", id(rows))
        if key not in self.batch.memo:
            self.batch.memo[key] = dense(rows @ rows.T)
        return self.batch.memo[key]
