"""A library object's search index always gives what a fresh one would."""

import shutil
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from shluk import Library
from shluk.arrays import unit_rows
from shluk.encode.centres import centred
from shluk.library.search.vectors import CentredVectors
from shluk.library.store import vectors
from tests.samples import news
from tests.web_client import client_of

QUERIES = ["raketa", "stávka strojvedoucích", "earthquake"]


def hits(library):
    return [[(hit.article.id, hit.score) for hit in library.search(query)] for query in QUERIES]


def fresh_hits(path):
    with Library(path) as library:
        return hits(library)


@pytest.fixture
def loads(monkeypatch):
    """A list that gets the number of vectors each time that some are loaded."""
    calls, load = [], vectors.load

    def counting(*arguments):
        loaded = load(*arguments)
        calls.append(len(loaded.keys))
        return loaded

    monkeypatch.setattr(vectors, "load", counting)
    return calls


@pytest.mark.parametrize(
    "change",
    [
        lambda other: other.add(news("rail-strike")),
        lambda other: other.prune("2026-03-01"),
        lambda other: other.add(replace(news("ariane")[0], title="Earthquake shakes Kourou")),
        lambda other: other.add(replace(news("ariane")[-1], title="Earthquake shakes Kourou")),
        lambda other: (other.prune("2026-03-01"), other.add(news("rail-strike"))),
    ],
    ids=["added", "pruned", "corrected", "the last one corrected", "pruned and added"],
)
def test_a_search_sees_what_another_writer_has_changed(library, change):
    old = [replace(a, date=a.date - timedelta(days=30)) for a in news("quake-crete")]
    library.add(old + news("ariane", "quake-iceland"))
    before = hits(library)
    with Library(library.path) as other:
        change(other)
    assert hits(library) != before
    assert hits(library) == fresh_hits(library.path)


def test_another_library_at_the_same_path_has_its_own_index(model):
    for name, story in (("one.db", "ariane"), ("other.db", "rail-strike")):
        with Library(name) as library:
            library.add(news(story))
    expected, client = fresh_hits("other.db")[1], client_of("one.db")
    assert client.get("/api/search?q=raketa").json["articles"]
    shutil.copyfile("other.db", "one.db")
    found = client.get("/api/search", query_string={"q": QUERIES[1]}).json["articles"]
    assert len(expected) == 5
    assert [(hit["id"], hit["score"]) for hit in found] == expected


def test_the_web_app_loads_each_vector_once(library, loads):
    client = client_of(library.path)
    for story in ("ariane", "bees"):
        library.add(news(story))
        for query in QUERIES:
            assert client.get("/api/search", query_string={"q": query}).status_code == 200
    assert loads == [5, 1]


def test_the_index_gives_the_cosines_of_centred_rows():
    draw = np.random.default_rng(0)
    rows, langs = unit_rows(draw.normal(1, size=(90, 8))), draw.choice(["cs", "de", "en"], 90)
    query, expected = unit_rows(draw.normal(size=(1, 8)))[0], centred(rows, langs.tolist(), {})
    indexed = CentredVectors(vectors.StoredVectors(np.arange(90), langs, rows), {})
    assert indexed.cosines(query) == pytest.approx(expected @ query, abs=1e-5)
    by_axis = np.stack([indexed.cosines(axis) for axis in np.eye(expected.shape[1])], axis=1)
    assert by_axis[langs == "de"] == pytest.approx(expected[langs == "de"], abs=1e-5)
