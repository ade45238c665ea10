"""Feeds across polls."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from shluk import Library
from tests.library.helpers import stored
from tests.samples import FAST, item, rss


@pytest.fixture
def library():
    with Library("library.db", method="ngrams", fetch=FAST) as opened:
        yield opened


def test_undated_and_future_items_keep_the_time_they_were_first_seen(library, server):
    started = datetime.now(UTC)
    future = item("Next year", pubDate=started + timedelta(days=365))
    library.add(server.serve("/feed", rss(item("None"), future)))
    first_seen = stored(library)
    assert len(first_seen) == 2
    for article in first_seen:
        assert started <= article.date <= datetime.now(UTC)
        assert not article.date_exact
    assert library.poll().known == 2
    assert stored(library) == first_seen


def test_flawed_items_are_stable_across_polls(library, server):
    items = (
        item("R&D cuts", link="/world/1", pubDate="Mi, 06 Mär 2024 10:00:00 CET"),
        item("The council voted to close the old bridge"),
    )
    library.add(server.serve("/news/feed.xml", rss(*items, head="<language>de</language>")))
    assert library.poll().known == 2
    cuts, council = stored(library)
    assert cuts.title == "R&D cuts"
    assert cuts.url == server.url("/world/1")
    assert cuts.date.hour == 9
    assert council.lang == "en"


def test_validators_are_sent_updated_and_left_out_of_every_eighth_poll(library, server):
    def stuck(request):
        if request.headers["If-None-Match"]:
            return 304, {"ETag": "b"}, ""
        return 200, {"ETag": "a", "Last-Modified": "then"}, rss(item(f"Item {len(server.asked)}"))

    library.add(server.serve("/feed", stuck))
    assert [library.poll().failed_sources for _ in range(8)] == [0] * 8
    sent = [
        (headers.get("If-None-Match"), headers.get("If-Modified-Since"))
        for _, headers, _ in server.asked
    ]
    assert sent == [(None, None), ("a", "then"), *[("b", "then")] * 6, (None, None)]
    assert len(stored(library)) == 2


def test_a_broken_feed_keeps_its_items_and_backs_off(library, server, run):
    library.add(
        [server.serve("/bad", rss(item("Old"))), server.serve("/good", rss()), server.url("/typo")]
    )
    server.serve("/bad", "<html>Sorry</html>")
    server.serve("/good", rss(item("New")))
    assert [library.poll().failed_sources for _ in range(3)] == [1, 1, 0]
    assert [article.title for article in stored(library)] == ["New", "Old"]
    bad, good = json.loads(run("feeds", "--library", library.path, "--json").stdout)
    assert "not a feed" in bad["error"]
    assert bad["failures"] == 2
    assert good["failures"] == 0


def test_a_removed_feed_leaves_its_items(library, server, run):
    old, new = server.serve("/old", rss(item("Old"))), server.serve("/new", rss(item("New")))
    library.add([old, new])
    listing = run("feeds", "--library", library.path, "--remove", old).stdout
    assert new in listing
    assert old not in listing
    assert [article.title for article in stored(library)] == ["New", "Old"]
