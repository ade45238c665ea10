"""Saved links as texts to be searched by their words."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set

from shluk.bookmarks.records import PlacedLink
from shluk.library.records import SearchedText
from shluk.text.forms import Finders
from shluk.text.languages import detect_language, language_code
from shluk.text.spelling import fold
from shluk.text.words import has_stems

# By address, a page's runs of words that have one of these beginnings.
PagesWith = Callable[[Set[str]], Mapping[str, Sequence[str]]]
# A shorter text does not show its language for sure.
TELLING_CHARACTERS = 40


def title_parts(link: PlacedLink) -> list[str]:
    return [link.title, *link.bookmark.tags]


def all_parts(link: PlacedLink) -> list[str]:
    return [*title_parts(link), link.page.title, link.bookmark.note, link.url, *link.folder]


def candidates(
    links: Mapping[int, PlacedLink],
    parts_of: Callable[[PlacedLink], list[str]],
    pages_with: PagesWith | None,
    query_lang: str,
    finders: Finders,
    langs: Iterable[str],
) -> Iterator[SearchedText]:
    """The links that have some beginning of every word, each in the languages that it may be in."""
    by_language = ([word for one in finders(lang) for word in one.words] for lang in langs)
    by_word = [
        {beginning for forms in word for beginning in forms.beginnings}
        for word in zip(*by_language, strict=True)
    ]
    passages = pages_with(set().union(*by_word)) if pages_with else {}
    patterns = [re.compile("|".join(map(fold, beginnings))) for beginnings in by_word]
    for key, link in links.items():
        parts = [*parts_of(link), *passages.get(link.bookmark.url, ())]
        folded = fold(" ".join(parts))
        if all(pattern.search(folded) for pattern in patterns):
            yield from (SearchedText(key, lang, parts) for lang in _languages(link, query_lang))


def _languages(link: PlacedLink, query_lang: str) -> set[str]:
    if declared := language_code(link.bookmark.lang):
        return {declared}
    text = f"{link.title} {link.page.title} {link.bookmark.note}"
    detected = detect_language(text)
    if len(text) >= TELLING_CHARACTERS:
        return {detected}
    # A few words are often taken for some rare language, in which no endings are known.
    is_plausible = has_stems(detected) or not text.isascii()
    return {detected if is_plausible else "en", query_lang} - {""}
