"""Bookmarks in a library, across later exports."""

import shutil
from dataclasses import replace

import pytest

from shluk import Bookmark, Library
from shluk.bookmarks.records import UNSORTED
from shluk.errors import UsageError
from shluk.paths import DEMO_BOOKMARKS
from tests.samples import FAST, link, netscape, page, read_rows, write

SOUP = Bookmark("https://example.org/soup", "Lentil soup")


@pytest.fixture(scope="module")
def sorted_demo(model, library_file_with):
    return library_file_with(lambda library: library.bookmarks.add(DEMO_BOOKMARKS))


@pytest.fixture
def bookmarks(sorted_demo):
    with Library(shutil.copy(sorted_demo, "library.db"), offline=True) as library:
        yield library.bookmarks


def places(bookmarks):
    return {link.title: link.folder for link in bookmarks.result().links}


def folders(library):
    with Library(library) as opened:
        return {placed.bookmark.url: placed.folder for placed in opened.bookmarks.result().links}


def test_a_later_export_adds_only_what_is_new_and_the_owners_changes_hold(bookmarks):
    bookmarks.move_folder(("Recipes",), ("Home", "Yum"))
    bookmarks.move(["https://sky.example/how-black-holes-form"], ("Later",))
    before = places(bookmarks)
    assert ("Later",) in before.values()
    soup = Bookmark("https://1.2/a", "Mushroom soup recipe")
    chant = Bookmark("https://1.2/b", "Gregorian chant")
    result = bookmarks.add([DEMO_BOOKMARKS, soup, chant])
    assert places(bookmarks) == before | {soup.title: ("Home", "Yum"), chant.title: UNSORTED}
    assert len(result.links) == 54
    assert len(result.tree.bookmarks) == 53


def test_a_folder_cannot_move_into_itself(bookmarks):
    with pytest.raises(UsageError, match="into itself"):
        bookmarks.move_folder(("Recipes",), ("Recipes", "Yum", "Recipes"))


def test_moves_made_in_the_browser_are_followed(bookmarks):
    exported = [
        replace(bookmark, folder=("Snakes",)) if bookmark.folder == ("Python",) else bookmark
        for bookmark in bookmarks.result().tree.bookmarks
    ]
    bookmarks.move_folder(places(bookmarks)["Japan by rail"], ("Trips",))
    bookmarks.add(exported)
    assert places(bookmarks)["Type hints in Python"] == ("Snakes",)
    assert places(bookmarks)["Japan by rail"] == ("Trips",)


def test_later_edits_to_known_links_are_kept_and_survive_a_check(bookmarks):
    saved = next(
        bookmark
        for bookmark in bookmarks.result().tree.bookmarks
        if bookmark.title == "Japan by rail"
    )
    edited = replace(saved, folder=("Mine",), note="Go in May", tags=("japan",), private=True)
    for _ in range(2):
        bookmarks.add(edited)
    bookmarks.check()
    (found,) = [
        bookmark for bookmark in bookmarks.result().tree.bookmarks if bookmark.url == saved.url
    ]
    assert saved.note
    assert found == edited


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
        library.bookmarks.add([taxes, replace(SOUP, folder=("2019",))])
    with Library("library.db", offline=True) as library:
        library.bookmarks.add(replace(taxes, url=f"{taxes.url}/2", folder=()))
    assert [url for url, path in folders("library.db").items() if path == ("Taxes",)] == [taxes.url]
    with (
        Library("library.db", offline=True, keep="2019") as library,
        pytest.raises(UsageError, match="already sorted"),
    ):
        library.bookmarks.add(replace(SOUP, folder=("2019",)))


@pytest.fixture
def recipes():
    entries = link("file:///0", "Lentil soup recipe") + link("file:///1", "Bread recipe")
    return write("in.html", netscape(entries))


def test_a_refresh_leaves_the_folders(model, recipes, run):
    run("bookmarks", recipes, "--lang", "cs", "--library", "library.db")
    assert set(folders("library.db").values()) == {("Recepty",)}
    run("bookmarks", "--refresh", "--library", "library.db")
    assert set(folders("library.db").values()) == {("Recepty",)}


def test_a_later_check_names_folders_in_the_language_of_the_first_sort(model, recipes):
    with Library("library.db", lang="cs") as library:
        library.bookmarks.add(recipes, download=False)
    with Library("library.db", lang="de") as library:
        library.bookmarks.check()
    assert set(folders("library.db").values()) == {("Recepty",)}


def test_a_note_that_starts_with_also_survives_a_later_export():
    twins = [SOUP, replace(SOUP, title="Dal")]
    with Library("library.db", method="ngrams", offline=True) as library:
        (written,) = library.bookmarks.add(twins).tree.bookmarks
        edited = replace(written, note=f"{written.note}\nAlso good cold")
        (kept,) = library.bookmarks.add(edited).tree.bookmarks
    assert sorted(kept.note.splitlines()) == ["Also good cold", "Also saved as: Dal"]


@pytest.mark.parametrize(
    ("query", "site"),
    [("what shall I cook tonight", "kitchen"), ("hvězdy", "sky"), ("Geldanlage", "Investing")],
)
def test_a_link_is_found_by_meaning_across_languages(bookmarks, query, site):
    best = bookmarks.search(query)[0]
    assert site in best.url + best.folder[0]
    assert bookmarks.search("Gregorian chant") == []
