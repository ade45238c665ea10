"""Telling repeats and copies of one wire text from separate reporting."""

from collections import Counter
from collections.abc import Sequence

from shluk.stories.records import Article

READ_WORDS = 60
# Two reports may share a short sentence by chance.
LEAST_PHRASES = 10
SHARED_PHRASES = 0.75


def originals(articles: Sequence[Article]) -> list[int]:
    """For each article, in order of time, the position of the first one with its text."""
    found: list[int] = []
    exact: dict[object, int] = {}
    first_with: dict[tuple[str, ...], int] = {}
    lengths = []
    for position, article in enumerate(articles):
        words = [
            word.strip(".,:;!?\"'„“”()…")
            for word in article.text.lower().split(None, READ_WORDS)[:READ_WORDS]
        ]
        phrases = set(zip(words, words[1:], words[2:], strict=False))
        lengths.append(len(phrases))
        original = exact.setdefault(article.content.lower(), position)
        if original == position and article.url:
            original = exact.setdefault((article.url, article.title), position)
        if original == position and len(phrases) >= LEAST_PHRASES:
            earlier = Counter(first_with[phrase] for phrase in phrases if phrase in first_with)
            if earlier:
                other = min(earlier, key=lambda each: (-earlier[each], each))
                if earlier[other] >= max(
                    SHARED_PHRASES * min(len(phrases), lengths[other]), LEAST_PHRASES
                ):
                    original = other
        if original == position:
            for phrase in phrases:
                first_with.setdefault(phrase, position)
        found.append(position if original == position else found[original])
    return found
