"""Telling reprints and editions of one text from separate reporting, among the articles of one story."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from shluk.stories.describe.publishers import Publishers
from shluk.stories.records import Article
from shluk.text.words import TOKEN

READ_WORDS = 60
# Two reports may share a short sentence by chance.
LEAST_PHRASES, LEAST_SENTENCES = 10, 3
# A copy shares this part of the shorter opening or text, and one publisher's other edition that.
SHARED_PART, SHARED_BY_EDITIONS = 0.75, 0.5
LEAST_WHOLE_CHARACTERS, LEAST_SENTENCE_WORDS = 400, 6
_SENTENCE_END = re.compile(r"[.!?…]\W*\s")
_PUNCTUATION = ".,:;!?\"'„“”()…"

# Words in a row: three of an opening, or a sentence.
Piece = tuple[str, ...]


def originals(articles: Sequence[Article], publishers: Publishers) -> list[int]:
    """For each article, in order of time, the position of the first one with its text.

    One publisher's repeats of a headline count as one text too.
    """
    original_of: list[int] = []
    first_with: dict[object, int] = {}
    by_opening, by_sentences, by_publisher = _Index(), _Index(), defaultdict[str, _Index](_Index)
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
        phrases, sentences = _opening_phrases(article.text), _sentences(article.text)
        original = by_opening.copied_from(phrases, LEAST_PHRASES, SHARED_PART)
        if original is None:
            original = by_sentences.copied_from(sentences, LEAST_SENTENCES, SHARED_PART)
        if original is None and article.source:
            editions = by_publisher[publishers.of(article)]
            original = editions.copied_from(sentences, LEAST_SENTENCES, SHARED_BY_EDITIONS)
        if original is None:
            original = position
            by_opening.add(position, phrases)
            by_sentences.add(position, sentences)
        if sentences:
            by_publisher[publishers.of(article)].add(original, sentences)
        original_of.append(original)
    return original_of


def _opening_phrases(text: str) -> set[Piece]:
    opening = text.lower().split(maxsplit=READ_WORDS)[:READ_WORDS]
    words = [word.strip(_PUNCTUATION) for word in opening]
    return set(zip(words, words[1:], words[2:], strict=False))


def _sentences(text: str) -> set[Piece]:
    """Those of a whole article. A later edition often has another opening."""
    if len(text) < LEAST_WHOLE_CHARACTERS:
        return set()
    sentences = (tuple(TOKEN.findall(sentence)) for sentence in _SENTENCE_END.split(text.lower()))
    return {words for words in sentences if len(words) >= LEAST_SENTENCE_WORDS}


class _Index:
    """The pieces of the original articles so far."""

    def __init__(self) -> None:
        self.first_with: dict[Piece, int] = {}
        self.piece_counts: dict[int, int] = {}

    def add(self, position: int, pieces: set[Piece]) -> None:
        self.piece_counts.setdefault(position, len(pieces))
        for piece in pieces:
            self.first_with.setdefault(piece, position)

    def copied_from(self, pieces: set[Piece], least: int, part: float) -> int | None:
        """The position of the original that shares so many of these, and this part of the shorter's."""
        if len(pieces) < least:
            return None
        shared = Counter(self.first_with[piece] for piece in pieces if piece in self.first_with)
        if not shared:
            return None
        closest = min(shared, key=lambda position: (-shared[position], position))
        shorter = min(len(pieces), self.piece_counts[closest])
        return closest if shared[closest] >= max(part * shorter, least) else None
