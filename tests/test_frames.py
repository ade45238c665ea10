"""Frames, dicts and records in, and frames, labels, vectors and views out."""

import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import shluk
from shluk import Article, Bookmark, ShlukError, evaluate, find_stories, sort_bookmarks
from tests.conftest import required_module
from tests.samples import NEWS, SAMPLE_NEWS, partition

pd, pl = required_module("pandas"), required_module("polars")
QUICK = {"method": "ngrams"}
TITLES = ["Flood hits Brno region", "Election in Poland", "Flood hits the Brno region again"]


def with_times(frame):
    return frame.assign(date=pd.to_datetime(frame["date"]))


@pytest.mark.parametrize(
    "make",
    [list, pd.DataFrame, pl.DataFrame, pl.LazyFrame, lambda rows: with_times(pd.DataFrame(rows))],
)
def test_rows_give_the_result_of_a_file(make):
    from_file, result = find_stories(SAMPLE_NEWS, **QUICK), find_stories(make(NEWS), **QUICK)
    assert result.labels == from_file.labels
    assert [story.start for story in result.stories] == [story.start for story in from_file.stories]
    frame = result.to_frame()
    assert isinstance(frame, pl.DataFrame if make in (pl.DataFrame, pl.LazyFrame) else pd.DataFrame)
    assert list(frame["id"]) == [row["id"] for row in NEWS]
    assert list(frame["story"]) == result.labels
    assert list(result.to_frame("stories")["id"]) == [story.id for story in result.stories]
    assert sum(result.to_frame("affairs", backend="polars")["articles"]) == len(NEWS)


@settings(max_examples=8)
@given(st.permutations(range(20)))
def test_labels_follow_the_inputs_order_and_a_frame_keeps_its_index(order):
    frame = pd.DataFrame([*NEWS[:19], NEWS[0]]).drop(columns="id")
    frame["story"] = find_stories(frame, **QUICK).labels
    shuffled = frame.iloc[order]
    assert find_stories(shuffled, **QUICK).to_frame()["story"].equals(shuffled["story"])


def test_rows_that_are_left_out_keep_their_place():
    rows = [{"title": title, "date": f"2024-01-0{n}"} for n, title in enumerate(TITLES, 1)]
    result = find_stories([{"title": "[Removed]"}, *rows], since="2024-01-02", **QUICK)
    assert [label is None for label in result.labels] == [True, True, False, False]
    assert list(result.to_frame(backend="polars")["title"]) == [None, *TITLES]


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA, pd.NaT])
def test_missing_values_are_missing(missing):
    rows = [
        {"id": n, "title": title, "text": missing, "date": missing}
        for n, title in enumerate(TITLES)
    ]
    for inputs in (rows, pd.DataFrame(rows), [Article(**row) for row in rows]):
        result = find_stories(inputs, **QUICK)
        assert partition(result) == {frozenset("02"), frozenset("1")}
        assert {(article.text, article.date) for article in result.given} == {("", None)}


@pytest.mark.parametrize(
    "day", ["2024-03-05", "5 March 2024", date(2024, 3, 5), np.datetime64("2024-03-05", "ns")]
)
def test_a_date_may_be_given_in_any_usual_way(day):
    for row in ({"title": "Flood", "date": day}, Article(title="Flood", date=day)):
        assert find_stories([row], **QUICK).given[0].date == datetime(2024, 3, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ([{"title": "a"}, {"title": "b", "Datum": "soon"}], "row 1, column Datum: 'soon' is not"),
        (pd.DataFrame({"title": ["a", b"b"]}), "frame, row 1, column title: a bytes"),
        ([Article(title="a"), Article(title=["b"])], "row 1, column title: a list"),
        ([Article(title="a", date="soon")], "row 0, column date"),
        ([{"title": "a"}, 5], "row 1 is a int"),
        (pl.DataFrame({"price": [1]}), "no row has a title"),
        (pd.DataFrame([[1, 2]], columns=["title", "title"]), "cannot be read"),
        (TITLES, "StoryClusterer"),
    ],
)
def test_bad_input_is_named(inputs, cause):
    with pytest.raises(ShlukError, match=cause):
        find_stories(inputs, **QUICK)


