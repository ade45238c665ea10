"""Finding saved links by their words and by meaning."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, codes, unit_rows
from shluk.bookmarks.folders.texts import texts_of, topic_prompt
from shluk.bookmarks.folders.topics import (
    TOPIC_LANGUAGES,
    Encoding,
    TopicSpace,
    topic_space,
    topic_vocabulary,
)
from shluk.bookmarks.records import UNSORTED, PlacedLink
from shluk.errors import ModelError
from shluk.progress import log
from shluk.text.forms import SHORTEST_BEGINNING
from shluk.text.lexicon import read_query
from shluk.text.query import Alternative, Phrase, parse_query
from shluk.text.spelling import fold
from shluk.text.words import is_unspaced

# A link's folder speaks for it at this weight, which helps one whose title is a bare name.
FOLDER_WEIGHT = 0.35
# A link without the words needs this cosine, and may be this far behind the best.
LEAST_COSINE = 0.33
LONGEST_LAG = 0.22
WORDS_BONUS = 0.25
TITLE_BONUS = 0.15


@dataclass(frozen=True)
class LinkVectors:
    """A row for each link, and what puts a query among them."""

    rows: Array
    space: TopicSpace

    @classmethod
    def of(cls, links: Sequence[PlacedLink], encoding: Encoding) -> "LinkVectors":
        space = topic_space(encoding)
        texts = texts_of([link.bookmark for link in links], [link.page for link in links])
        names = [link.folder[-1] if link.folder else "" for link in links]
        folders = space.centred(encoding.encode(list(map(topic_prompt, dict.fromkeys(names)))))
        is_filed = np.array([link.folder not in ((), UNSORTED) for link in links])[:, None]
        own = space.centred(encoding.encode([text.prompt for text in texts]))
        return cls(unit_rows(own + FOLDER_WEIGHT * is_filed * folders[codes(names)]), space)

    def cosines(self, query: Alternative, encoding: Encoding) -> Array:
        """The encoder knows a lone Czech word poorly, so translations go along."""
        wordings = dict.fromkeys([" ".join(query.words), *_translations(query.words)])
        vectors = self.space.centred(encoding.encode(list(map(topic_prompt, wordings))))
        return self.rows @ unit_rows(vectors.mean(axis=0, keepdims=True))[0]


class LinkSearch:
    """Remembers the vectors of the links that were searched last. Threads may share it."""

    def __init__(self) -> None:
        self._last: tuple[Hashable, LinkVectors] | None = None

    def best_first(
        self,
        query: str,
        links: Sequence[PlacedLink],
        state: Hashable,
        encoding: Callable[[], AbstractContextManager[Encoding | None]] | None,
        in_pages: Callable[[Phrase], set[str]],
    ) -> list[int]:
        """The numbers of the links that match. `state` is equal only for equal links."""
        choices, scores = parse_query(query), dict[int, float]()
        for choice in choices if links else []:
            cosines = None
            if encoding and not choice.is_literal:
                cosines = self._cosines(choice, links, state, encoding)
            for number, score in _scores(links, choice, in_pages, cosines).items():
                scores[number] = max(score, scores.get(number, score))
        return sorted(scores, key=lambda number: (-scores[number], number))

    def _cosines(
        self,
        query: Alternative,
        links: Sequence[PlacedLink],
        state: Hashable,
        opened: Callable[[], AbstractContextManager[Encoding | None]],
    ) -> Array | None:
        """None where the collection does without an encoder, or none can be had."""
        try:
            with opened() as encoding:
                if not encoding:
                    return None
                if not (last := self._last) or last[0] != state:
                    last = self._last = (state, LinkVectors.of(links, encoding))
                return last[1].cosines(query, encoding)
        except ModelError as error:
            log.warning("Bookmarks are searched by words only. %s", error)
            return None


def _scores(
    links: Sequence[PlacedLink],
    query: Alternative,
    in_pages: Callable[[Phrase], set[str]],
    cosines: Array | None,
) -> dict[int, float]:
    """By number, the links that match. `in_pages` gives the addresses whose pages hold a phrase."""
    titles = [f" {fold(' '.join([link.title, *link.bookmark.tags]))} " for link in links]
    rest = [
        f" {fold(' '.join([link.page.title, link.bookmark.note, link.url, *link.folder]))} "
        for link in links
    ]

    def holding(phrase: Phrase, texts: Sequence[str]) -> Array:
        wanted = _sought(phrase)
        return np.array([wanted in text for text in texts], dtype=bool)

    def anywhere(phrase: Phrase) -> Array:
        pages = in_pages(phrase)
        in_page = np.array([link.bookmark.url in pages for link in links], dtype=bool)
        return holding(phrase, titles) | holding(phrase, rest) | in_page

    found = np.all(list(map(anywhere, query.required)), axis=0)
    in_title = np.all([holding(phrase, titles) for phrase in query.required], axis=0)
    scores = WORDS_BONUS * found + TITLE_BONUS * in_title
    if cosines is not None:
        found |= cosines >= max(LEAST_COSINE, cosines.max() - LONGEST_LAG)
        scores += cosines
    for phrase in query.excluded:
        found &= ~anywhere(phrase)
    return {number: float(scores[number]) for number in np.flatnonzero(found).tolist()}


def _sought(phrase: Phrase) -> str:
    """As it stands in a folded text. A long word may go on, which finds its plural and compounds."""
    text = " ".join(phrase.words)
    if any(map(is_unspaced, text)):
        return fold(text)
    may_go_on = phrase.is_prefix or (
        len(phrase.words[-1]) >= SHORTEST_BEGINNING and not phrase.is_quoted
    )
    return f" {fold(text)}" if may_go_on else f" {fold(text)} "


def _translations(words: Sequence[str]) -> list[str]:
    """By the names of the packaged topics, or else by the lexicon."""
    typed = fold(" ".join(words))
    for topic in topic_vocabulary():
        if any(fold(topic[lang]) == typed for lang in TOPIC_LANGUAGES):
            return [topic[lang] for lang in TOPIC_LANGUAGES]
    reading = read_query(words)
    return [reading.text_in("en")] if reading.lang not in ("", "en") else []
