"""The languages of a source's texts, judged together: a few words fit many, but a source writes in few."""

from collections.abc import Sequence

import numpy as np

from shluk.arrays import Array, codes, membership
from shluk.text.identifier import identifier
from shluk.text.languages import (
    MIN_LETTERS,
    RARE_ODDS,
    SAMPLE_LENGTH,
    UNKNOWN_LANGUAGE,
    WIDESPREAD,
)

ROUNDS = 4
# What a source declares counts as so many of its texts, and so does the whole input's mix.
DECLARED_TEXTS, INPUT_TEXTS = 1, 2
# A language that nothing else is in still has this share, so that a clear text is recognised.
STRAY_SHARE = 0.03


def source_languages(
    texts: Sequence[str], sources: Sequence[str], hints: Sequence[str]
) -> list[str]:
    """Each text's language. `sources` names its publisher, and `hints` what was declared for it, or ""."""
    langs = [hint or UNKNOWN_LANGUAGE for hint in hints]
    samples = [text[:SAMPLE_LENGTH] for text in texts]
    worded = [n for n, sample in enumerate(samples) if sum(map(str.isalpha, sample)) >= MIN_LETTERS]
    if not worded:
        return langs
    known = sorted(set(identifier().nb_classes))
    chances = np.stack([_chances(samples[n], known) for n in worded])
    declared = np.array([hints[n] for n in worded])[:, None] == np.array(known)
    stray = STRAY_SHARE * np.array(
        [1 if lang in WIDESPREAD else RARE_ODDS for lang in known], np.float32
    )
    source_of = codes(sources[n] for n in worded)
    pool = membership(source_of)
    beliefs = _as_shares(chances * (stray + declared))
    for _ in range(ROUNDS):
        # A text must not vouch for itself.
        of_input = (beliefs.sum(axis=0) - beliefs) / len(worded)
        others = (pool @ beliefs)[source_of] - beliefs
        shares = _as_shares(
            others + INPUT_TEXTS * of_input + np.float32(DECLARED_TEXTS) * declared + 1e-6
        )
        beliefs = _as_shares(chances * (shares + stray))
    for n, column in zip(worded, beliefs.argmax(axis=1).tolist(), strict=True):
        langs[n] = known[column]
    return langs


def _chances(sample: str, known: Sequence[str]) -> Array:
    by_language = dict(identifier().rank(sample))
    return np.array([by_language[lang] for lang in known], np.float32)


def _as_shares(rows: Array) -> Array:
    return rows / rows.sum(axis=1, keepdims=True)
