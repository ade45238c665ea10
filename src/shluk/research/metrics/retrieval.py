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
    concept_of = codes(concepts)
    lang_of = np.array(langs)
    languages = sorted(set(langs))
    accuracies = {}
    for source, target in permutations(languages, 2):
        targets = np.flatnonzero(lang_of == target)
        has_translation = np.isin(concept_of, concept_of[targets])
        queries = np.flatnonzero((lang_of == source) & has_translation)
        if len(queries):
            best = targets[similarities[np.ix_(queries, targets)].argmax(axis=1)]
            accuracies[source, target] = float(np.mean(concept_of[best] == concept_of[queries]))
    by_metric = {"right_first": list(accuracies.values())}
    for lang in languages:
        by_metric[f"with_{lang}"] = [value for pair, value in accuracies.items() if lang in pair]
    return {name: fmean(values) if values else None for name, values in by_metric.items()}
