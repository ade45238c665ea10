"""Finding saved links by their words and by meaning."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial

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
from shluk.bookmarks.records import PlacedLink, is_unsorted
from shluk.errors import ModelError
from shluk.library.search.link_texts import PagesWith, all_parts, candidates, title_parts
from shluk.library.search.words import WordSearch
from shluk.progress import advise
from shluk.text.languages import detect_language
from shluk.text.lexicon import LANGUAGES, interpret
from shluk.text.query import Alternative, Phrase, parse_query
from shluk.text.spelling import fold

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
        is_filed = np.array([bool(link.folder) and not is_unsorted(link.folder) for link in links])[
            :, None
        ]
        by_text = space.centred(encoding.encode([text.prompt for text in texts]))
        return cls(unit_rows(by_text + FOLDER_WEIGHT * is_filed * folders[codes(names)]), space)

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
        pages_with: PagesWith | None = None,
    ) -> list[int]:
        """The numbers of the links that match. `state` is equal only for equal links."""
        choices, scores = parse_query(query), dict[int, float]()
        for choice in choices if links else []:
            cosines = None
            if encoding and not choice.is_literal:
                cosines = self._cosines(choice, links, state, encoding)
            for number, score in _scores(links, choice, pages_with, cosines).items():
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
            advise(f"Bookmarks are searched by words only. {error.cause}", error.advice)
            return None


def _scores(
    links: Sequence[PlacedLink],
    query: Alternative,
    pages_with: PagesWith | None,
    cosines: Array | None,
) -> dict[int, float]:
    """By number, the links that match."""
    found = _holding(query.required, dict(enumerate(links)), all_parts, pages_with)
    in_title = _holding(query.required, {n: links[n] for n in found}, title_parts)
    scores = {n: WORDS_BONUS + TITLE_BONUS * (n in in_title) for n in found}
    if cosines is not None:
        near = np.flatnonzero(cosines >= max(LEAST_COSINE, cosines.max() - LONGEST_LAG))
        scores = {n: scores.get(n, 0) + float(cosines[n]) for n in {*found, *near.tolist()}}
    for phrase in query.excluded:
        unwanted = _holding([phrase], {n: links[n] for n in scores}, all_parts, pages_with)
        scores = {n: score for n, score in scores.items() if n not in unwanted}
    return scores


def _holding(
    phrases: Sequence[Phrase],
    links: Mapping[int, PlacedLink],
    parts_of: Callable[[PlacedLink], list[str]],
    pages_with: PagesWith | None = None,
) -> Set[int]:
    words = [word for phrase in phrases for word in phrase.words]
    search = WordSearch(partial(candidates, links, parts_of, pages_with, interpret(words).lang))
    return search.holding_all(phrases, {*LANGUAGES, detect_language(" ".join(words))}).keys()


def _translations(words: Sequence[str]) -> list[str]:
    """By the names of the packaged topics, or else by the lexicon."""
    typed = fold(" ".join(words))
    for topic in topic_vocabulary():
        if any(fold(topic[lang]) == typed for lang in TOPIC_LANGUAGES):
            return [topic[lang] for lang in TOPIC_LANGUAGES]
    interpretation = interpret(words)
    return [interpretation.text_in("en")] if interpretation.lang not in ("", "en") else []
