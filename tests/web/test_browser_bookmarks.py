"""Tidying bookmarks in real Chromium."""

import pytest

from shluk import Bookmark, Library
from shluk.bookmarks.records import UNSORTED
from tests.bookmarks.folders.helpers import LINKS
from tests.conftest import required_module
from tests.web.browsing import press, unfold

expect = required_module("playwright.sync_api").expect
pytestmark = pytest.mark.slow


def folder_of(library, title):
    return next(link.folder for link in library.bookmarks.result().links if link.title == title)


def test_a_long_folder_keeps_its_place_and_all_means_all(page, library):
    links = [Bookmark(f"https://1.2/{n}", f"Note {n:03}", ("Long",)) for n in range(200)]
    with Library(library.path, keep="Long", offline=True, method="ngrams") as keeping:
        keeping.bookmarks.add(links)
    page.goto("/bookmarks")
    following = page.get_by_label("Choose: Note 101")
    page.get_by_label("Choose: Note 100").check()
    page.get_by_label("In a new folder").fill("Short")
    height = following.bounding_box()["y"]
    page.keyboard.press("Enter")
    expect(following).to_be_focused()
    assert abs(following.bounding_box()["y"] - height) < 3

    unfold(page, "Rename, merge or move")
    page.get_by_label("Folder name").fill("Lengthy")
    press(page, "Rename")
    press(page, "Undo")
    expect(page.locator("#links h2")).to_have_text("Long")
    page.get_by_label("All 199").check()
    press(page, "Put in the bin")
    expect(page.get_by_role("status")).to_contain_text("Put 199 links in the bin")


def test_a_suggestion_takes_one_click(page, library):
    soup, planner = "Mushroom soup recipe", "Notes on serving"
    library.bookmarks.add([*LINKS, Bookmark("https://1.2/a", soup)], download=False)
    library.bookmarks.move(["https://1.2/a"], UNSORTED)
    page.goto("/bookmarks")
    page.get_by_role("link", name="Go through the unsorted links").click()
    page.locator("form", has_text=soup).get_by_role("button", name="Recipes").click()
    expect(page.get_by_role("status")).to_contain_text("to Recipes")
    assert folder_of(library, soup) == ("Recipes",)

    library.bookmarks.add([Bookmark("https://1.2/b", planner)], download=False)
    page.goto('/bookmarks?folder=["Unsorted"]')
    suggestion = page.locator("li", has_text=planner).get_by_role("button").first
    name = suggestion.inner_text()
    suggestion.click()
    expect(page.get_by_role("status")).to_contain_text(f"to {name}")
    assert folder_of(library, planner) == (name,)
