"""Vectors from spelling alone, so that a library works where no model can be had."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from shluk.arrays import Array, unit_rows
from shluk.text.spelling import ngram_counts

WIDTH = 512


class SpellingEncoder:
    fingerprint = "ngrams"

    def encode(self, texts: Sequence[str]) -> Array:
        counts = ngram_counts(texts).tocoo()
        # Random signs make the n-grams that share a column cancel out on average.
        signs = 1 - 2 * (counts.col // WIDTH % 2)
        folded = sparse.coo_array(
            (signs, (counts.row, counts.col % WIDTH)), shape=(len(texts), WIDTH)
        )
        return unit_rows(folded.toarray().astype(np.float32))
