"""The documented addresses, form fields and keys of the web app."""

import io

import pytest

from shluk import Library, Settings
from tests.contract.keys import (
    AFFAIR,
    BRIEFING,
    BRIEFING_ITEM,
    DOSSIER,
    PROFILE,
    SORTED_BOOKMARKS,
    STORY,
)
from tests.samples import DEMO_BOOKMARKS, SAMPLE_NEWS, item, rss
from tests.web_client import client_of, finished

SETTINGS = Settings(method="ngrams")


@pytest.fixture
def client():
    with Library("library.db", SETTINGS, offline=True) as library:
        library.add(SAMPLE_NEWS)
        library.bookmarks.add(DEMO_BOOKMARKS)
    return client_of("library.db", settings=SETTINGS)


def post(client, path, **fields):
    answer = client.post(path, data=fields)
    assert answer.status_code == 200, answer.text
    assert set(answer.json) == {"message", "location"}
    finished(client)


def test_each_view_answers_with_the_documented_keys(client):
    for path, keys in {
        "/api/stories?page=1&since=all&until=2026-12-31&lang=cs&read=de": {"stories", "more"},
        "/api/stories/s1": STORY,
        "/api/affairs?since=all": {"affairs", "more"},
        "/api/affairs/a1": AFFAIR,
        "/api/blind-spots?absent=fr": {"stories", "total", "more"},
        "/api/search?q=ariane": {
            "articles",
            "bookmarks",
            "total",
            "watch_lists",
            "same_story",
            "spellings",
        },
        "/api/brief": BRIEFING,
        "/api/alerts": {"alerts"},
        "/api/publishers": {"publishers"},
        "/api/publishers?name=Abendbote": PROFILE,
        "/api/publishers?name=Abendbote&other=Porto": {
            "profiles",
            "shared_count",
            "earlier",
            "only_counts",
            "only",
        },
        "/api/dossier?q=a1": DOSSIER,
        "/api/watch-lists": {"watch_lists"},
        "/api/feeds": {"feeds"},
        "/api/corrections": {"corrections"},
        "/api/bookmarks": SORTED_BOOKMARKS,
        "/api/bookmarks/review": {"links", "duplicates"},
        "/api/job": {"running", "step", "done", "total", "notices", "version", "form_token"},
        "/api/stories/s999": {"error"},
    }.items():
        assert set(client.get(path).json) == keys, path
    assert set(client.get("/api/stories").json["stories"][0]) == STORY
    assert set(client.get("/api/brief").json["items"][0]) == BRIEFING_ITEM


def test_corrections_take_the_documented_fields(client):
    first, second, third = (story["id"] for story in client.get("/api/stories").json["stories"][:3])
    articles = [article["id"] for article in client.get(f"/api/stories/{first}").json["articles"]]
    post(client, f"/api/stories/{first}/move", article=articles[:1], to=second)
    post(client, f"/api/stories/{first}/split", article=articles[1:2])
    post(client, f"/api/stories/{second}/merge", other=third)
    post(client, f"/api/stories/{second}/rename", title="Mine")
    post(client, "/api/corrections/4/undo")
    standing = client.get("/api/corrections").json["corrections"]
    assert [correction["number"] for correction in standing] == [3, 2, 1]
    assert set(standing[0]) == {"number", "story", "description", "made", "affair"}


def test_corrections_of_affairs_take_the_documented_fields(client):
    post(client, "/api/affairs/a1/merge", other="a2")
    post(client, "/api/affairs/a3/move", story=["s3", "s4"], to="a1")
    post(client, "/api/affairs/a1/split", story=["s1"])
    post(client, "/api/affairs/a1/rename", title="Mine")
    affair = client.get("/api/affairs/a2").json
    assert (affair["id"], affair["title"]) == ("a1", "Mine")
    assert sorted(affair["stories"]) == ["s2", "s3", "s4"]


def test_watch_lists_take_the_documented_fields(client):
    post(client, "/api/watch-lists", name="rockets", q="ariane", lang="de")
    filters = {"since": "", "until": "", "lang": "de", "source": "", "group": "", "section": ""}
    assert client.get("/api/search").json["watch_lists"] == [
        {"name": "rockets", "query": "ariane", "filters": filters, "words": False}
    ]
    assert "Ariane" in client.get("/watch-lists/feed.atom?name=rockets").text
    post(client, "/api/watch-lists/forget", name="rockets")
    assert client.get("/api/search").json["watch_lists"] == []


def test_feeds_take_the_documented_fields(client, server):
    address = server.serve("/feed", rss(item("Dam opens")))
    post(client, "/api/feeds/add", address=address)
    post(client, "/api/feeds/poll")
    (feed,) = client.get("/api/feeds").json["feeds"]
    assert set(feed) == {
        *("address", "title", "langs", "groups", "error", "covers"),
        *("failures", "gone", "last_success", "not_before"),
    }
    post(client, "/api/feeds/remove", address=address)
    post(client, "/api/feeds/upload", file=(io.BytesIO(b"title\nTrams return"), "news.csv"))
    assert client.get("/api/feeds").json["feeds"] == []
    assert client.get("/api/search?q=trams").json["articles"][0]["title"] == "Trams return"


def test_bookmarks_take_the_documented_fields():
    client = client_of("library.db", settings=Settings(method="ngrams", offline=True))
    table = b"url,title,folder\nhttps://a.example,Soup,Food\nhttps://b.example,Tax,Money"
    post(client, "/api/bookmarks/upload", file=(io.BytesIO(table), "a.csv"), fetch=1, file_new=1)
    post(client, "/api/bookmarks/check")
    post(client, "/api/bookmarks/move", url="https://a.example", to='["Food"]', new="Soups")
    post(client, "/api/bookmarks/rename", folder='["Food"]', name="Home")
    post(client, "/api/bookmarks/nest", folder='["Money"]', to='["Home"]')
    post(client, "/api/bookmarks/merge", folder='["Home", "Soups"]', to='["Home"]')
    folders = [link["folder"] for link in client.get("/api/bookmarks").json["links"]]
    assert folders == [["Home"], ["Home", "Money"]]
    post(client, "/api/demo")
    assert client.get("/api/stories").json["stories"]
    post(client, "/api/demo/remove")


def test_the_documented_downloads_exist(client):
    for name in (
        *(f"stories.{suffix}" for suffix in ("html", "json", "jsonl", "csv", "md", "atom")),
        *(f"sorted.{suffix}" for suffix in ("html", "json", "jsonl", "csv", "md")),
        "sorted.before.html",
        "feeds.opml",
    ):
        assert name in client.get(f"/export/{name}").headers["Content-Disposition"]
