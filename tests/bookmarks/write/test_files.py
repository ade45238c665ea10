"""The files that a sort writes."""

import csv
from pathlib import Path

import pytest

from shluk import Bookmark, sort_bookmarks, write_bookmarks
from shluk.bookmarks.read.documents import read_bookmarks
from tests.bookmarks.exports import TITLE, URL
from tests.samples import NO_MODEL_OFFLINE, folder, link, netscape, read_rows, write


def test_a_csv_result_tells_excel_its_encoding():
    write_bookmarks(
        sort_bookmarks(Bookmark(URL, "Čočka"), method="ngrams", offline=True), "out.csv"
    )
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfurl,")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["title"] == "Čočka"


def test_a_tag_with_a_comma_survives_html_and_gets_a_notice(caplog):
    tagged = Bookmark(URL, TITLE, tags=("soups, stews", "food"))
    write_bookmarks(sort_bookmarks(tagged, method="ngrams", offline=True), "out.html")
    assert read_bookmarks("out.html").bookmarks[0].tags == tagged.tags
    assert '"soups, stews"' in caplog.text


def test_an_earlier_original_tree_is_never_overwritten(run):
    for name in ("Old filing", "New filing"):
        export = write("in.html", netscape(folder(name, link("about:blank"))))
        run("bookmarks", export, "--method", "ngrams", "--out", "out.csv")
    assert "Old filing" in Path("out.before.1.html").read_text(encoding="utf-8")
    assert "New filing" in Path("out.before.html").read_text(encoding="utf-8")
    refused = run("bookmarks", "out.before.html", "--out", "out.html", status=2)
    assert "never overwritten" in refused.stderr


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.json"])
def test_rows_read_back_with_their_paths(run, name):
    write(
        "in.html",
        netscape(folder("TCP/IP", folder("Soups, stews", link("https://a.example/", "=A")))),
    )
    run("bookmarks", "in.html", *NO_MODEL_OFFLINE, "--keep", "TCP/IP", "--out", name)
    run("bookmarks", name, "--offline", "--method", "tfidf", "--out", "again.jsonl")
    (row,) = read_rows("again.jsonl")
    assert list(row) == ["url", "title", "folder", "was", "status", "score", "added", "modified"]
    assert row["title"] == "=A"
    assert row["was"] == ["TCP/IP", "Soups, stews"]
