"""Who obeys robots.txt."""

import re

import pytest

from shluk import Article, find_stories
from tests.fetch.helpers import QUICK, fetched
from tests.samples import page


def test_full_text_obeys_robots_txt_and_bookmarks_need_not(server, caplog):
    server.serve("/robots.txt", "User-agent: shluk\nDisallow: /paid/")
    paid, free = server.serve("/paid/a", page("A")), server.serve("/free", page("B"))
    hop = server.serve("/hop", status=302, location="/paid/a")
    find_stories(
        [Article(title="T", url=url) for url in (paid, free, hop)], full_text=True, **QUICK
    )
    assert sorted(server.paths) == ["/free", "/hop", "/robots.txt"]
    assert "robots.txt forbids it (2)" in caplog.text
    assert re.search(r"shluk/\d+\.\d+", server.asked[0][1]["User-Agent"])
    assert fetched(paid)[0].title == "A"


@pytest.mark.parametrize(("status", "requested"), [(404, True), (503, False)])
def test_a_missing_robots_txt_allows_all_and_a_failing_one_nothing(server, status, requested):
    server.serve("/robots.txt", status=status)
    find_stories(Article(title="T", url=server.serve("/a", page("A"))), full_text=True, **QUICK)
    assert ("/a" in server.paths) == requested
