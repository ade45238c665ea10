"""Terms whose articles are alike, and so name a matter.

Inverse frequency sinks "Valencia" on the day when a hundred articles have it. Cohesion lifts it.
"""

from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, Sparse, unit_rows


@dataclass(frozen=True)
class CohesiveTerms:
    # Articles by terms. A term weighs the mean cosine among its articles, times the logarithm of
    # their number.
    weights: Sparse
    # Terms by dimensions: the direction of each term's articles. Two spellings of one name, or a
    # word and its translation, point the same way.
    directions: Array


def cohesive_terms(bag: Sparse, vectors: Array) -> CohesiveTerms:
    """The terms that several of these articles have. `vectors` are their unit rows."""
    holding = bag.sign().astype(np.float32)
    counts = holding.sum(axis=0)
    holding, counts = holding[:, counts > 1], counts[counts > 1]
    sums = holding.T @ vectors
    mean_cosines = (np.vecdot(sums, sums) - counts) / (counts * (counts - 1))
    weights = (np.maximum(mean_cosines, 0) * np.log(counts)).astype(np.float32)
    return CohesiveTerms((holding * weights).tocsr(), unit_rows(sums))
