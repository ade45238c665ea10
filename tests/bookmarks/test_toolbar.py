"""Someone who keeps everything on or under the toolbar."""

import re
from collections import Counter
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Bookmark, Library, sort_bookmarks
from shluk.bookmarks.folders.kept import TOOLBAR_ROOM
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import Root
from tests.bookmarks.folders.helpers import LINKS
from tests.chromium_files import bookmark_manager
from tests.web_client import client_of, finished

BAR = ("Bar",)
DISTINCT = list({link.url: link for link in LINKS}.values())
PINNED = [Bookmark(f"https://daily{n}.example/", f"Daily {n}") for n in range(TOOLBAR_ROOM)]


def on_bar(links, *folder):
    return [replace(link, folder=(*BAR, *folder), root=Root.TOOLBAR) for link in links]


def in_own_folders():
    sites = {"https://kitchen.": "Yum", "https://code.": "Snakes", "https://plot.": "Outside"}
    return [
        own
        for start, name in sites.items()
        for own in on_bar([link for link in DISTINCT if link.url.startswith(start)], name)
    ]


def test_the_links_in_sight_stay_and_all_others_are_sorted_under_the_bar(model):
    bookmarklet = Bookmark("javascript:print()", "Print")
    links = [*on_bar([*PINNED, *DISTINCT[:20], bookmarklet]), *on_bar(DISTINCT[20:], "Pile")]
    tree = sort_bookmarks([*links, Bookmark("https://1.2/x", "Qorvo")], offline=True).tree.bookmarks
    assert [link.title for link in tree if link.folder == BAR] == [
        link.title for link in (*PINNED, bookmarklet)
    ]
    assert {(link.folder[:1], link.root) for link in tree} == {(BAR, Root.TOOLBAR)}
    assert {(*BAR, "Recipes"), (*BAR, "Python"), (*BAR, "Unsorted")} <= {
        link.folder for link in tree
    }


def test_a_kept_folder_stays_and_lends_its_name_to_no_other(model):
    links = [*on_bar(PINNED[:2], "Recipes"), *on_bar(DISTINCT, "Pile")]
    placed = sort_bookmarks(links, offline=True, keep="Recipes").links
    assert [link.title for link in placed if link.folder == (*BAR, "Recipes")] == [
        "Daily 0",
        "Daily 1",
    ]
    assert {link.folder for link in sort_bookmarks(links, offline=True, keep="Bar").links} == {
        link.folder for link in links
    }


def test_filing_takes_the_links_that_overflow_the_bar(model):
    soup = Bookmark("https://1.2/soup", "Mushroom soup recipe")
    placed = sort_bookmarks(
        [*on_bar([*PINNED, soup]), *in_own_folders()], offline=True, file_new=True
    ).links
    assert [link.folder for link in placed[: TOOLBAR_ROOM + 1]] == [BAR] * TOOLBAR_ROOM + [
        (*BAR, "Yum")
    ]


@given(st.lists(st.sampled_from([BAR, (*BAR, "A"), (), ("Other",)]), min_size=30, max_size=30))
def test_no_link_is_lost_or_leaves_the_toolbar(places):
    links = [
        replace(link, folder=place, root=Root.TOOLBAR if place[:1] == BAR else Root.NONE)
        for link, place in zip(DISTINCT, places, strict=False)
    ]
    tree = sort_bookmarks(links, offline=True, method="ngrams").tree.bookmarks
    assert Counter(link.url for link in tree) == Counter(link.url for link in links)
    assert {link.url for link in links if link.root} <= {link.url for link in tree if link.root}


def test_an_owner_with_folders_is_offered_to_keep_them_first(model):
    drawers = [*on_bar(DISTINCT[::2], "Old"), *on_bar(DISTINCT[1::2], "New")]
    with Library("library.db", offline=True) as library:
        library.bookmarks.add(drawers, download=False)
        client = client_of("library.db", settings=library.settings)
        page = client.get("/bookmarks").text
        assert page.index("Keep my folders") < page.index("Recipes")
        client.post("/bookmarks/keep-folders")
        assert "Kept your own folders." in finished(client)
        assert [link.folder for link in library.bookmarks.result().links] == [
            one.folder for one in drawers
        ]
        assert "Keep my folders" not in client.get("/bookmarks").text
        library.bookmarks.undo()
        assert (*BAR, "Recipes") in library.bookmarks.folder_ids()


