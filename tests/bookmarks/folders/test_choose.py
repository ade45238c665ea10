"""Sorting links into folders by topic."""

import random

import numpy as np
import pytest
from scipy import sparse

from shluk import Bookmark, sort_bookmarks
from shluk.bookmarks.folders.clusters import MOST_FOR_DENSE_SOLVER, topic_labels
from shluk.bookmarks.folders.vectors import LinkRows
from shluk.bookmarks.records import UNSORTED
from tests.bookmarks.folders.helpers import LINKS, folders


@pytest.mark.parametrize(
    ("lang", "recipes", "garden"), [("", "Recipes", "Gardening"), ("cs", "Recepty", "Zahrada")]
)
def test_links_are_sorted_by_topic_and_named_in_one_language(model, lang, recipes, garden):
    found = folders(LINKS, lang=lang)
    for title in ("Classic lasagne recipe", "Svíčková na smetaně", "Risotto ai funghi"):
        assert found[title] == (recipes,)
    for title in ("Planting spring bulbs", "Jak založit kompost", "Hochbeet anlegen"):
        assert found[title] == (garden,)
    assert UNSORTED not in found.values()
    assert len(set(found.values())) == 8


def test_the_order_of_the_input_is_irrelevant(model):
    assert folders(random.Random(0).sample(LINKS, len(LINKS))) == folders(LINKS)


@pytest.mark.parametrize("method", ["encoder", "ngrams", "binary", "tfidf", "lda"])
@pytest.mark.parametrize("size", [0, 1, 2, 5])
def test_few_links_give_a_plain_result(model, method, size):
    found = folders(LINKS[:size], method=method)
    assert len(found) == size
    for path in found.values():
        assert path
        assert "" not in path


@pytest.mark.parametrize(
    ("count", "options"),
    [(1, {}), (3, {}), (30, {}), (8, {"method": "tfidf", "strategy": "by-language"})],
)
def test_a_given_number_of_flat_folders_is_met(model, count, options):
    paths = set(folders(LINKS, folders=count, **options).values()) - {UNSORTED}
    assert len(paths) == count
    assert {len(path) for path in paths} == {1}
    assert max(len(name.split()) for (name,) in paths) <= 3


def test_emptiness_is_not_a_topic_but_the_words_of_an_address_are(model):
    empty = [Bookmark(f"https://1.2/{n}") for n in range(40)]
    untitled = Bookmark("https://a.example/python-asyncio-tutorial")
    result = sort_bookmarks([*empty, *LINKS, untitled], offline=True)
    assert {placed.folder for placed in result.links[:40]} == {UNSORTED}
    assert result.links[-1].folder == ("Python",)


def test_links_without_any_theme_are_not_given_one(model):
    names = "Qorvo Zenyx Blarf Tivvy Onyxa Krell Vumbo Xepta Jorvik Plonk Wuzza Drexo".split()
    found = folders(
        [*LINKS, *(Bookmark(f"https://{name.lower()}.example/", name) for name in names)]
    )
    assert sum(found[name] == UNSORTED for name in names) > len(names) / 2


def test_hundreds_of_folders_are_met_too():
    links = [Bookmark(f"https://1.2/{n}", f"{LINKS[n % 40].title} {n}") for n in range(400)]
    assert len(set(folders(links, folders=150, method="ngrams").values()) - {UNSORTED}) == 150


def test_many_unconnected_topics_each_make_a_cluster_with_the_sparse_solver():
    topics = np.repeat(np.arange(40), 35)
    rows = np.eye(64)[topics] + 0.02 * np.random.default_rng(0).normal(size=(len(topics), 64))
    assert len(topics) > MOST_FOR_DENSE_SOLVER
    found = topic_labels(LinkRows(rows, sparse.csr_array((len(topics), 1))), 40)
    assert found.tolist() == topics.tolist()
