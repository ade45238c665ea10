"""Spelling that compares across languages and scripts: folding, and character n-grams."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from scipy import sparse

from shluk.arrays import Sparse

NGRAM_BITS = 18
# Knuth's multiplicative hash: a prime near 2**32 divided by the golden ratio.
_HASH_MULTIPLIER = np.uint32(2654435761)


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        letters = anyascii(character).lower() if character.isalnum() else " "
        if letters != " ":
            letters = "".join(filter(str.isalnum, letters))
        self[code] = letters
        return letters


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Lower-case ASCII letters and digits, with single spaces between words."""
    return " ".join(text.translate(_FOLDING).split())


def ngram_counts(texts: Sequence[str]) -> Sparse:
    """Hashed counts of the folded texts' character 4-grams that lie within a word."""
    padded = [f" {fold(text)} \n" for text in texts]
    letters = np.frombuffer(("".join(padded) + "\n\n\n").encode(), dtype=np.uint8)
    size = len(letters) - 3
    # Overlapping 32-bit views of the bytes: one number for the 4-gram at each position.
    grams = np.ndarray(size, dtype="<u4", buffer=letters, strides=(1,))
    is_letter = letters > ord(" ")
    in_text = letters != ord("\n")
    # A 4-gram may have a space at either end, but not inside.
    in_word = in_text[:size] & is_letter[1 : size + 1] & is_letter[2 : size + 2] & in_text[3:]
    starts = np.flatnonzero(in_word)
    buckets = (grams[starts] * _HASH_MULTIPLIER) >> (32 - NGRAM_BITS)
    row_ends = np.searchsorted(starts, np.cumsum([0, *map(len, padded)]))
    parts = (np.ones(len(starts), np.float32), buckets.astype(np.int32), row_ends.astype(np.int32))
    counts = sparse.csr_array(parts, shape=(len(texts), 1 << NGRAM_BITS))
    counts.sum_duplicates()
    return counts
