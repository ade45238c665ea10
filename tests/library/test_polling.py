"""Feeds across polls."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from shluk import Library
from shluk.library.schedule import UNCONDITIONAL_EVERY
from tests.library.helpers import stored
from tests.samples import FAST, item, rss


@pytest.fixture
def library():
    with Library("library.db", method="ngrams", fetch=FAST) as opened:
        yield opened


def test_23_undated_and_future_items_keep_the_time_they_were_first_seen(library, server):
    started = datetime.now(UTC)
    library.add(
        server.serve(
            "/feed", rss(item("None"), item("Next year", pubDate=started + timedelta(days=365)))
        )
    )
    first = stored(library)
    library.poll()
    assert stored(library) == first
    assert all(started <= a.date <= datetime.now(UTC) and not a.date_exact for a in first)


def test_24_to_28_flawed_items_are_stable_across_polls(library, server):
    items = (
        item("R&D cuts", link="/world/1", pubDate="Mi, 06 Mär 2024 10:00:00 CET"),
        item("The council voted to close the old bridge"),
    )
    library.add(server.serve("/news/feed.xml", rss(*items, head="<language>de</language>")))
    assert library.poll().known == 2
    cuts, council = stored(library)
    assert (cuts.title, cuts.url, cuts.date.hour, council.lang) == (
        "R&D cuts",
        server.url("/world/1"),
        9,
        "en",
    )


def test_29_validators_are_sent_updated_and_now_and_then_left_out(library, server):
    def stuck(request):
        if request.headers["If-None-Match"]:
            return 304, {"ETag": "b"}, ""
        return 200, {"ETag": "a", "Last-Modified": "then"}, rss(item(f"Item {len(server.asked)}"))

    library.add(server.serve("/feed", stuck))
    results = [library.poll() for _ in range(UNCONDITIONAL_EVERY)]
    sent = [
        (headers.get("If-None-Match"), headers.get("If-Modified-Since"))
        for _, headers, _ in server.asked
    ]
    assert sent[1:3] == [("a", "then"), ("b", "then")] and sent[-1] == (None, None)
    assert len(stored(library)) == 2 and not any(each.failed_sources for each in results)


def test_30_a_broken_feed_keeps_its_items_and_backs_off(library, server, run):
    library.add(
        [server.serve("/bad", rss(item("Old"))), server.serve("/good", rss()), server.url("/typo")]
    )
    server.serve("/bad", "<html>Sorry</html>")
    server.serve("/good", rss(item("New")))
    assert [library.poll().failed_sources for _ in range(3)] == [1, 1, 0]
    assert [a.title for a in stored(library)] == ["New", "Old"]
    bad, good = json.loads(run("feeds", "--library", library.path, "--json").stdout)
    assert "not a feed" in bad["error"] and (bad["failures"], good["failures"]) == (2, 0)
    assert (
        "/bad" not in run("feeds", "--library", library.path, "--remove", server.url("/bad")).stdout
    )
    assert len(stored(library)) == 2
