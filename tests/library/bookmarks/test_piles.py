"""Finishing "Unsorted" by hand."""

import pytest

from shluk import Bookmark
from shluk.bookmarks.folders.piles import LARGEST_PILE
from shluk.bookmarks.records import UNSORTED
from tests.bookmarks.folders.helpers import LINKS
from tests.web_client import client_of

CODE_NAMES = [Bookmark(f"https://1.2/{n}", f"Qorvo Zenyx {n}") for n in range(LARGEST_PILE + 3)]
CHESS = [Bookmark("https://1.2/chess", "Chess openings for beginners")]


@pytest.fixture
def bookmarks(library):
    library.bookmarks.add([*LINKS, *CODE_NAMES, *CHESS], download=False)
    library.bookmarks.move([link.url for link in CODE_NAMES], UNSORTED)
    return library.bookmarks


def test_every_unsorted_link_is_in_one_small_pile(bookmarks):
    piles = bookmarks.piles(limit=100)
    unsorted = [link.id for link in bookmarks.result().links if link.folder == UNSORTED]
    assert sorted(link.id for pile in piles for link in pile.links) == sorted(unsorted)
    assert max(len(pile.links) for pile in piles) == LARGEST_PILE
    assert bookmarks.piles(limit=1, offset=1) == piles[1:2]
    (chess,) = [pile for pile in piles if pile.links[0].url == CHESS[0].url]
    assert chess.new_folder == ("Chess",)


def test_a_choice_becomes_the_first_suggestion_for_links_like_it(bookmarks, library):
    client = client_of(library.path)

    def pile_of_code_names():
        groups = client.get("/api/bookmarks/unsorted").json["groups"]
        return next(group for group in groups if "Qorvo" in group["links"][0]["title"])

    first = pile_of_code_names()
    assert ["Work"] not in first["folders"]
    chosen = [link["id"] for link in first["links"]]
    client.post("/api/bookmarks/move", data={"link": chosen, "to": '["Work"]'})
    rest = pile_of_code_names()
    assert (len(rest["links"]), rest["folders"][0]) == (3, ["Work"])


def test_a_link_that_says_nothing_is_offered_no_new_folder(library):
    library.bookmarks.add([*LINKS, Bookmark("https://cancer.example/", "Login")], download=False)
    assert [pile.new_folder for pile in library.bookmarks.piles()] == [()]


def test_a_search_mentions_the_bin_and_look_alikes_show_their_addresses(library):
    alike = [Bookmark(f"https://a.example/soup/{n}", "Lentil soup") for n in range(3)]
    library.bookmarks.add(alike, download=False)
    library.bookmarks.remove([alike[2].url])
    page = client_of(library.path).get("/bookmarks?q=soup").text
    assert "2 links found" in page
    assert "1 more is in the" in page
    assert f">{alike[1].url}</small>" in page
    assert len(library.bookmarks.search("soup")) == 2
