"""How often a document's translation is the most similar text of its language."""

from collections.abc import Sequence
from itertools import permutations
from statistics import fmean

import numpy as np

from shluk.arrays import Array, codes


def translation_accuracy(
    similarities: Array, concepts: Sequence[str], langs: Sequence[str]
) -> dict[str, float | None]:
    """The mean over all ordered pairs of languages, and over the pairs with each language."""
    concept, column = codes(concepts), np.array(langs)
    shares = {}
    for source, target in permutations(sorted(set(langs)), 2):
        targets = np.flatnonzero(column == target)
        queries = np.flatnonzero((column == source) & np.isin(concept, concept[targets]))
        if len(queries):
            best = targets[similarities[np.ix_(queries, targets)].argmax(axis=1)]
            shares[source, target] = float(np.mean(concept[best] == concept[queries]))
    by_language = {
        f"with_{lang}": [v for pair, v in shares.items() if lang in pair]
        for lang in sorted(set(langs))
    }
    every = {"right_first": list(shares.values()), **by_language}
    return {name: fmean(values) if values else None for name, values in every.items()}
