"""A word finds the same in a bookmark as in an article."""

import pytest

from shluk import Article, Bookmark
from tests.library.helpers import opened

TITLES = {
    "Rail strike halts the trains in the north of the country": "en",
    "Kamala Harris visits the port on her way to the summit": "en",
    "Harrison Ford returns to the screen in another long film": "en",
    "Prezidentské volby budou v lednu, oznámil předseda senátu": "cs",
    "Der Bahnstreik trifft am Montag die Pendler im ganzen Land": "de",
}


@pytest.mark.parametrize(
    ("query", "beginnings"),
    [
        ("strikes", {"Rail"}),
        ("volbách", {"Prezidentské"}),
        ("Harris", {"Kamala"}),
        ("Harris*", {"Kamala", "Harrison"}),
        ("Streik", {"Der"}),
        ('"rail strike"', {"Rail"}),
        ('"strike rail"', set()),
        ("Harris OR trains -port", {"Rail"}),
    ],
)
def test_articles_and_links_of_one_title_are_found_alike(query, beginnings):
    with opened(offline=True, keep="Mine") as library:
        library.add(Article(title=title, lang=lang) for title, lang in TITLES.items())
        library.bookmarks.add(
            Bookmark(f"https://example.org/{number}", title, ("Mine",))
            for number, title in enumerate(TITLES)
        )
        found = library.search_everything(query, words=True)
    assert {hit.article.title.split()[0] for hit in found.hits} == beginnings
    assert {link.title.split()[0] for link in found.links} == beginnings


def test_a_pages_text_is_matched_by_the_same_rules(server):
    text = "Harrison says that the strike of the drivers will halt all trains for a week. " * 9
    server.serve("/page", f"<html><body><article><p>{text}</p></article></body></html>")
    with opened(allow_private=True) as library:
        library.bookmarks.add(
            Bookmark(server.url("/page"), "Some notes that I have saved", lang="en")
        )
        found = {
            word: len(library.bookmarks.search(word, words=True)) for word in ("strikes", "Harris")
        }
    assert found == {"strikes": 1, "Harris": 0}
