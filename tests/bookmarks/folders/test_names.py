"""Naming folders."""

import pytest

from shluk import Bookmark
from shluk.bookmarks.folders.texts import term
from shluk.bookmarks.folders.topics import topic_vocabulary
from tests.bookmarks.folders.helpers import folders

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


@pytest.mark.parametrize("lang", ["en", "cs", "de", "fr", "it"])
def test_packaged_names_are_distinct_short_and_complete(lang):
    names = [topic[lang] for topic in topic_vocabulary()]
    assert len(names) > 100
    assert len(set(names)) == len(names)
    assert [name for name in names if not 1 <= len(name.split()) <= 3] == []


def test_czech_is_lemmatised():
    assert {term(word, "cs") for word in ("pes", "psa", "Psům")} == {"pes"}
