"""Array types, and the few operations that every numeric module needs."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = Any  # scipy.sparse.csr_array, which ships no types
Matrix: TypeAlias = Any  # an Array or a Sparse

# Pairs a block, so that a block's rows fit the CPU's cache.
_DENSE_BLOCK = 256
_LAID_OUT_CELLS = 2**20


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale each row to length one. A row of zeros stays zero."""
    lengths = np.sqrt(np.asarray((matrix * matrix).sum(axis=1), dtype=np.float32))
    scale = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    if sparse.issparse(matrix):
        scaled = sparse.csr_array(matrix, dtype=np.float32, copy=True)
        scaled.data *= np.repeat(scale, np.diff(scaled.indptr))
        return scaled
    return (matrix * scale[:, None]).astype(np.float32, copy=False)


def dense(matrix: Matrix) -> Array:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def codes(values: Iterable[Hashable]) -> Array:
    """Number the distinct values in order of first appearance."""
    seen: dict[Hashable, int] = {}
    return np.fromiter((seen.setdefault(value, len(seen)) for value in values), dtype=np.int64)


def membership(labels: Array) -> Sparse:
    """A groups-by-items matrix of ones: multiplying by it sums rows within each group."""
    shape = (int(labels.max(initial=-1)) + 1, len(labels))
    ones = np.ones(len(labels), dtype=np.float32)
    return sparse.csr_array((ones, (labels, np.arange(len(labels)))), shape=shape)


def members(labels: Array) -> list[Array]:
    """The positions that hold each label from 0 up."""
    if not len(labels):
        return []
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def columns_of(terms: Iterable[Any]) -> dict[Any, int]:
    return {term: column for column, term in enumerate(terms)}


def count_matrix(
    documents: Iterable[Iterable[Any]], vocabulary: Sequence[Any] | dict[Any, int] | None = None
) -> tuple[Sparse, list[Any]]:
    """Documents-by-terms counts and their terms. Terms outside a given vocabulary are dropped.

    A large vocabulary that is used often is best given as each term's column.
    """
    index = vocabulary if isinstance(vocabulary, dict) else columns_of(vocabulary or ())
    columns: list[int] = []
    ends = [0]
    for terms in documents:
        if vocabulary is None:
            columns.extend([index.setdefault(term, len(index)) for term in terms])
        else:
            columns.extend([index[term] for term in terms if term in index])
        ends.append(len(columns))
    parts = (
        np.ones(len(columns), np.float32),
        np.array(columns, np.int32),
        np.array(ends, np.int32),
    )
    counts = sparse.csr_array(parts, shape=(len(ends) - 1, len(index)))
    counts.sum_duplicates()
    return counts, list(index)


def document_frequency(counts: Sparse) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequency(counts: Sparse) -> Array:
    return (np.log((1 + counts.shape[0]) / (1 + document_frequency(counts))) + 1).astype(np.float32)


def tfidf(counts: Sparse, idf: Array | None = None) -> Sparse:
    """Unit rows of log-damped counts times `idf`, by default that of these documents."""
    weighted = sparse.csr_array(counts, dtype=np.float32, copy=True)
    weights = inverse_frequency(counts) if idf is None else idf
    weighted.data = (1 + np.log(weighted.data)) * weights[weighted.indices].astype(np.float32)
    return unit_rows(weighted)


def pair_dots(matrix: Matrix, left: Array, right: Array) -> Array:
    """For each `i`, the dot product of rows `left[i]` and `right[i]`."""
    if sparse.issparse(matrix):
        return _sparse_pair_dots(sparse.csr_array(matrix), left, right)
    dots = np.empty(len(left), dtype=np.float32)
    for start in range(0, len(left), _DENSE_BLOCK):
        block = slice(start, start + _DENSE_BLOCK)
        dots[block] = np.vecdot(matrix[left[block]], matrix[right[block]])
    return dots


def _sparse_pair_dots(matrix: Sparse, left: Array, right: Array) -> Array:
    """Each pair's longer row is laid out densely, and the shorter one picks its values from there.

    Merging two sorted rows, as an elementwise product does, takes several times as long.
    """
    is_same = left == right
    shared = document_frequency(matrix) > (0 if is_same.any() else 1)
    matrix = matrix[:, np.flatnonzero(shared)]
    lengths, width = np.diff(matrix.indptr), max(matrix.shape[1], 1)
    swapped = lengths[left] < lengths[right]
    longer, shorter = np.where(swapped, right, left), np.where(swapped, left, right)
    order = np.argsort(longer, kind="stable")
    step = min(max(_LAID_OUT_CELLS // width, 1), max(matrix.shape[0], 1))
    starts = np.arange(0, matrix.shape[0] + step, step)
    ends = np.searchsorted(longer[order], starts)
    dots, table = np.zeros(len(left), np.float32), np.zeros(step * width, np.float32)
    for number, start in enumerate(starts[:-1].tolist()):
        pairs, block_lengths = order[ends[number] : ends[number + 1]], lengths[start : start + step]
        span = slice(matrix.indptr[start], matrix.indptr[start + len(block_lengths)])
        cells = matrix.indices[span] + np.repeat(
            np.arange(len(block_lengths)) * width, block_lengths
        )
        table[cells] = matrix.data[span]
        picking = matrix[shorter[pairs]]
        offsets = ((longer[pairs] - start) * width).astype(picking.indices.dtype)
        columns = picking.indices + np.repeat(offsets, lengths[shorter[pairs]])
        shape = (len(pairs), len(table))
        dots[pairs] = sparse.csr_array((picking.data, columns, picking.indptr), shape) @ table
        table[cells] = 0
    return dots


def symmetric_graph(size: int, left: Array, right: Array, scores: Array) -> Sparse:
    """A symmetric matrix from pairs that are each listed once."""
    half = sparse.csr_array((scores, (left, right)), shape=(size, size))
    return (half + half.T).tocsr()


def centroids(rows: Matrix, labels: Array) -> Matrix:
    return unit_rows(membership(labels) @ rows)


def averaging(labels: Array, dtype: DTypeLike = np.float32) -> Sparse:
    """A groups-by-items matrix: multiplying by it averages rows within each group."""
    return (sparse.diags_array(1 / np.bincount(labels), dtype=dtype) @ membership(labels)).tocsr()


def first_members(labels: Array) -> Array:
    """The position at which each label first occurs."""
    return np.unique(labels, return_index=True)[1]


def ranks_within(sorted_labels: Array) -> Array:
    """For each item, how many of its group come before it."""
    return np.arange(len(sorted_labels)) - np.searchsorted(sorted_labels, sorted_labels)


def cross_dots(one: Sparse, other: Sparse, left: Array, right: Array) -> tuple[Array, Array]:
    """For each pair, its left row of `one` times its right row of `other`, and the other way round."""
    size = one.shape[0]
    both = sparse.vstack([one, other], format="csr")
    forth, back = np.split(pair_dots(both, np.r_[left, right], np.r_[right, left] + size), 2)
    return forth, back
