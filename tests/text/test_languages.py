"""Language codes."""

from shluk import Article, Filters, Library, find_stories
from shluk.text.languages import language_code


def test_spellings_of_a_language_are_one_language():
    spelled = [
        Article(title="Dam opens", url=f"https://example.org/{code}", lang=code)
        for code in ("en", "EN", "en-GB")
    ]
    assert list(find_stories(spelled, method="ngrams").stories[0].languages.counts) == ["en"]
    with Library("library.db", method="ngrams") as library:
        library.add(spelled)
        assert len(library.search("dam", Filters(lang="en_US"))) == 3


def test_a_code_in_full_width_letters_is_that_code_and_other_letters_are_none():
    assert [language_code(typed) for typed in ("ｄｅ", "чу")] == ["de", ""]
