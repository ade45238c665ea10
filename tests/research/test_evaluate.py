"""Scoring a result against gold labels."""

import json

import pytest

import shluk
from shluk import evaluate
from shluk.errors import InputError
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


@pytest.fixture
def gold_folders():
    rows = [{"id": n, "url": f"u{n}", "folder": "TCP/IP"} for n in range(3)]
    return write_rows("gold.jsonl", rows)


def test_folders_are_paired_by_address_and_a_missing_link_stands_alone(gold_folders, caplog):
    result = write_rows("result.jsonl", [{"url": f"u{n}", "folder": ["A", "B"]} for n in range(2)])
    metrics = evaluate(result, gold_folders)
    assert metrics["tp"] == 1
    assert metrics["fn"] == 2
    assert "lacks 1 gold item" in caplog.text


def test_a_result_that_shares_no_item_with_the_gold_is_an_error(gold_folders):
    with pytest.raises(InputError, match="no labelled item"):
        evaluate(write_rows("other.jsonl", [{"id": "z", "story": 1}]), gold_folders)


def test_a_label_is_the_same_however_it_was_typed_or_saved():
    gold = write("gold.csv", "id,story\na,1\nb,1.0\nc,Ferry strike\nd,ferry  strike \n")
    found = write("found.csv", "id,story\na,x\nb,x\nc,y\nd,y\n")
    assert shluk.evaluate(found, gold)["pairwise_f1"] == 1
    assert shluk.evaluate([0, 0, 1, 1], ["1", "1.0", "Ferry", "ferry "])["pairwise_f1"] == 1
