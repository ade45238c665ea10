"""Telling copies of one wire text from separate reporting, among the articles of one story."""

from collections import Counter
from collections.abc import Sequence

from shluk.stories.describe.publishers import Publishers
from shluk.stories.records import Article

READ_WORDS = 60
# Two reports may share a short sentence by chance.
LEAST_PHRASES = 10
# A copy shares this part of the shorter opening's phrases.
SHARED_PHRASES = 0.75
_PUNCTUATION = ".,:;!?\"'„“”()…"

# Three words in a row.
Phrase = tuple[str, str, str]


def originals(articles: Sequence[Article], publishers: Publishers) -> list[int]:
    """For each article, in order of time, the position of the first one with its text.

    One publisher's repeats of a headline count as one text too.
    """
    original_of: list[int] = []
    first_with: dict[object, int] = {}
    index = _PhraseIndex()
    for position, article in enumerate(articles):
        source = first_with.setdefault(article.content.lower(), position)
        if source == position and article.url:
            source = first_with.setdefault((article.url, article.title), position)
        if source == position and article.source and article.title:
            headline = (publishers.of(article), article.lang, article.plain_title.casefold())
            source = first_with.setdefault(headline, position)
        if source != position:
            original_of.append(original_of[source])
            continue
        phrases = _opening_phrases(article.text)
        original = index.copied_from(phrases)
        if original is None:
            original = position
            index.add(position, phrases)
        original_of.append(original)
    return original_of


def _opening_phrases(text: str) -> set[Phrase]:
    opening = text.lower().split(maxsplit=READ_WORDS)[:READ_WORDS]
    words = [word.strip(_PUNCTUATION) for word in opening]
    return set(zip(words, words[1:], words[2:], strict=False))


class _PhraseIndex:
    """The phrases of the original articles so far."""

    def __init__(self) -> None:
        self.first_with: dict[Phrase, int] = {}
        self.phrase_counts: dict[int, int] = {}

    def add(self, position: int, phrases: set[Phrase]) -> None:
        self.phrase_counts[position] = len(phrases)
        for phrase in phrases:
            self.first_with.setdefault(phrase, position)

    def copied_from(self, phrases: set[Phrase]) -> int | None:
        """The position of the original that shares most of these phrases, if there is one."""
        if len(phrases) < LEAST_PHRASES:
            return None
        shared = Counter(self.first_with[phrase] for phrase in phrases if phrase in self.first_with)
        if not shared:
            return None
        closest = min(shared, key=lambda position: (-shared[position], position))
        shorter = min(len(phrases), self.phrase_counts[closest])
        needed = max(SHARED_PHRASES * shorter, LEAST_PHRASES)
        return closest if shared[closest] >= needed else None
