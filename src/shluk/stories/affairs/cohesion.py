"""Terms whose articles are alike, and so name a matter.

Inverse frequency sinks "Valencia" on the day when a hundred articles have it. Cohesion lifts it.
"""

from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, Sparse, document_frequency, unit_rows


@dataclass(frozen=True)
class CohesiveTerms:
    # Stories by terms: how many of a story's articles have the term.
    counts: Sparse
    # By term: the mean cosine among its articles, times the logarithm of their number.
    weights: Array
    # For each story, the sum of its articles' terms' directions, weighted. Two spellings of one name,
    # or a word and its translation, point the same way.
    context: Array


def cohesive_terms(bag: Sparse, vectors: Array, stories: Sparse) -> CohesiveTerms:
    """The terms that several articles have. `vectors` are their unit rows, and `stories` sums them."""
    bag = bag[:, np.flatnonzero(document_frequency(bag) > 1)]
    holding = bag.sign()
    uses, sums = holding.sum(axis=0), holding.T @ vectors
    mean_cosines = (np.vecdot(sums, sums) - uses) / (uses * (uses - 1))
    weights = (np.maximum(mean_cosines, 0) * np.log(uses)).astype(np.float32)
    counts = (stories @ bag).tocsr()
    return CohesiveTerms(counts, weights, counts @ (unit_rows(sums) * weights[:, None]))
