"""Reading the HTML that browsers export."""

import json
from datetime import UTC, datetime

import pytest

from shluk import sort_bookmarks
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.write import netscape as tree
from shluk.errors import InputError
from tests.samples import folder, link, netscape, write


def read(body):
    return read_bookmarks(write("in.html", netscape(body))).bookmarks


def test_every_saved_export_gives_its_counts_and_survives_writing(data):
    for name, expected in json.loads(
        (data / "bookmarks/exports/expected.json").read_text()
    ).items():
        collection = read_bookmarks(data / "bookmarks/exports" / name)
        web = [b.url for b in collection.bookmarks if b.url.startswith(("http://", "https://"))]
        assert [len(collection.bookmarks), len(web), len(set(web))] == [
            expected[key] for key in ("links", "http_links", "unique_http_links")
        ], name
        again = read_bookmarks(write("again.html", "".join(tree.netscape(collection))))
        facts = [
            sorted(
                (b.url, b.title.strip(), b.folder, b.root, b.tags, b.note.strip())
                for b in c.bookmarks
            )
            for c in (collection, again)
        ]
        assert facts[0] == facts[1], name


def test_1_dates_are_told_apart_by_size():
    dates = ["1700000000", "1700000000000", "1700000000000000", "", "junk", "99999999999"]
    found = read(
        "".join(link("https://example.org/", attributes=f'ADD_DATE="{date}"') for date in dates)
    )
    assert [b.added for b in found] == [datetime.fromtimestamp(1700000000, UTC)] * 3 + [None] * 3


def test_2_addresses_stay_as_written():
    found = read(
        link("https://example.org/?a=1&copy=2&center=3") + link("https://example.org/?a=1&amp;b=2")
    )
    assert [b.url for b in found] == [
        "https://example.org/?a=1&copy=2&center=3",
        "https://example.org/?a=1&b=2",
    ]


@pytest.mark.parametrize("stray", ["<script>", "<b>", "<!--", '<a href="'])
def test_3_a_stray_tag_swallows_nothing(stray):
    found = read(
        "".join(
            link(f"https://example.org/{n}", f"On {stray} tags" if n == 1 else "T")
            + f"<DD>a {stray} note\n"
            for n in range(5)
        )
    )
    assert len(found) == 5
    assert (found[1].title, found[1].note) == (f"On {stray} tags", f"a {stray} note")


def test_5_7_9_folders_notes_and_empty_names():
    first = link("https://example.org/a", "A") + "<DD>my note<HR>" + link("https://example.org/b")
    found = read(
        folder("TCP/IP", folder("Soups, stews", first)) + folder("", link("https://example.org/c"))
    )
    assert [(b.folder, b.note) for b in found] == [
        (("TCP/IP", "Soups, stews"), "my note"),
        (("TCP/IP", "Soups, stews"), ""),
        (("",), ""),
    ]
    assert (
        sort_bookmarks(found, method="ngrams", offline=True).links[2].title
        == "https://example.org/c"
    )


@pytest.mark.slow
def test_6_a_huge_export_is_read_whole():
    icon = "data:image/png;base64," + "A" * 1550
    found = read(
        "".join(link(f"https://example.org/{n}", "T", f'ICON="{icon}"') for n in range(50_000))
    )
    assert len(found) == 50_000 and found[-1].icon == icon


def test_10_a_list_of_links_is_read_and_a_page_without_any_is_an_error():
    listing = '<html><h1>Unread</h1><ul><li><a href="https://example.org/a" tags="x,y">A</a></li></ul></html>'
    (found,) = read_bookmarks(write("pocket.html", listing)).bookmarks
    assert (found.title, found.tags, found.to_read) == ("A", ("x", "y"), True)
    with pytest.raises(InputError, match="no links"):
        read("")


def test_nesting_has_a_limit():
    def nested(depth):
        return "<DT><H3>F</H3><DL>" * depth + link("https://example.org/")

    assert len(read(nested(200))[0].folder) == 200
    with pytest.raises(InputError, match="limit of 200"):
        read(nested(201))
