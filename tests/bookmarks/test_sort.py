"""Unusual links go through a whole sort."""

import json

import pytest

from shluk import Bookmark, sort_bookmarks, write_bookmarks
from tests.bookmarks.exports import PLAIN, TITLE, URL
from tests.samples import folder, link, netscape, write


@pytest.mark.slow
def test_a_very_long_first_line_and_half_an_emoji_are_sorted(model):
    rows = [{**PLAIN, "note": "word " * 300_000}, {"url": f"{URL}/2", "title": "Stew \ud83d"}]
    given = [
        write("in.jsonl", "\n".join(map(json.dumps, rows))),
        Bookmark(f"{URL}/3", "Tea \ud83d"),
    ]
    result = sort_bookmarks(given, offline=True)
    write_bookmarks(result, "out.html")
    assert [placed.title for placed in result.links[:2]] == [TITLE, "Stew"]


def test_other_schemes_are_kept_and_never_requested():
    urls = ["javascript:void(0)", "place:sort=8", "file:///notes.txt", "about:blank"]
    result = sort_bookmarks(write("in.html", netscape("".join(map(link, urls)))), method="ngrams")
    assert [(placed.bookmark.url, placed.page.status) for placed in result.links] == [
        (url, "not fetched") for url in urls
    ]
    assert len(result.tree.bookmarks) == 4


def test_a_link_without_a_title_is_shown_by_its_address():
    export = write("in.html", netscape(folder("", link("https://example.org/c"))))
    (placed,) = sort_bookmarks(export, method="ngrams", offline=True).links
    assert placed.title == "https://example.org/c"
