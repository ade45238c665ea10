"""The documented keys of every output. They are spelled out, so that a change to one fails here."""

import csv
import json
from pathlib import Path

import pytest

from tests.contract.keys import (
    AFFAIR,
    ARTICLE,
    ARTICLE_ROW,
    COVERAGE,
    LINK,
    LINK_ROW,
    SORTED_BOOKMARKS,
    STORY,
)
from tests.samples import DEMO_BOOKMARKS, SAMPLE_NEWS, read_rows

QUICK = ["--method", "ngrams", "--offline"]


def read_json(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def header(name):
    return next(csv.reader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture(params=["stories", "export"])
def write_stories(request, run):
    """One run and a library write the same formats."""
    if request.param == "stories":
        return lambda out: run("stories", SAMPLE_NEWS, *QUICK, "--out", out)
    run("add", SAMPLE_NEWS, *QUICK)
    return lambda out: run("export", "--out", out)


def test_article_rows_have_the_documented_columns_in_order(write_stories):
    write_stories("out.jsonl")
    write_stories("out.csv")
    assert [list(row) for row in read_rows("out.jsonl")] == [ARTICLE_ROW] * 60
    assert header("out.csv") == ARTICLE_ROW


def test_stories_in_json_have_the_documented_keys(write_stories):
    write_stories("out.json")
    written = read_json("out.json")
    story = written["stories"][0]
    reason = next(article["why"] for article in story["articles"] if article["why"])
    assert set(written) == {
        "method",
        "filters",
        "left_out",
        "feeds",
        "affairs",
        "stories",
        "blind_spots",
    }
    assert set(written["affairs"][0]) == AFFAIR
    assert set(written["feeds"][0]) == {"address", "title", "langs", "groups", "error", "covers"}
    assert set(story) == STORY
    assert set(story["first"]) == {"id", "source", "date"}
    assert set(story["languages"]) == set(story["groups"]) == COVERAGE
    assert set(story["articles"][0]) == ARTICLE
    assert set(reason) == {"nearest", "hours_apart", "shared_names"}


@pytest.mark.parametrize("library", [[], ["--library", "library.db"]])
def test_sorted_bookmarks_have_the_documented_keys(run, library):
    for out in ("out.jsonl", "out.csv", "out.json"):
        run("bookmarks", DEMO_BOOKMARKS, *QUICK, *library, "--out", out)
    written = read_json("out.json")
    assert [list(row) for row in read_rows("out.jsonl")] == [LINK_ROW] * 52
    assert header("out.csv") == LINK_ROW
    assert set(written) == SORTED_BOOKMARKS
    assert set(written["links"][0]) == LINK
    assert set(written["folders"][0]) == {"path", "size", "words"}
    assert set(written["duplicates"][0]) == {"kind", "links"}
    assert written["balance"] == {"in": 52, "written": 51, "merged": 1}


def test_search_and_show_print_the_documented_keys(run):
    run("add", SAMPLE_NEWS, *QUICK)
    found = json.loads(run("search", "Ariane", "--json").stdout)
    hit = found["articles"][0]
    assert set(found) == {"articles", "bookmarks", "total", "same_story", "spellings"}
    assert set(hit) == {
        *("id", "lang", "title", "url", "source", "date", "story", "score"),
        *("matched", "reason", "words"),
    }
    assert set(hit["story"]) == {"id", "title", "lang"}
    assert set(json.loads(run("show", hit["story"]["id"], "--json").stdout)) == STORY


def test_evaluate_prints_the_documented_measures(run):
    assert set(
        json.loads(run("evaluate", SAMPLE_NEWS, "--gold", SAMPLE_NEWS, "--json").stdout)
    ) == {
        *("items", "groups", "gold_groups", "bcubed_precision", "bcubed_recall", "bcubed_f1"),
        *("tp", "fp", "fn", "tn", "pairwise_precision", "pairwise_recall", "pairwise_f1"),
        *("pairwise_fbeta", "cross_language_f1", "purity", "rand", "v_measure", "nmi", "ami"),
    }
