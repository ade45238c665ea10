"""Average linkage on a sparse graph."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from shluk.arrays import codes
from shluk.stories.group.linkage import link


@given(st.integers(0, 999), st.integers(2, 30), st.floats(0.05, 0.6))
def test_sparse_linkage_is_average_linkage(seed, size, cut):
    draw = np.random.default_rng(seed)
    dense = draw.random((size, size))
    scores = np.triu(np.where(draw.random((size, size)) < 0.5, dense, 0), 1)
    tree = hierarchy.linkage(1 - squareform(scores + scores.T), "average")
    found = link(sparse.csr_array(scores + scores.T), np.ones(size), cut)
    assert list(codes(found)) == list(codes(hierarchy.fcluster(tree, 1 - cut, "distance")))
