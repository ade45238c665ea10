"""The HTML report and the listing in the terminal."""

from lxml import html

from shluk import Bookmark, sort_bookmarks, write_report
from shluk.paths import DEMO_BOOKMARKS
from tests.samples import FAST, page


def test_the_report_shows_dead_links_and_every_kind_of_duplicate(server):
    urls = [
        server.serve("/a", page("Bread")),
        server.url("/a/?utm_source=x"),
        server.serve("/b", status=301, location="/a"),
        server.serve("/c", page("Bread")),
        server.url("/gone"),
    ]
    result = sort_bookmarks(
        [Bookmark(url, "<img src=x>") for url in urls],
        method="ngrams",
        allow_private=True,
        fetch=FAST,
    )
    assert [(same.kind, same.links) for same in result.duplicates] == [
        ("address", (0, 1)),
        ("redirect", (0, 1, 2)),
        ("content", (0, 2, 3)),
    ]
    assert len(result.tree.bookmarks) == 5
    write_report(result, "report.html")
    report = html.parse("report.html")
    assert f"https://web.archive.org/web/{urls[-1]}" in report.xpath("//@href")
    assert report.xpath("//svg[@class='treemap']//rect")
    assert not report.xpath("//img")


def test_the_thesis_listing_has_words_with_counts_and_addresses(run):
    said = run(
        "bookmarks", DEMO_BOOKMARKS, "--offline", "--method", "tfidf", "--folders", "1"
    ).stdout
    assert "python 7" in said
    assert "    https://kitchen.example/red-lentil-soup" in said
