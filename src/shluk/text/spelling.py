"""Spelling that compares across languages and scripts: folding, and character n-grams."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from scipy import sparse

from shluk.arrays import Sparse

NGRAM_BITS = 18


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letters = anyascii(chr(code)).lower() if chr(code).isalnum() else " "
        self[code] = letters if letters == " " else "".join(filter(str.isalnum, letters))
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Lower-case ASCII letters and digits, with single spaces between words."""
    return " ".join(text.translate(_FOLDING).split())


def ngram_counts(texts: Sequence[str]) -> Sparse:
    """Hashed counts of the folded texts' character 4-grams that lie within a word."""
    padded = [f" {fold(text)} \n" for text in texts]
    letters = np.frombuffer(("".join(padded) + "\n\n\n").encode(), dtype=np.uint8)
    size = len(letters) - 3
    grams = np.ndarray(size, dtype="<u4", buffer=letters, strides=(1,))
    is_letter, in_text = letters > ord(" "), letters != ord("\n")
    whole = in_text[:size] & is_letter[1 : size + 1] & is_letter[2 : size + 2] & in_text[3:]
    places = np.flatnonzero(whole)
    buckets = (grams[places] * np.uint32(2654435761)) >> (32 - NGRAM_BITS)
    ends = np.searchsorted(places, np.cumsum([0, *map(len, padded)]))
    parts = (np.ones(len(places), np.float32), buckets.astype(np.int32), ends.astype(np.int32))
    counts = sparse.csr_array(parts, shape=(len(texts), 1 << NGRAM_BITS))
    counts.sum_duplicates()
    return counts
