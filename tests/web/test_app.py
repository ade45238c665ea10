"""The web app's views of stories, without a browser."""

import pytest

from tests.samples import news
from tests.web_client import client_of


@pytest.fixture
def client(library):
    library.add(news())
    return client_of(library.path)


def test_views_answer_in_json_and_filter_by_the_address(client):
    stories = client.get("/api/stories", headers={"Accept-Language": "cs-CZ"}).json["stories"]
    assert len(stories) == 22 and stories[0]["title"].startswith("Krétu")
    assert len(client.get(f"/api/stories/{stories[0]['id']}").json["articles"]) == 6
    assert len(client.get("/api/stories?source=Abendbote").json["stories"]) == 1
    assert all(
        "it" in story["headlines"]
        for story in client.get("/api/stories?lang=it&since=6h").json["stories"]
    )
    silent = client.get("/api/blind-spots?absent=fr").json["stories"]
    assert {story["size"] for story in silent} == {5, 3} and not any(
        "fr" in story["headlines"] for story in silent
    )
    assert client.get("/export/stories.csv").text.count("\n") == 61
    assert [
        client.get(path).status_code
        for path in ("/api/stories/s999", "/api/stories?since=x", "/export/stories.exe")
    ] == [404, 400, 404]


def test_an_old_id_leads_to_the_survivor(client):
    assert (
        client.post(
            "/api/stories/s1/merge", data={"other": "http://localhost/stories/s2"}
        ).status_code
        == 200
    )
    assert client.get("/stories/s2").location == "/stories/s1"


def test_a_watch_list_has_an_atom_feed(client):
    client.post("/watch-lists", data={"name": "a/b", "q": "stávka strojvedoucích"})
    assert "Lokführer" in client.get("/watch-lists/feed.atom?name=a/b").text
