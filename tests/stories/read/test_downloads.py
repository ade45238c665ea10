"""Downloading feeds."""

import gzip

import pytest

from tests.samples import FAST, gather, item, rss
from tests.server import Server, endless


@pytest.mark.parametrize(
    ("pause", "limit", "cause"),
    [(0, {"feed_megabytes": 0.1}, "size limit"), (0.05, {"request_seconds": 0.3}, "time limit")],
)
def test_an_endless_feed_is_cut_off(server, pause, limit, cause):
    (harvest,) = gather(server.serve("/radio", endless(pause)), fetch=FAST | limit)
    assert cause in harvest.feed.error


def test_what_is_not_a_feed_is_reported_and_the_rest_go_on(server):
    bodies = ["<html><body>Hello</body></html>", "", rss(), gzip.compress(rss(item("A")).encode())]
    page, empty, quiet, good = gather(
        *(server.serve(f"/{n}", body) for n, body in enumerate(bodies))
    )
    assert "not a feed" in page.feed.error
    assert "not a feed" in empty.feed.error
    assert quiet.feed.error == ""
    assert quiet.articles == []
    assert len(good.articles) == 1


def test_a_typed_address_may_not_redirect_to_a_private_one(server):
    (harvest,) = gather(server.serve("/typed", status=302, location="/inner"))
    assert "private" in harvest.feed.error
    assert server.paths == ["/typed"]


def test_a_page_cannot_send_shluk_to_another_private_server(server):
    with Server() as other:
        head = f'<link rel="alternate" type="application/rss+xml" href="{other.url("/feed")}">'
        (harvest,) = gather(server.serve("/", f"<html><head>{head}</head></html>"))
        assert "private" in harvest.feed.error
        assert other.asked == []


@pytest.mark.parametrize("start", ["feed://", "feed:http://", "FEED://", ""])
def test_other_spellings_of_an_address_are_read(site, start):
    assert len(gather(site.url("/feed.xml").replace("http://", start))[0].articles) == 2
