"""Array operations within groups of rows."""

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from shluk.arrays import Array, Sparse, membership


def averaging(labels: Array, dtype: DTypeLike = np.float32) -> Sparse:
    """A groups-by-items matrix: multiplying by it averages rows within each group."""
    return (sparse.diags_array(1 / np.bincount(labels), dtype=dtype) @ membership(labels)).tocsr()


def first_members(labels: Array) -> Array:
    """The position at which each label first occurs."""
    return np.unique(labels, return_index=True)[1]


def ranks_within(sorted_labels: Array) -> Array:
    """For each item, how many of its group come before it."""
    return np.arange(len(sorted_labels)) - np.searchsorted(sorted_labels, sorted_labels)
