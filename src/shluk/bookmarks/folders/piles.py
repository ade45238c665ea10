"""The unsorted links in small piles, each with the folders that it might go to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from shluk.arrays import Array, codes
from shluk.bookmarks.folders.filing import SUGGESTIONS, rankings
from shluk.bookmarks.folders.names import name_key
from shluk.bookmarks.folders.texts import language_of_names, texts_of, with_languages
from shluk.bookmarks.folders.topics import Encoding, topic_names, topic_space
from shluk.bookmarks.folders.vectors import LinkRows, described
from shluk.bookmarks.records import FolderPath, PlacedLink, is_unsorted
from shluk.bookmarks.settings import BookmarkSettings

LARGEST_PILE = 6
# Links lie in one pile if they are this alike, or if sorting suggested the same folder for them.
LEAST_LIKENESS = 0.35
# A topic is offered as a new folder if it is the likeliest of a pile's links by this much on average.
LEAST_TOPIC_CHANCE = 0.35


@dataclass(frozen=True)
class Pile:
    links: tuple[PlacedLink, ...]
    # The likeliest first.
    folders: tuple[FolderPath, ...]
    # One that does not exist yet, or nothing.
    new_folder: FolderPath = ()

    @property
    def top(self) -> FolderPath:
        """Where a new folder for these links belongs: on the toolbar, or at the top."""
        return _top_of(self.links[0])


@dataclass(frozen=True)
class Likenesses:
    """What is known of a collection's links wherever they lie, and so outlasts any move."""

    rows: LinkRows
    # For each link, the name of its likeliest topic and the chance of that.
    topics: Sequence[tuple[str, float]]

    @classmethod
    def of(
        cls, links: Sequence[PlacedLink], settings: BookmarkSettings, encoding: Encoding | None
    ) -> "Likenesses":
        texts = texts_of([link.bookmark for link in links], [link.page for link in links])
        texts = with_languages(texts)
        rows, _, vectors = described(texts, settings, encoding)
        if encoding is None or vectors is None:
            return cls(rows.unit(), [("", 0)] * len(links))
        lang = language_of_names(texts, settings.langs)
        space, names = topic_space(encoding), topic_names(lang)
        chances = space.chances(texts, vectors)
        # Of a page called "Login", only the host's name is read, and that is no ground for a new folder.
        chances[[not (text.headings or text.body or text.known.topic) for text in texts]] = 0
        return cls(rows.unit(), [(names[row.argmax()], float(row.max())) for row in chances])


def piles(links: Sequence[PlacedLink], known: Likenesses, limit: int, offset: int) -> list[Pile]:
    """The surest come first. Their folders follow from where the other links lie now."""
    waiting = [n for n, link in enumerate(links) if link.is_undecided]
    waiting.sort(key=lambda number: -links[number].score)
    found = list(islice(_piled(waiting, links, known.rows), offset, offset + limit))
    shown = [number for pile in found for number in pile]
    likeliest = dict(zip(shown, _likeliest_folders(shown, links, known.rows), strict=True))
    in_use = {name_key(name) for folder in {link.folder for link in links} for name in folder}
    result = []
    for pile in found:
        votes, topics = Counter[FolderPath](), dict[str, float]()
        for number in pile:
            votes.update({path: SUGGESTIONS - rank for rank, path in enumerate(likeliest[number])})
            name, chance = known.topics[number]
            topics[name] = topics.get(name, 0) + chance / len(pile)
        topic = max(topics, key=topics.__getitem__)
        is_offered = topics[topic] >= LEAST_TOPIC_CHANCE and name_key(topic) not in in_use
        result.append(
            Pile(
                tuple(links[number] for number in pile),
                tuple(path for path, _ in votes.most_common(SUGGESTIONS)),
                (*_top_of(links[pile[0]]), topic) if is_offered else (),
            )
        )
    return result


def _piled(waiting: list[int], links: Sequence[PlacedLink], rows: LinkRows) -> Iterator[list[int]]:
    own, is_free = rows[np.array(waiting, dtype=np.int64)], np.ones(len(waiting), dtype=bool)
    suggested = codes(links[number].suggestions[:1] or number for number in waiting)
    for first in (place for place in range(len(waiting)) if is_free[place]):
        likeness: Array = own[np.array([first])].likeness(own)[0]
        likeness[first] = np.inf
        near = np.flatnonzero(
            is_free & ((likeness >= LEAST_LIKENESS) | (suggested == suggested[first]))
        )
        pile = near[np.argsort(-likeness[near], kind="stable")[:LARGEST_PILE]]
        is_free[pile] = False
        yield [waiting[place] for place in pile.tolist()]


def _likeliest_folders(
    shown: Sequence[int], links: Sequence[PlacedLink], rows: LinkRows
) -> list[list[FolderPath]]:
    filed = [
        number for number, link in enumerate(links) if link.is_written and link.as_filed.takes_links
    ]
    if not (filed and shown):
        return [[] for _ in shown]
    paths = list(dict.fromkeys(links[number].folder for number in filed))
    folders = codes(links[number].folder for number in filed)
    ranked = rankings(rows[np.array(filed)], folders, rows[np.array(shown)])
    return [[paths[folder] for folder in ranking.best] for ranking in ranked]


def _top_of(link: PlacedLink) -> FolderPath:
    if is_unsorted(link.folder):
        return link.folder[:-1]
    return link.folder if link.bookmark.is_on_toolbar else ()