def test_columns_are_mapped_as_in_files():
    frame = pl.DataFrame({"what": TITLES})
    assert find_stories(frame, columns={"title": "what"}, **QUICK).labels == ["s1", "s2", "s1"]


def test_bookmarks_come_from_rows_and_go_to_a_frame():
    rows = [
        {"url": f"https://example.org/{n}", "title": title} for n, title in enumerate(TITLES * 2)
    ]
    for inputs in (rows, pd.DataFrame(rows), [Bookmark(**row, note=float("nan")) for row in rows]):
        result = sort_bookmarks(inputs, folders=2, offline=True, **QUICK)
        frame = result.to_frame()
        assert list(frame["url"]) == [row["url"] for row in rows]
        assert list(frame["folder"]) == result.labels
        assert result.labels[0] == result.labels[2] != result.labels[1]
    assert repr(result) == "<BookmarkResult: 6 links in 2 folders>"
    assert result.labels[0] in result._repr_html_()
    with pytest.raises(ShlukError, match="row 1, column link: there is no address"):
        sort_bookmarks([{"link": "https://example.org/"}, {"link": None}], offline=True, **QUICK)


def test_vectors_can_be_had_and_given(model):
    result = find_stories(NEWS)
    again = find_stories(NEWS[::-1], vectors=result.vectors[::-1])
    assert (again.method, again.stories) == ("linker", result.stories)
    for width in (8, result.vectors.shape[1]):
        directions = np.random.default_rng(0).normal(size=(2, width))
        foreign = find_stories(
            [{"title": title} for title in "abcd"], vectors=directions[[0, 1, 1, 0]]
        )
        assert "encoder" in foreign.method
        assert foreign.labels[0] == foreign.labels[3] != foreign.labels[1] == foreign.labels[2]
    with pytest.raises(ShlukError, match="a row for each of 60 input rows"):
        find_stories(NEWS, vectors=result.vectors[1:])
    with pytest.raises(ShlukError, match="row 0, column 1"):
        find_stories(NEWS[:1], vectors=[[1, np.nan]])


def test_views_are_short_and_keep_text_as_text():
    hostile = '<script>alert(1)</script> & "Flood"'
    result = find_stories([{"title": hostile, "date": "2024-01-01"}] * 2, **QUICK)
    assert max(len(repr(shown)) for shown in (result, *result.stories, *result.affairs)) < 90
    assert "<script>" not in result._repr_html_()
    result.plot().save("plot.svg")
    chart = etree.fromstring(Path("plot.svg").read_bytes())
    assert hostile in chart.itertext()
    assert len(chart.findall(".//{*}svg/{*}circle")) == 2
    with pytest.raises(ShlukError, match="needs articles with dates"):
        find_stories([{"title": "Flood"}], **QUICK).plot()


def test_evaluate_takes_sequences_frames_and_affairs():
    scores = evaluate(np.array([0, 0, -1, -1, 7]), pd.Series(["a", "a", "b", "b", None]))
    assert [scores[name] for name in ("items", "tp", "fp", "fn")] == [4, 1, 0, 1]
    assert evaluate([1, 1], ["a", "a"], langs=["cs", "en"])["cross_language_f1"] == 1
    with pytest.raises(ShlukError, match="2 labels for 3 gold labels"):
        evaluate([1, 1], [1, 1, 1])
    result = find_stories(NEWS, **QUICK)
    by_file = evaluate(result, SAMPLE_NEWS)
    assert evaluate(result, [row["story"] for row in NEWS]) == by_file
    with_affairs = evaluate(result, pd.DataFrame(NEWS[::-1]).assign(affair="one"))
    assert with_affairs["pairwise_f1"] == by_file["pairwise_f1"]
    assert (with_affairs["affair_gold_groups"], with_affairs["affair_fp"]) == (1, 0)


def test_importing_stays_light_and_typed():
    heavy = "{'numpy', 'narwhals', 'pandas', 'sklearn'}"
    code = f"import shluk, sys; sys.exit(len({heavy} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert (Path(shluk.__file__).parent / "py.typed").exists()
