"""Removing from each vector what its language alone puts there."""

from collections.abc import Mapping, Sequence

import numpy as np

from shluk.arrays import Array, codes, membership, unit_rows

# The prior counts as this many articles, so that thin or one-sided input keeps its signal.
PRIOR_WEIGHT = 300
# For a language without a centre of its own, the overall one counts this many times less.
UNKNOWN_LANGUAGE_DISCOUNT = 6
# A mean of few vectors is mostly their subject, so it is taken as if this many more were zero.
MEAN_DAMPING = 10
# An encoder's vectors lie in a narrow cone, and those of any other at right angles to it.
LEAST_COSINE_TO_CENTRE = 0.3
# Centres are stored under this prefix and their language. The overall one has no language.
PREFIX = "centre."
# Rows at a time, so that they stay in the CPU's cache.
_BLOCK = 256
# So many rows are enough to tell which encoder made them.
_SAMPLE = 1000


def fit_centres(vectors: Array, langs: Sequence[str]) -> dict[str, Array]:
    """Each language's mean, and the overall mean of those."""
    row_langs = np.array(langs)
    centres = {
        lang: vectors[row_langs == lang].mean(axis=0, dtype=np.float32)
        for lang in sorted(set(langs))
    }
    centres[""] = np.mean(list(centres.values()), axis=0)
    return {PREFIX + lang: centre for lang, centre in centres.items()}


def overall_centre(vectors: Array) -> dict[str, Array]:
    """A prior made of the input itself, for an encoder that has no fitted one."""
    return {PREFIX: vectors.sum(axis=0, dtype=np.float32) / (len(vectors) + MEAN_DAMPING)}


def language_centres(
    vectors: Array, langs: Sequence[str], prior: Mapping[str, Array], weight: float = PRIOR_WEIGHT
) -> dict[str, Array]:
    """Each language's mean of these float32 rows. That of a thin one is shrunk towards the prior."""
    numbers, centres = codes(langs), {}
    totals, counts = membership(numbers) @ vectors, np.bincount(numbers)
    if PREFIX not in prior:
        prior = overall_centre(vectors)
    for lang, total, count in zip(dict.fromkeys(langs), totals, counts, strict=True):
        if PREFIX + lang in prior:
            expected, pull = prior[PREFIX + lang], weight
        else:
            expected, pull = prior[PREFIX], weight / UNKNOWN_LANGUAGE_DISCOUNT
        centres[lang] = (total + pull * expected) / (count + pull)
    return centres


def centred(
    vectors: Array, langs: Sequence[str], prior: Mapping[str, Array], weight: float = PRIOR_WEIGHT
) -> Array:
    """Unit rows without their language's centre."""
    rows = vectors.astype(np.float32)
    return without_centres(rows, langs, language_centres(rows, langs, prior, weight))


def without_centres(rows: Array, langs: Sequence[str], centres: Mapping[str, Array]) -> Array:
    """Turns these float32 rows into unit ones, in place, since a large input has no room for copies."""
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        block -= np.stack([centres[lang] for lang in langs[start : start + _BLOCK]])
        block[:] = unit_rows(block)
    return rows


def lie_near_centre(vectors: Array, prior: Mapping[str, Array]) -> bool:
    """Whether these unit rows are of the encoder that the centres were fitted to."""
    centre = prior.get(PREFIX, np.zeros(0))
    if centre.shape != vectors.shape[1:]:
        return False
    sample = vectors[:: max(len(vectors) // _SAMPLE, 1)]
    return bool(np.median(sample @ unit_rows(centre[None])[0]) > LEAST_COSINE_TO_CENTRE)
