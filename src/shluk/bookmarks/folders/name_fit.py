"""How well a name fits a group of links: what is measured, and what that is worth."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.bookmarks.folders.texts import topic_prompt
from shluk.bookmarks.folders.topics import Encoding, TopicSpace, topic_lineages
from shluk.buckets import by_key
from shluk.encode.centres import MEAN_DAMPING

# So much of the collection's mean is taken off. All of it would hide a theme that most links share.
COLLECTION_MEAN_SHARE = 0.5
# A name is counted for each link that has it among so many nearest topics.
RANKS = (1, 3, 12)


class Fit(NamedTuple):
    """A name is as near to a link as the nearest topic that it covers."""

    # The shares of the links by `RANKS`.
    nearest: float
    near: float
    fairly_near: float
    # The mean cosine of the links to it, and how far that falls short of their nearest topics.
    cosine: float
    shortfall: float
    # The cosine of the name itself to the group's centre, and how far it is behind the best topic.
    centre_cosine: float
    centre_shortfall: float
    # The share of the links that hold its very words.
    written: float
    # The logarithm of the number of topics that it covers.
    breadth: float
    is_phrase: float
    is_pair: float
    constant: float = 1


# A logistic regression on model-labelled names: see benchmarks/fit_names.py.
WEIGHTS = Fit(
    nearest=1.9,
    near=1.9,
    fairly_near=0.21,
    cosine=-3.79,
    shortfall=2.43,
    centre_cosine=4.93,
    centre_shortfall=-0.25,
    written=0.9,
    breadth=0.44,
    is_phrase=0.45,
    is_pair=-1.19,
    constant=-3.8,
)


def merit(fit: Fit) -> float:
    """From 0 for a name that is surely bad to 1 for one that is surely good."""
    return float(1 / (1 + np.exp(-np.dot(WEIGHTS, fit))))


class Meanings:
    """Where links and names lie among the packaged topics."""

    def __init__(self, vectors: Array, space: TopicSpace, encoding: Encoding) -> None:
        self.space, self._encoding = space, encoding
        rows = space.centred(vectors)
        mean = rows.sum(axis=0) / (len(rows) + MEAN_DAMPING)
        self.rows = unit_rows(rows - COLLECTION_MEAN_SHARE * mean)
        self.vector_of: dict[str, Array] = {}

    def learn(self, names: Sequence[str]) -> None:
        if new := [name for name in dict.fromkeys(names) if name not in self.vector_of]:
            vectors = self.space.centred(self._encoding.encode(list(map(topic_prompt, new))))
            self.vector_of.update(zip(new, vectors, strict=True))


class GroupMeaning:
    """One group's links among the topics, against which names are measured."""

    def __init__(self, meanings: Meanings, group: Array) -> None:
        self._meanings, self._rows = meanings, meanings.rows[group]
        self._centre = unit_rows(self._rows.mean(axis=0, keepdims=True))[0]
        self.centre_cosines = meanings.space.rows @ self._centre
        cosines = meanings.space.rows @ self._rows.T
        self._bars = -np.sort(-cosines, axis=0)[np.array(RANKS) - 1]
        # Topics by links: the cosine of the topic, or of the nearest one below it.
        self.covering = _with_narrower(cosines)

    def of_topics(self, topics: Sequence[int], written: float) -> Fit:
        """Of one topic, or of two together."""
        listed = list(topics)
        centre_cosine = float(self.centre_cosines[listed].mean())
        breadth = float(np.log(topic_breadths()[listed].sum()))
        return self._fit(
            self.covering[listed].max(axis=0),
            centre_cosine,
            written,
            breadth,
            False,
            len(listed) > 1,
        )

    def of_phrase(self, phrase: str, written: float) -> Fit:
        vector = self._meanings.vector_of[phrase]
        return self._fit(self._rows @ vector, float(vector @ self._centre), written, 0, True, False)

    def is_near(self) -> Array:
        """Topics by links: whether the topic covers one of the link's near ones."""
        return self.covering >= self._bars[1]

    def _fit(
        self,
        cosines: Array,
        centre_cosine: float,
        written: float,
        breadth: float,
        is_phrase: bool,
        is_pair: bool,
    ) -> Fit:
        nearest, near, fairly_near = (cosines >= self._bars).mean(axis=1).tolist()
        return Fit(
            nearest=nearest,
            near=near,
            fairly_near=fairly_near,
            cosine=float(cosines.mean()),
            shortfall=float(np.maximum(self._bars[0] - cosines, 0).mean()),
            centre_cosine=centre_cosine,
            centre_shortfall=float(self.centre_cosines.max()) - centre_cosine,
            written=written,
            breadth=breadth,
            is_phrase=is_phrase,
            is_pair=is_pair,
        )


@cache
def topic_breadths() -> Array:
    return np.bincount([topic for lineage in topic_lineages() for topic in lineage])


def _with_narrower(cosines: Array) -> Array:
    covering = cosines.copy()
    for broad, narrower in _narrower_topics().items():
        covering[broad] = cosines[narrower].max(axis=0)
    return covering


@cache
def _narrower_topics() -> dict[int, list[int]]:
    """For each topic that has any: itself, and all below it."""
    below = by_key((broad, lineage[0]) for lineage in topic_lineages() for broad in lineage)
    return {broad: narrower for broad, narrower in below.items() if len(narrower) > 1}
