"""Links in ZIP archives."""

import json

import pytest

from shluk.errors import InputError
from tests.bookmarks.exports import PLAIN, SECONDS, TITLE, URL
from tests.samples import link, links, netscape, zipped


def test_of_an_archive_only_the_bookmarks_are_read(caplog):
    archive = zipped(
        Safari__Zalozky_html=netscape(link(URL, TITLE)),
        Safari__Hesla_csv="Title,URL,Username,Password,Notes\nBank,https://bank.example,me,hush,pin",
        Safari__History_json=json.dumps({"history": [{"url": f"{URL}/seen", "time_usec": 1}]}),
        index_html='<html><a href="https://example.org/help">Help</a></html>',
        part_000000_csv=f"title,url,time_added,tags,status\nStew,{URL}/stew,{SECONDS},a|b,unread",
        annotations__part_json=json.dumps([{**PLAIN, "highlights": [{"quote": "Boil."}]}]),
    )
    assert [bookmark.url for bookmark in links(archive)] == [URL, f"{URL}/stew"]
    (notice,) = caplog.messages
    assert all(name in notice for name in ("Hesla.csv", "History.json", "index.html", "part.json"))
    assert [bookmark.url for bookmark in links(zipped(links_txt=URL))] == [URL]


def test_an_archive_keeps_to_the_size_limit(monkeypatch):
    monkeypatch.setattr("shluk.formats.read.files.MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        links(zipped(a_txt="a" * 2**21))


def test_stray_records_in_an_archive_are_no_bookmarks():
    archive = zipped(
        Bookmarks_html=netscape(link(URL)),
        photo_json=json.dumps({"title": "a.jpg", "url": f"{URL}/photo"}),
        watched_json=json.dumps([{"title": "Watched", "subtitles": [{"url": f"{URL}/channel"}]}]),
    )
    assert [bookmark.url for bookmark in links(archive)] == [URL]
