"""Naming folders."""

from dataclasses import replace

import numpy as np
import pytest

from shluk import Bookmark
from shluk.bookmarks.folders.texts import term, texts_of
from shluk.bookmarks.folders.topics import (
    SHIPPED_VECTORS,
    TOPIC_LANGUAGES,
    Encoding,
    topic_vocabulary,
    vectors_source,
)
from shluk.encode.encoder import OnnxEncoder
from shluk.fetch.records import Page, Status
from shluk.settings import BOOKMARK_ENCODER
from tests.bookmarks.folders.helpers import LINKS, folders

TITLES = {
    "ja": [
        "簡単な料理のレシピ 2024",
        "家庭で作る和風の料理",
        "初心者向けの料理の基本",
        "野菜を使った料理 v2",
    ],
    "ar": [
        "نتائج كرة القدم اليوم 2024",
        "أخبار كرة القدم الأوروبية",
        "كرة القدم في مصر hd",
        "تاريخ كرة القدم",
    ],
}


@pytest.mark.parametrize(("lang", "fitting"), [("ja", ["料理"]), ("ar", ["كرة", "القدم"])])
def test_japanese_and_arabic_folders_get_short_names(model, lang, fitting):
    titles = TITLES["ja"] + TITLES["ar"]
    links = [Bookmark(f"https://1.2/{n}", title) for n, title in enumerate(titles)]
    found = folders(links, lang=lang, folders=2)
    (path,) = {found[title] for title in TITLES[lang]}
    assert path in [(name,) for name in fitting]


@pytest.mark.parametrize("lang", TOPIC_LANGUAGES)
def test_packaged_names_are_distinct_short_and_complete(lang):
    names = [topic[lang] for topic in topic_vocabulary()]
    assert len(names) > 100
    assert len(set(names)) == len(names)
    assert [name for name in names if not 1 <= len(name.split()) <= 3] == []


def test_czech_is_lemmatised():
    assert {term(word, "cs") for word in ("pes", "psa", "Psům")} == {"pes"}


def test_the_packaged_vectors_are_those_of_the_vocabulary(model):
    encoder = OnnxEncoder(BOOKMARK_ENCODER, "topics")
    assert np.load(SHIPPED_VECTORS)["source"] == vectors_source(
        Encoding(encoder.fingerprint, encoder.encode)
    )


def test_an_owners_folder_holds_together_and_lends_its_name_but_a_drawer_does_neither(model):
    def own_folder(link):
        return (
            ("Grandma's kitchen",)
            if link.url.startswith(("https://kitchen.", "https://cucina.", "https://vareni."))
            else ("Later",)
        )

    found = folders([replace(link, folder=own_folder(link)) for link in LINKS])
    assert found["Classic lasagne recipe"] == ("Grandma's kitchen",)
    assert found["Planting spring bulbs"] == ("Gardening",)


def test_what_many_links_share_is_not_read():
    links = [
        Bookmark(f"https://tube.example/rss/{word}", f"{word.title()} (2021) - Tube")
        for word in "soup bees trams chess cacti".split()
    ]
    texts = texts_of(links, [Page(Status.NOT_FETCHED)] * len(links))
    assert texts[0].prompt == "Topic: Soup (soup)"
