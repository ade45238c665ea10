"""The search for nearest neighbours."""

import numpy as np

from shluk import neighbours
from shluk.arrays import unit_rows


def test_the_approximate_index_finds_most_exact_neighbours(monkeypatch):
    draw = np.random.default_rng(0)
    centres = np.repeat(draw.normal(size=(100, 64)), 6, axis=0)
    rows = unit_rows(centres + 0.5 * draw.normal(size=(600, 64)))
    exact = neighbours.nearest(rows, 5)
    monkeypatch.setattr(neighbours, "EXACT_LIMIT", 10)
    approximate = neighbours.nearest(rows, 5)
    assert np.mean(np.sort(approximate) == np.sort(exact)) > 0.95
