"""Bookmarks in a library, across later exports."""

from dataclasses import replace

import pytest

from shluk import Bookmark, Library
from shluk.bookmarks.records import UNSORTED
from shluk.errors import UsageError
from shluk.paths import DEMO_BOOKMARKS
from tests.samples import FAST, link, netscape, page, read_rows, write

SOUP = Bookmark("https://example.org/soup", "Lentil soup")


@pytest.fixture
def shelf(model):
    with Library("library.db", offline=True) as library:
        library.bookmarks.add(DEMO_BOOKMARKS)
        yield library.bookmarks


def places(shelf):
    return {link.title: link.folder for link in shelf.result().links}


def folders(library):
    with Library(library) as opened:
        return {each.bookmark.url: each.folder for each in opened.bookmarks.result().links}


def test_a_later_export_adds_only_what_is_new_and_the_owners_changes_hold(shelf):
    shelf.move_folder(("Recipes",), ("Home", "Yum"))
    shelf.move(["https://sky.example/how-black-holes-form"], ("Later",))
    before = places(shelf)
    result = shelf.add(
        [
            DEMO_BOOKMARKS,
            Bookmark("https://1.2/a", "Mushroom soup recipe"),
            Bookmark("https://1.2/b", "Gregorian chant"),
        ]
    )
    assert places(shelf) == before | {
        "Mushroom soup recipe": ("Home", "Yum"),
        "Gregorian chant": UNSORTED,
    }
    assert (len(result.links), len(result.tree.bookmarks)) == (54, 53)
    with pytest.raises(UsageError, match="into itself"):
        shelf.move_folder(("Home",), ("Home", "Yum", "Home"))


def test_moves_made_in_the_browser_are_followed(shelf):
    exported = [
        replace(b, folder=("Snakes",)) if b.folder == ("Python",) else b
        for b in shelf.result().tree.bookmarks
    ]
    shelf.move_folder(("Travel",), ("Trips",))
    shelf.add(exported)
    assert (places(shelf)["Type hints in Python"], places(shelf)["Japan by rail"]) == (
        ("Snakes",),
        ("Trips",),
    )


def test_later_edits_to_known_links_are_kept_and_survive_a_check(shelf):
    saved = next(b for b in shelf.result().tree.bookmarks if b.title == "Japan by rail")
    edited = replace(saved, folder=("Mine",), note="Go in May", tags=("japan",), private=True)
    for _ in range(2):
        shelf.add(edited)
    shelf.check()
    (found,) = [b for b in shelf.result().tree.bookmarks if b.url == saved.url]
    assert found == replace(edited, note=f"{saved.note}\nGo in May")


def test_a_collection_is_searchable_by_page_text(server, run):
    with Library("library.db", method="ngrams", allow_private=True, fetch=FAST) as library:
        library.bookmarks.add(
            [
                Bookmark(server.serve("/a", page("Bread")), "Untitled"),
                Bookmark(server.url("/gone"), "Old"),
            ]
        )
    run("cache", "--clear", "pages")
    assert server.url("/a") in run("search", "sourdough", "--library", "library.db").stdout
    run("bookmarks", "--library", "library.db", "--out", "out.jsonl")
    assert [row["status"] for row in read_rows("out.jsonl")] == ["ok", "gone"]


def test_a_kept_folder_stays_as_it_is_in_later_exports(run):
    taxes = Bookmark("https://example.org/tax", "Lentil soup tax form", ("Taxes",))
    with Library("library.db", method="ngrams", offline=True, keep="Taxes") as library:
        library.bookmarks.add([taxes, replace(SOUP, folder=("Food",))])
    with Library("library.db", offline=True) as library:
        library.bookmarks.add(replace(taxes, url=f"{taxes.url}/2", folder=()))
    assert [url for url, path in folders("library.db").items() if path == ("Taxes",)] == [taxes.url]
    with (
        Library("library.db", offline=True, keep="Food") as library,
        pytest.raises(UsageError, match="already sorted"),
    ):
        library.bookmarks.add(replace(SOUP, folder=("Food",)))


def test_a_refresh_checks_the_links_and_leaves_the_folders(model, run):
    saved = [
        link(f"file:///{n}", title)
        for n, title in enumerate(["Lentil soup recipe", "Bread recipe"])
    ]
    run(
        "bookmarks",
        write("in.html", netscape("".join(saved))),
        "--lang",
        "cs",
        "--library",
        "library.db",
    )
    before = folders("library.db")
    run("bookmarks", "--refresh", "--library", "library.db")
    assert folders("library.db") == before
    with Library("later.db", lang="cs") as library:
        library.bookmarks.add("in.html", download=False)
    with Library("later.db", lang="de") as library:
        library.bookmarks.check()
    assert folders("later.db") == before


def test_a_note_that_starts_with_also_survives_a_later_export():
    twins = [SOUP, replace(SOUP, title="Dal")]
    with Library("library.db", method="ngrams", offline=True) as library:
        (written,) = library.bookmarks.add(twins).tree.bookmarks
        edited = replace(written, note=f"{written.note}\nAlso good cold")
        (kept,) = library.bookmarks.add(edited).tree.bookmarks
    assert sorted(kept.note.splitlines()) == ["Also good cold", "Also saved as: Dal"]
