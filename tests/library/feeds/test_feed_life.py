"""A feed works, fails, is repaired, moves and is removed, and what is said of its language stays true."""

from datetime import UTC, datetime, timedelta

import pytest

from shluk import Settings
from tests.library.helpers import opened
from tests.samples import FAST, item, rss
from tests.web_client import client_of, finished

START = datetime.now(UTC).replace(microsecond=0) - timedelta(days=1)


@pytest.fixture
def set_hour(monkeypatch):
    def set_hour(hour):
        class Clock(datetime):
            @classmethod
            def now(cls, zone):
                return START + timedelta(hours=hour)

        monkeypatch.setattr("shluk.library.library.datetime", Clock)

    return set_hour


def feed(lang, hours_by_title):
    items = (
        item(title, pubDate=(START + timedelta(hours=hour)).isoformat())
        for title, hour in hours_by_title.items()
    )
    return rss(*items, head=f"<title>{lang}</title><language>{lang}</language>")


def test_french_is_silent_only_on_what_its_feed_could_have_shown(server, set_hour):
    english = {}

    def french_on_english_stories(library, hour, title):
        """After a poll at that hour, which brings an English story of three minutes before."""
        english[title] = hour - 0.05
        server.serve("/en", feed("en", english))
        set_hour(hour)
        library.poll()
        return [
            {(("fr",), ()): "silent", ((), ("fr",)): "unknown"}[coverage.silent, coverage.unknown]
            for coverage in (
                next(s.languages for s in library.headlines() if s.title == t) for t in english
            )
        ]

    with opened(allow_private=True) as library:
        set_hour(0)
        working = feed("fr", {"Le prix du pain augmente": -2})
        library.add([server.serve("/en", feed("en", {})), server.serve("/fr", working)])
        assert french_on_english_stories(library, 0.25, "Dam opens") == ["silent"]

        server.serve("/fr", status=500)
        assert french_on_english_stories(library, 2, "Trams return") == ["silent", "unknown"]

        # It shows only its newest item, so what it had while it failed is lost.
        repaired = feed("fr", {"La neige ferme les cols": 3.9})
        server.serve("/fr", repaired)
        assert french_on_english_stories(library, 4, "Bees learn") == [
            "silent",
            "unknown",
            "silent",
        ]

        server.serve("/fr", status=301, location=server.serve("/nouveau", repaired))
        said = french_on_english_stories(library, 4.25, "Zinc is dearer")
        assert said == ["silent", "unknown", "silent", "silent"]
        assert server.url("/nouveau") in [source.feed.address for source in library.feeds()]

        library.remove_feed("fr")
        assert library.languages() == ["en", "fr"]
        assert not any("fr" in story.languages.silent for story in library.headlines())


def test_a_feed_that_waits_is_reported_and_is_tried_when_the_owner_asks(server, run):
    with opened() as library:
        library.add(server.serve("/feed", rss(item("Old"))))
        server.serve("/feed", status=500)
        assert [library.poll().skipped_sources for _ in range(3)] == [0, 0, 1]
    assert "Not asked: 1 feed" in run("watch", "--once", "--library", "library.db").stdout
    client = client_of("library.db", settings=Settings().with_options({"fetch": FAST}))
    assert "next try after" in client.get("/feeds").text
    client.post("/feeds/poll")
    assert "1 source failed" in finished(client)[-1]
    server.serve("/feed", rss(item("New")))
    assert "1 new article" in run("feeds", "--poll", "--library", "library.db").stderr


@pytest.mark.parametrize("end", ["<item><ti", "<item><title>Bees ret", "<item", ""])
def test_an_item_that_is_cut_off_waits_for_the_next_poll(server, run, end):
    first, second = item("Dam opens", guid=1), item("Bees return", guid=2)
    whole = rss(first, second)

    def answer(request):
        return (304, {}, "") if request.headers["If-None-Match"] else (200, {"ETag": "1"}, whole)

    with opened() as library:
        library.add(server.serve("/feed", whole.partition(second)[0] + end, etag="1"))
        assert [story.title for story in library.headlines()] == ["Dam opens"]
        assert "cut off" in run("feeds", "--library", "library.db").stdout
        server.serve("/feed", answer)
        library.poll()
        assert {story.title for story in library.headlines()} == {"Dam opens", "Bees return"}
        assert "ok, last read" in run("feeds", "--library", "library.db").stdout
