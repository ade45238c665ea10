"""Naming folders."""

import pytest

from shluk import Bookmark
from shluk.bookmarks.folders.texts import term, topic_vocabulary
from tests.bookmarks.folders.helpers import folders


@pytest.mark.parametrize(("lang", "name"), [("ja", "料理"), ("ar", "كرة")])
def test_37_japanese_and_arabic_folders_get_short_names(model, lang, name):
    japanese = [
        "簡単な料理のレシピ 2024",
        "家庭で作る和風の料理",
        "初心者向けの料理の基本",
        "野菜を使った料理 v2",
    ]
    arabic = [
        "نتائج كرة القدم اليوم 2024",
        "أخبار كرة القدم الأوروبية",
        "كرة القدم في مصر hd",
        "تاريخ كرة القدم",
    ]
    links = [Bookmark(f"https://1.2/{n}", title) for n, title in enumerate(japanese + arabic)]
    found = folders(links, lang=lang, folders=2)
    assert {found[title] for title in {"ja": japanese, "ar": arabic}[lang]} <= {(name,), ("القدم",)}


def test_packaged_names_are_short_and_complete():
    for lang in ("en", "cs", "de", "fr", "it"):
        names = [topic[lang] for topic in topic_vocabulary()]
        assert len(set(names)) == len(names) and all(
            1 <= len(name.split()) <= 3 for name in names
        ), lang


def test_czech_is_lemmatised():
    assert {term(word, "cs") for word in ("pes", "psa", "Psům")} == {"pes"}