def test_a_later_export_is_filed_under_the_bar(model):
    new = [Bookmark("https://1.2/soup", "Mushroom soup recipe"), Bookmark("https://1.2/y", "Zenyx")]
    with Library("library.db", offline=True) as library:
        first = on_bar([*PINNED, *DISTINCT, Bookmark("https://1.2/x", "Qorvo")])
        library.bookmarks.add(first)
        links = library.bookmarks.add([*first, on_bar(new)[0], new[1]]).links
    assert [link.folder for link in links[-2:]] == [(*BAR, "Recipes"), (*BAR, "Unsorted")]


def test_the_same_export_with_file_new_brings_her_folders_back(model):
    drawers = [*on_bar(DISTINCT[::2], "Old"), *on_bar(DISTINCT[1::2], "New")]
    for file_new in (False, True):
        with Library("library.db", offline=True, file_new=file_new) as library:
            result = library.bookmarks.add(drawers)
        assert result.was_well_filed != file_new
    assert [link.folder for link in result.links] == [link.folder for link in drawers]


def test_a_new_link_in_sight_on_the_bar_stays_there(model):
    first = on_bar([*PINNED, *DISTINCT])
    with Library("library.db", offline=True) as library:
        library.bookmarks.add(first)
        soup = on_bar([Bookmark("https://1.2/soup", "Mushroom soup recipe")])
        assert library.bookmarks.add([*soup, *first]).links[-1].folder == BAR


def test_a_link_that_filing_left_on_the_bar_can_be_finished_under_it(model):
    odd = Bookmark("https://opera.example/x", "Mozart piano sonatas")
    with Library("library.db", offline=True, file_new=True) as library:
        library.bookmarks.add([*on_bar([*PINNED, odd]), *in_own_folders()])
        client = client_of("library.db", settings=library.settings)
        assert "not sure where to put 1 link" in client.get("/bookmarks").text
        top = re.search(r'name="top" value="(.*?)"', client.get("/bookmarks/unsorted").text)[1]
        client.post("/bookmarks/move", data={"url": odd.url, "top": unescape(top), "new": "Music"})
        assert library.bookmarks.result().links[TOOLBAR_ROOM].folder == (*BAR, "Music")
        assert library.bookmarks.piles() == []


def outline(entries, path=()):
    for entry in entries:
        if "url" in entry:
            yield path, entry["url"]
        else:
            yield from outline(entry["children"], (*path, entry["title"]))


@pytest.mark.slow
def test_chromiums_own_export_is_sorted_and_imported_back(model, run, tmp_path):
    def entries(links):
        return [{"title": link.title, "url": link.url} for link in links]

    piles = [{"title": f"Pile {n}", "children": entries(DISTINCT[5 + n :: 2])} for n in range(2)]
    with bookmark_manager(tmp_path / "profile") as chromium:
        chromium.fill_bar([*entries([*PINNED, *DISTINCT[:5]]), *piles])
        chromium.export_to(tmp_path / "export.html")
        said = run("bookmarks", "export.html", "--offline", "--out", "sorted.html").stdout
        assert "--file-new" in said.splitlines()[1]
        chromium.empty_bar()
        chromium.import_from(tmp_path / "sorted.html")
        imported = list(outline(chromium.bar()))
    written = read_bookmarks(Path("sorted.html")).bookmarks
    assert imported == [(link.folder[1:], link.url) for link in written]
    assert [url for _, url in imported[:TOOLBAR_ROOM]] == [link.url for link in PINNED]
    assert {url for _, url in imported} == {link.url for link in (*PINNED, *DISTINCT)}
    assert {("Recipes",), ("Python",)} <= {path for path, _ in imported}
