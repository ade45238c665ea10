"""Removing from each vector what its language alone puts there."""

from collections.abc import Mapping, Sequence

import numpy as np

from shluk.arrays import Array, unit_rows

# The prior counts as this many articles, so that thin or one-sided input keeps its signal.
PRIOR_WEIGHT = 300
PREFIX = "centre."


def fit_centres(vectors: Array, langs: Sequence[str]) -> dict[str, Array]:
    """Each language's mean, and under the empty name the mean of those."""
    column = np.array(langs)
    centres = {
        lang: vectors[column == lang].mean(axis=0, dtype=np.float32) for lang in sorted(set(langs))
    }
    centres[""] = np.mean(list(centres.values()), axis=0)
    return {PREFIX + lang: centre for lang, centre in centres.items()}


def centred(
    vectors: Array, langs: Sequence[str], prior: Mapping[str, Array], weight: float = PRIOR_WEIGHT
) -> Array:
    """Without a prior for this encoder, a thin language leans on the mean of the whole input."""
    result, column = vectors.astype(np.float32), np.array(langs)
    general = prior.get(PREFIX, result.sum(axis=0) / (len(result) + 10))
    for lang in set(langs):
        rows = column == lang
        known = PREFIX + lang in prior
        pull = weight if known else weight / 6
        expected = prior[PREFIX + lang] if known else general
        result[rows] -= (result[rows].sum(axis=0) + pull * expected) / (rows.sum() + pull)
    return unit_rows(result)
