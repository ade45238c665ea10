"""The measures, against figures worked out on paper."""

import numpy as np
import pytest
from sklearn.metrics import davies_bouldin_score

from shluk.research.metrics.gold import gold_metrics
from shluk.research.metrics.shape import shape_metrics

LANGS = ["cs", "cs", "de", "de"]


def test_b_cubed_by_hand():
    metrics = gold_metrics("aaab", "xxyy", LANGS)
    assert metrics["bcubed_precision"] == pytest.approx(3 / 4)
    assert metrics["bcubed_recall"] == pytest.approx(2 / 3)


def test_f_beta_by_hand():
    assert gold_metrics("aaab", "xxyy", LANGS, beta=2)["pairwise_fbeta"] == pytest.approx(5 / 14)


@pytest.mark.parametrize(("found", "f1"), [("xxyy", 0), ("xxxx", 2 / 3)])
def test_cross_language_f1_by_hand(found, f1):
    assert gold_metrics("aaab", found, LANGS)["cross_language_f1"] == pytest.approx(f1)


def test_the_measures_without_gold_by_hand():
    points, labels = np.array([[0.0], [2], [10], [14]]), np.array([0, 0, 1, 1])
    expected = {
        "rmsstd": 5**0.5,
        "r_squared": 121 / 131,
        "dunn": 2,
        "davies_bouldin": davies_bouldin_score(points, labels),
    }
    assert shape_metrics(points, labels) == pytest.approx(expected)
