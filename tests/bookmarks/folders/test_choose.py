"""Sorting links into folders by topic."""

import random

import pytest

from shluk import Bookmark, sort_bookmarks
from shluk.bookmarks.records import UNSORTED
from tests.bookmarks.folders.helpers import LINKS, folders


@pytest.mark.parametrize(
    ("lang", "recipes", "garden"), [("", "Recipes", "Gardening"), ("cs", "Recepty", "Zahrada")]
)
def test_31_34_35_links_are_sorted_by_topic_and_named_in_one_language(model, lang, recipes, garden):
    found = folders(LINKS, lang=lang)
    assert {
        found[t] for t in ("Classic lasagne recipe", "Svíčková na smetaně", "Risotto ai funghi")
    } == {(recipes,)}
    assert {
        found[t] for t in ("Planting spring bulbs", "Jak založit kompost", "Hochbeet anlegen")
    } == {(garden,)}
    assert UNSORTED not in found.values() and len(set(found.values())) == 8


def test_32_the_order_of_the_input_is_irrelevant(model):
    assert folders(random.Random(0).sample(LINKS, len(LINKS))) == folders(LINKS)


@pytest.mark.parametrize("method", ["encoder", "ngrams", "binary", "tfidf", "lda"])
@pytest.mark.parametrize("size", [0, 1, 2, 5])
def test_33_few_links_give_a_plain_result(model, method, size):
    found = folders(LINKS[:size], method=method)
    assert len(found) == size and all(path and all(path) for path in found.values())


@pytest.mark.parametrize(
    ("count", "options"),
    [(1, {}), (3, {}), (30, {}), (8, {"method": "tfidf", "strategy": "by-language"})],
)
def test_a_given_number_of_flat_folders_is_met(model, count, options):
    paths = set(folders(LINKS, folders=count, **options).values()) - {UNSORTED}
    assert len(paths) == count and all(
        len(path) == 1 and len(path[0].split()) <= 3 for path in paths
    )


def test_36_emptiness_is_not_a_topic(model):
    result = sort_bookmarks(
        [Bookmark(f"https://1.2/{n}") for n in range(40)]
        + LINKS
        + [Bookmark("https://a.example/python-asyncio-tutorial")],
        offline=True,
    )
    assert {each.folder for each in result.links[:40]} == {UNSORTED}
    assert result.links[-1].folder == ("Python",)
