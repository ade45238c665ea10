"""Reading and writing exports. Numbers in test names are rows of the list of known faults."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Bookmark, sort_bookmarks, write_bookmarks
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import Collection, Root
from shluk.bookmarks.write import netscape as tree
from shluk.errors import InputError
from tests.samples import folder, link, netscape, read_rows, write

text = st.text(
    st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('<>&"\n;#'), max_size=12
).map(str.strip)
word = st.text("abč <&", min_size=1, max_size=5).map(str.strip).filter(bool)
moment = st.none() | st.integers(10**9, 17 * 10**8).map(
    lambda seconds: datetime.fromtimestamp(seconds, UTC)
)
bookmarks = st.builds(
    Bookmark,
    url=st.sampled_from(
        [
            "https://a.example/?x=1&copy=2",
            "https://bücher.example/é",
            'javascript:f("<b>")',
            "https://a.example/",
        ]
    )
    | word.map("https://b.example/{}".format),
    title=text,
    note=text,
    keyword=word | st.just(""),
    icon=text,
    added=moment,
    modified=moment,
    private=st.booleans(),
    to_read=st.booleans(),
    folder=st.lists(text, max_size=3).map(tuple),
    tags=st.lists(word, max_size=2, unique=True).map(tuple),
)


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


def test_4_other_schemes_are_kept_and_never_requested():
    urls = ["javascript:void(0)", "place:sort=8", "file:///notes.txt", "about:blank"]
    result = sort_bookmarks(write("in.html", netscape("".join(map(link, urls)))), method="ngrams")
    assert [(each.bookmark.url, each.page.status) for each in result.links] == [
        (url, "not fetched") for url in urls
    ]
    assert len(result.tree.bookmarks) == 4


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


def test_namesake_folders_stay_two_and_a_note_never_changes_owner(caplog):
    twins = folder("A", link("https://example.org/1"), link("", "x") + "<DD>stray") + folder(
        "A", link("https://example.org/2")
    )
    written = "".join(tree.netscape(read_bookmarks(write("in.html", netscape(twins)))))
    assert written.count("<H3>A</H3>") == 2 and "stray" not in written
    assert "has no address" in caplog.text


def test_nesting_has_a_limit():
    def nested(depth):
        return "<DT><H3>F</H3><DL>" * depth + link("https://example.org/")

    assert len(read(nested(200))[0].folder) == 200
    with pytest.raises(InputError, match="limit of 200"):
        read(nested(201))


@pytest.mark.parametrize(
    "content",
    [
        "https://a.example/x  Title\n\n# later\n- b.example\n",
        "My links\nTitle;URL\nTitle;https://a.example/x\n;https://b.example\n",
        '{"url":"https://a.example/x","title":"Title"}\n{"URL":"https://b.example"}',
    ],
)
def test_plain_lists_and_rows(content):
    assert [(b.url, b.title) for b in read_bookmarks(write("in", content)).bookmarks] == [
        ("https://a.example/x", "Title"),
        ("https://b.example", ""),
    ]


def test_a_running_firefox_is_read_with_its_latest_changes(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    profile = tmp_path / ".mozilla/firefox/abc.default"
    profile.mkdir(parents=True)
    with closing(sqlite3.connect(profile / "places.sqlite", isolation_level=None)) as db:
        db.executescript(
            """PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            CREATE TABLE moz_places (id, url);
            CREATE TABLE moz_bookmarks (id, type, fk, parent, position, title, dateAdded, lastModified, guid);
            INSERT INTO moz_places VALUES (1, 'https://example.org/new');
            INSERT INTO moz_bookmarks VALUES (3, 2, NULL, 1, 0, 'toolbar', 0, 0, 'toolbar_____'), (4, 1, 1, 3, 0, 'New', 0, 0, 'x');"""
        )
        run(
            "bookmarks",
            "--from",
            "firefox",
            "--offline",
            "--method",
            "ngrams",
            "--out",
            "out.jsonl",
        )
    assert [(row["title"], row["folder"]) for row in read_rows("out.jsonl")] == [
        ("New", ["Bookmarks Toolbar"])
    ]
    assert "No bookmarks of edge" in run("bookmarks", "--from", "edge", status=1).stderr


@given(st.lists(bookmarks, min_size=1, max_size=8))
def test_the_written_tree_reads_back_the_same(saved):
    back = read_bookmarks(write("out.html", "".join(tree.netscape(Collection(saved))))).bookmarks
    assert sorted(back, key=repr) == sorted(saved, key=repr)


@given(st.lists(bookmarks, min_size=1, max_size=8), st.lists(bookmarks, max_size=2))
def test_no_link_or_field_is_ever_lost(free, pinned):
    toolbar = [replace(b, folder=("Bar",), root=Root.TOOLBAR) for b in pinned]
    result = sort_bookmarks(free + toolbar, method="ngrams", offline=True)
    before = write_bookmarks(result, "sorted.html")
    written = read_bookmarks("sorted.html").bookmarks
    assert len(free + toolbar) == len(written) + sum(each.merged for each in result.links)
    assert [b for b in written if b.root is Root.TOOLBAR] == toolbar
    assert sorted(read_bookmarks(before).bookmarks, key=repr) == sorted(free + toolbar, key=repr)
    for saved in free:
        (entry,) = [b for b in written if b.url == saved.url and b.root is not Root.TOOLBAR]
        assert saved.note in entry.note and set(saved.tags) <= set(entry.tags)
        assert (
            saved.title in entry.title + entry.note and saved.keyword in entry.keyword + entry.note
        )
        assert (
            entry.private >= saved.private
            and entry.to_read >= saved.to_read
            and bool(entry.icon) >= bool(saved.icon)
        )
        assert not saved.added or entry.added <= saved.added
