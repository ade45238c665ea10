"""The web app's guards and JSON API, without a browser."""

import io

import pytest

from tests.samples import item, news, rss
from tests.web_client import client_of, finished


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


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Form-Token": "wrong"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "evil.example"},
    ],
)
def test_no_change_comes_from_another_site(headers):
    client = client_of("library.db")
    for rule in client.application.url_map.iter_rules():
        if "POST" in rule.methods:
            path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
            assert client.post(path, headers=headers).status_code == 403, path


def test_the_host_is_checked_and_the_policy_is_strict():
    client = client_of("library.db")
    refused = client.get("/", headers={"Host": "127.0.0.1.evil.example"})
    assert (
        refused.status_code == 403 and client.application.config["FORM_TOKEN"] not in refused.text
    )
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_another_address_needs_a_token(run):
    assert "needs a --token" in run("serve", "--host", "0.0.0.0", status=2).stderr
    client = client_of("library.db", "a long enough secret")
    assert [client.get(path).status_code for path in ("/", "/api/feeds", "/?token=wrong")] == [
        401
    ] * 3
    assert (
        client.get(
            "/api/feeds", headers={"Authorization": "Bearer a long enough secret"}
        ).status_code
        == 200
    )
    assert client.get("/feeds?token=a long enough secret").location == "/feeds"
    assert client.get("/feeds").status_code == 200


def test_uploads_have_a_limit_and_an_address_is_never_a_path():
    client = client_of("library.db")
    client.application.config["MAX_CONTENT_LENGTH"] = 1000
    refused = client.post(
        "/api/bookmarks/upload", data={"file": (io.BytesIO(bytes(2000)), "big.html")}
    )
    assert refused.status_code == 413 and "200 MB" in refused.json["error"]
    assert client.post("/api/feeds/add", data={"address": __file__}).status_code == 400


def test_feeds_are_subscribed_imported_and_removed(model, server):
    client, address = client_of("library.db"), server.serve("/feed", rss(item("Dam opens")))
    client.post("/feeds/add", data={"address": address})
    assert "1 new article" in finished(client)[-1]
    listing = client.get("/export/feeds.opml").data
    client.post("/feeds/remove", data={"address": address})
    assert client.get("/api/feeds").json == {"feeds": []}
    client.post("/feeds/upload", data={"file": (io.BytesIO(listing), "feeds.opml")})
    finished(client)
    assert "private" in client.get("/api/feeds").json["feeds"][0]["error"]


def test_a_watch_list_has_an_atom_feed(client):
    client.post("/watch-lists", data={"name": "a/b", "q": "stávka strojvedoucích"})
    assert "Lokführer" in client.get("/watch-lists/feed.atom?name=a/b").text
