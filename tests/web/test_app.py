"""The web app's views of stories, without a browser."""

import pytest

from shluk import Library
from tests.samples import news
from tests.web_client import client_of


@pytest.fixture
def client(news_library):
    return client_of(news_library.path)


def stories_at(client, path):
    return client.get(path).json["stories"]


def test_the_front_page_lists_stories_in_the_browsers_language(client):
    stories = client.get("/api/stories", headers={"Accept-Language": "cs-CZ"}).json["stories"]
    assert len(stories) == 22
    assert stories[0]["title"].startswith("Krétu")
    assert len(client.get(f"/api/stories/{stories[0]['id']}").json["articles"]) == 6


@pytest.mark.parametrize(
    ("query", "count"),
    [("source=Abendbote", 1), ("lang=it", 11), ("since=6h", 5), ("lang=it&since=6h", 3)],
)
def test_the_address_filters_the_stories(client, query, count):
    assert len(stories_at(client, f"/api/stories?{query}")) == count


def test_a_language_filter_gives_stories_told_in_that_language(client):
    stories = stories_at(client, "/api/stories?lang=it&since=6h")
    assert ["it" in story["headlines"] for story in stories] == [True] * 3


def test_blind_spots_are_the_larger_stories_that_a_language_lacks(client):
    silent = stories_at(client, "/api/blind-spots?absent=fr")
    assert {story["size"] for story in silent} == {5, 3}
    assert not any("fr" in story["headlines"] for story in silent)


def test_the_export_has_a_header_and_every_article(client):
    assert client.get("/export/stories.csv").text.count("\n") == 61


@pytest.mark.parametrize(
    ("path", "status"),
    [("/api/stories/s999", 404), ("/api/stories?since=x", 400), ("/export/stories.exe", 404)],
)
def test_a_wrong_address_gets_its_status(client, path, status):
    assert client.get(path).status_code == status


def test_an_old_id_leads_to_the_survivor(client):
    merged = client.post("/api/stories/s1/merge", data={"other": "http://localhost/stories/s2"})
    assert merged.status_code == 200
    assert client.get("/stories/s2").location == "/stories/s1"


def test_a_watch_list_has_an_atom_feed_of_what_it_finds(client):
    client.post("/watch-lists", data={"name": "a/b", "q": "stávka strojvedoucích"})
    feed = client.get("/watch-lists/feed.atom?name=a/b").text
    assert "Lokführer" in feed
    assert "Ariane" not in feed


def test_every_blind_spot_is_on_some_page(monkeypatch):
    monkeypatch.setattr("shluk.web.stories.BLIND_SPOTS_ON_PAGE", 2)
    with Library("spots.db", method="ngrams", threshold=0.06) as library:
        library.add(news())
        expected = [story.id for story in library.blind_spots()]
    client = client_of("spots.db")
    pages = [client.get(f"/api/blind-spots?since=all&page={n}").json for n in range(1, 9)]
    assert len(expected) > 2
    assert [story["id"] for page in pages for story in page["stories"]] == expected
    assert f"1 to 2 of {len(expected)} blind spots" in client.get("/blind-spots?since=all").text
