"""Search by words alone. The index of stems proposes articles, and their own words decide."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache

from shluk.library.records import SearchedText
from shluk.library.store import words
from shluk.library.store.file import LibraryFile
from shluk.text.forms import PhraseFinder
from shluk.text.query import Phrase


class WordSearch:
    """Serves one query, inside the caller's snapshot of the library."""

    def __init__(self, file: LibraryFile) -> None:
        self._file, self._finder = file, cache(PhraseFinder)

    def holding_all(
        self, phrases: Sequence[Phrase], langs: Iterable[str]
    ) -> dict[int, tuple[str, ...]]:
        """By key, the articles that hold every phrase, each with its words that match."""
        found = {}
        for lang in langs:
            finders = [self._finder(phrase, lang) for phrase in phrases]
            for text in words.candidates(self._file, finders, lang):
                own = [finder.found_in(text.title, text.text) for finder in finders]
                if all(own):
                    found[text.key] = tuple(dict.fromkeys(word for part in own for word in part))
        return found

    def holding_any(self, phrases: Sequence[Phrase], keys: Collection[int]) -> set[int]:
        """Those of the keys whose articles hold one of the phrases."""
        texts = words.texts_of(self._file, list(keys)) if phrases else []
        return {text.key for text in texts if any(self._holds(text, phrase) for phrase in phrases)}

    def _holds(self, text: SearchedText, phrase: Phrase) -> bool:
        return bool(self._finder(phrase, text.lang).found_in(text.title, text.text))
