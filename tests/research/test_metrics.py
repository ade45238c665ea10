"""The measures, against figures worked out on paper."""

import numpy as np
import pytest
from sklearn.metrics import davies_bouldin_score

from shluk.research.metrics.gold import gold_metrics
from shluk.research.metrics.shape import shape_metrics


def test_b_cubed_beta_and_cross_language_by_hand():
    metrics = gold_metrics("aaab", "xxyy", ["cs", "cs", "de", "de"], beta=2)
    assert (metrics["bcubed_precision"], metrics["bcubed_recall"]) == pytest.approx((3 / 4, 2 / 3))
    assert metrics["pairwise_fbeta"] == pytest.approx(5 / 14)
    assert metrics["cross_language_f1"] == 0
    assert gold_metrics("aaab", "xxxx", ["cs", "cs", "de", "de"])[
        "cross_language_f1"
    ] == pytest.approx(2 / 3)


def test_the_measures_without_gold_by_hand():
    points, labels = np.array([[0.0], [2], [10], [14]]), np.array([0, 0, 1, 1])
    expected = {
        "rmsstd": 5**0.5,
        "r_squared": 121 / 131,
        "dunn": 2,
        "davies_bouldin": davies_bouldin_score(points, labels),
    }
    assert shape_metrics(points, labels) == pytest.approx(expected)
