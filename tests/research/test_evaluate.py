import json

import numpy as np
import pytest
from sklearn.metrics import davies_bouldin_score

from shluk import evaluate
from shluk.errors import InputError
from shluk.research.metrics.gold import gold_metrics
from shluk.research.metrics.shape import shape_metrics
from tests.samples import write, write_rows


def test_the_theses_worked_example(run):
    table = [[5, 1, 1], [1, 6, 0], [0, 2, 4]]
    items = [
        (found, gold)
        for found, row in enumerate(table)
        for gold, count in enumerate(row)
        for _ in range(count)
    ]
    write_rows(
        "result.jsonl", [{"id": f"g{n}", "story": found} for n, (found, _) in enumerate(items)]
    )
    write(
        "gold.csv",
        "guid;lang;cluster\n" + "".join(f"g{n};cs;{gold}\n" for n, (_, gold) in enumerate(items)),
    )
    metrics = json.loads(run("evaluate", "result.jsonl", "--gold", "gold.csv", "--json").stdout)
    expected = {
        "purity": 0.75,
        "tp": 32,
        "fp": 25,
        "fn": 29,
        "tn": 104,
        "rand": 0.716,
        "pairwise_f1": 0.542,
    }
    assert {name: metrics[name] for name in expected} == pytest.approx(expected, abs=5e-4)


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


def test_folders_are_paired_by_address_and_a_missing_link_stands_alone(caplog):
    gold = write_rows(
        "gold.jsonl", [{"id": n, "url": f"u{n}", "folder": "TCP/IP"} for n in range(3)]
    )
    metrics = evaluate(
        write_rows("result.jsonl", [{"url": f"u{n}", "folder": ["A", "B"]} for n in range(2)]), gold
    )
    assert (metrics["tp"], metrics["fn"]) == (1, 2)
    assert "lacks 1 gold item" in caplog.text
    with pytest.raises(InputError, match="no labelled item"):
        evaluate(write_rows("other.jsonl", [{"id": "z", "story": 1}]), gold)
