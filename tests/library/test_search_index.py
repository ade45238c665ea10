"""A library object's search index always gives what a fresh one would."""

import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

from shluk import Library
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
    """A list that grows each time that vectors are loaded."""
    calls, load = [], vectors.load
    monkeypatch.setattr(vectors, "load", lambda file: calls.append(file) or load(file))
    return calls


@pytest.mark.parametrize(
    "change",
    [
        lambda other: other.add(news("rail-strike")),
        lambda other: other.prune("2026-03-01"),
        lambda other: other.add(replace(news("ariane")[0], title="Earthquake shakes Kourou")),
    ],
    ids=["added", "pruned", "corrected"],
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


def test_the_web_app_loads_unchanged_vectors_once(library, loads):
    library.add(news("ariane"))
    client = client_of(library.path)
    for query in QUERIES:
        assert client.get("/api/search", query_string={"q": query}).status_code == 200
    assert len(loads) == 1
