"""Whether an article or a link has a query's words. An index only proposes texts, and this decides."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from shluk.library.records import SearchedText
from shluk.text.forms import Finders, PhraseFinder
from shluk.text.query import Phrase

# The texts that may hold all the phrases, as those are inflected in these languages.
Candidates = Callable[[Finders, Iterable[str]], Iterable[SearchedText]]


class WordSearch:
    """Serves one query."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates, self._finder = candidates, cache(PhraseFinder)

    def holding_all(
        self, phrases: Sequence[Phrase], langs: Iterable[str]
    ) -> dict[int, tuple[str, ...]]:
        """By key, the texts that hold every phrase, each with its words that match."""

        def finders(lang: str) -> list[PhraseFinder]:
            return [self._finder(phrase, lang) for phrase in phrases]

        found = {}
        for text in self._candidates(finders, langs):
            by_phrase = [self._words_in(text, phrase) for phrase in phrases]
            if all(by_phrase):
                found[text.key] = tuple(dict.fromkeys(word for part in by_phrase for word in part))
        return found

    def holding_any(self, phrases: Sequence[Phrase], texts: Iterable[SearchedText]) -> set[int]:
        """The keys of those that hold one of the phrases."""
        return {text.key for text in texts if any(self._words_in(text, one) for one in phrases)}

    def _words_in(self, text: SearchedText, phrase: Phrase) -> list[str]:
        return self._finder(phrase, text.lang).found_in(*text.parts)
