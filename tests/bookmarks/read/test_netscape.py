"""Reading the HTML that browsers export."""

import json
from datetime import UTC, datetime

import pytest

from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.write import netscape as tree
from shluk.errors import InputError
from tests.samples import folder, link, links, netscape, write


def read(body):
    return read_bookmarks(write("in.html", netscape(body))).bookmarks


def kept_fields(collection):
    return sorted(
        (saved.url, saved.title.strip(), saved.folder, saved.root, saved.tags, saved.note.strip())
        for saved in collection.bookmarks
    )


@pytest.mark.slow
def test_every_saved_export_gives_its_counts_and_survives_writing(data):
    exports = json.loads((data / "bookmarks/exports/expected.json").read_text(encoding="utf-8"))
    assert exports
    for name, expected in exports.items():
        collection = read_bookmarks(data / "bookmarks/exports" / name)
        urls = [saved.url for saved in collection.bookmarks]
        web_urls = [url for url in urls if url.startswith(("http://", "https://"))]
        assert len(urls) == expected["links"], name
        assert len(web_urls) == expected["http_links"], name
        assert len(set(web_urls)) == expected["unique_http_links"], name
        again = read_bookmarks(write("again.html", "".join(tree.netscape(collection))))
        assert kept_fields(again) == kept_fields(collection), name


@pytest.mark.parametrize("written", ["1700000000", "1700000000000", "1700000000000000"])
def test_the_unit_of_a_date_is_told_by_its_size(written):
    (found,) = read(link("https://example.org/", attributes=f'ADD_DATE="{written}"'))
    assert found.added == datetime.fromtimestamp(1700000000, UTC)


@pytest.mark.parametrize("written", ["", "junk", "99999999999"])
def test_an_impossible_date_is_unknown(written):
    (found,) = read(link("https://example.org/", attributes=f'ADD_DATE="{written}"'))
    assert found.added is None


def test_addresses_stay_as_written():
    found = read(
        link("https://example.org/?a=1&copy=2&center=3") + link("https://example.org/?a=1&amp;b=2")
    )
    assert [bookmark.url for bookmark in found] == [
        "https://example.org/?a=1&copy=2&center=3",
        "https://example.org/?a=1&b=2",
    ]


@pytest.mark.parametrize("stray", ["<script>", "<b>", "<!--", '<a href="'])
def test_a_stray_tag_swallows_nothing(stray):
    titles = ["T", f"On {stray} tags", "T", "T", "T"]
    note = f"a {stray} note"
    entries = [
        link(f"https://example.org/{n}", title) + f"<DD>{note}\n" for n, title in enumerate(titles)
    ]
    found = read("".join(entries))
    assert [saved.title for saved in found] == titles
    assert [saved.note for saved in found] == [note] * 5


def test_folder_names_may_be_empty_or_hold_slashes_and_commas():
    nested = folder("TCP/IP", folder("Soups, stews", link("https://example.org/a")))
    found = read(nested + folder("", link("https://example.org/b")))
    assert [saved.folder for saved in found] == [("TCP/IP", "Soups, stews"), ("",)]


def test_a_note_ends_at_a_separator():
    found = read(link("https://example.org/a") + "<DD>my note<HR>" + link("https://example.org/b"))
    assert [saved.note for saved in found] == ["my note", ""]


@pytest.mark.slow
def test_a_huge_export_is_read_whole():
    icon = "data:image/png;base64," + "A" * 1550
    found = read(
        "".join(link(f"https://example.org/{n}", "T", f'ICON="{icon}"') for n in range(50_000))
    )
    assert len(found) == 50_000
    assert found[-1].icon == icon


def test_a_page_that_lists_links_is_read():
    listing = '<html><h1>Unread</h1><ul><li><a href="https://example.org/a" tags="x,y">A</a></li></ul></html>'
    (found,) = read_bookmarks(write("pocket.html", listing)).bookmarks
    assert found.title == "A"
    assert found.tags == ("x", "y")
    assert found.to_read is True


def test_an_export_without_links_is_an_error():
    with pytest.raises(InputError, match="no links"):
        read("")


def test_nesting_has_a_limit():
    def nested(depth):
        return "<DT><H3>F</H3><DL>" * depth + link("https://example.org/")

    assert len(read(nested(200))[0].folder) == 200
    with pytest.raises(InputError, match="limit of 200"):
        read(nested(201))


def test_vivaldis_separators_are_no_links():
    entries = link("http://bookmark.placeholder.url/", "---") + link("https://a.example/", "A")
    assert [saved.title for saved in links(netscape(entries))] == ["A"]
