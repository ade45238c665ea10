"""The chance that a folder's name is true of a link. One small network decides it for every name."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from shluk.arrays import Array, members, membership, unit_rows
from shluk.bookmarks.folders.clusters import fit_scores
from shluk.bookmarks.folders.networks import NAME_CHECK, odds, shipped_network
from shluk.bookmarks.folders.phrases import PhraseKey, phrase_key
from shluk.bookmarks.folders.sites import Bearing
from shluk.bookmarks.folders.texts import LinkText, topic_prompt
from shluk.bookmarks.folders.topics import (
    Encoding,
    TopicSpace,
    topic_cover,
    topic_lineages,
    topic_numbers,
    topic_vocabulary,
    topics_within,
)
from shluk.buckets import by_key

NEIGHBOURS, COMPARED_AT_ONCE = 8, 1000
READ_CHARACTERS = 300
_TINY = 1e-4


class Name(NamedTuple):
    """A packaged topic by its number, or else a phrase of the links."""

    topic: int = -1
    phrase: str = ""


class Truth:
    """What a collection's links say of any name. `clusters` numbers the groups that they fall into."""

    def __init__(
        self,
        texts: Sequence[LinkText],
        vectors: Array,
        clusters: Array,
        space: TopicSpace,
        encoding: Encoding,
    ) -> None:
        self._texts, self._space, self._encoding = texts, space, encoding
        self._rows, self._clusters = space.centred(vectors), clusters
        self._fit = fit_scores(self._rows, clusters)
        self._sums = membership(clusters) @ self._rows
        self._sizes = np.bincount(clusters)
        # Links by topics: the chance that the link is of just that topic.
        self.own = space.chances(texts, vectors)
        # The same, of that topic or one below it.
        self.under = self.own @ topic_cover().T
        self._cluster_under = membership(clusters) @ self.under
        self.prevalence = self.under.mean(axis=0)
        self._neighbours = _neighbours(self._rows, clusters)
        self._holders = _holders(texts)
        self._of_links = _link_features(texts, self._rows, self.own, space)
        self._stated = np.array([topic_numbers().get(text.known.topic, -1) for text in texts])
        self._phrase_vectors: dict[str, Array] = {}

    def learn(self, phrases: Sequence[str]) -> None:
        """Encode many phrases together, before they are asked about."""
        if new := [text for text in dict.fromkeys(phrases) if text not in self._phrase_vectors]:
            vectors = self._space.centred(self._encoding.encode(list(map(topic_prompt, new))))
            self._phrase_vectors.update(zip(new, vectors, strict=True))

    def cosine(self, links: Array, phrase: str) -> float:
        """Between a phrase and the centre of these links."""
        centre = unit_rows(self._rows[links].mean(axis=0, keepdims=True))[0]
        return float(centre @ self._phrase_vectors[phrase])

    def chances(self, links: Array, name: Name) -> Array:
        network = shipped_network(NAME_CHECK)
        # Some names, such as "Online tools", are true of more than they seem to be.
        leeway = 0 if name.phrase else network["topic_biases"][name.topic]
        return expit(odds(network, self.features(links, name)) + leeway)

    def features(self, links: Array, name: Name) -> Array:
        vector = self._phrase_vectors[name.phrase] if name.phrase else self._space.rows[name.topic]
        # A phrase stands in for the topic that is nearest to it.
        topic = int((self._space.rows @ vector).argmax()) if name.phrase else name.topic
        lineage, covered = topic_lineages()[topic], topics_within(topic)
        rows, clusters, stated = self._rows[links], self._clusters[links], self._stated[links]
        others = np.maximum(self._sizes[clusters] - 1, 1)
        cosines = rows @ vector
        columns = [
            cosines,
            (rows @ self._space.rows[covered].T).max(axis=1),
            (self._sums[clusters] @ vector - cosines) / others,
            self._fit[links],
            np.log(self.own[links, topic] + _TINY),
        ]
        for level in (topic, lineage[min(1, len(lineage) - 1)], lineage[-1]):
            under = self.under[links, level]
            among_others = (self._cluster_under[clusters, level] - under).clip(0) / others
            columns += [under, np.log(under + _TINY), among_others, np.log(among_others + _TINY)]
            columns.append(np.full(len(links), np.log(self.prevalence[level] + _TINY)))
        near, closeness = self._neighbours[0][links], self._neighbours[1][links]
        weights = closeness / closeness.sum(axis=1, keepdims=True)
        for level in (topic, lineage[-1]):
            among_near = (weights * self.under[near, level]).sum(axis=1)
            columns += [among_near, np.log(among_near + _TINY)]
        columns.append(np.sqrt(closeness).mean(axis=1))
        is_stated = np.isin(stated, covered)
        in_family = np.isin(stated, topics_within(lineage[-1]))
        bearings = self._of_links[links, : len(Bearing) - 1].T
        columns += [*(bearings * is_stated), *(bearings * in_family), np.isin(stated, lineage[1:])]
        own_words, hints = (_keys(name.phrase), []) if name.phrase else _topic_words(topic)
        columns += [self._holding(links, own_words), self._holding(links, hints)]
        of_name = [
            bool(name.phrase),
            len(lineage) == 1 and not name.phrase,
            0 if name.phrase else np.log(len(covered)),
            float(self._space.rows[topic] @ vector),
        ]
        repeated = np.tile(np.array(of_name, dtype=np.float32), (len(links), 1))
        return np.column_stack([*columns, repeated, self._of_links[links]]).astype(np.float32)

    def _holding(self, links: Array, phrases: Sequence[PhraseKey]) -> Array:
        """The largest share of the words of any of these phrases that each link has."""
        shares = np.zeros(len(links))
        for words in phrases:
            holders = [self._holders[word] for word in words if word in self._holders]
            if holders:
                held = sum(_are_among(links, sorted_links) for sorted_links in holders)
                shares = np.maximum(shares, held / len(words))
        return shares


def _are_among(links: Array, sorted_links: Array) -> Array:
    places = np.searchsorted(sorted_links, links).clip(max=len(sorted_links) - 1)
    return sorted_links[places] == links


def _neighbours(rows: Array, clusters: Array) -> tuple[Array, Array]:
    """For each link, the nearest others of its cluster, and how close they are. It fills gaps itself."""
    near = np.repeat(np.arange(len(rows))[:, None], NEIGHBOURS, axis=1)
    closeness = np.full(near.shape, _TINY, dtype=np.float32)
    for cluster in members(clusters):
        for part in np.array_split(cluster, len(cluster) // COMPARED_AT_ONCE + 1):
            cosines = rows[part] @ rows[part].T
            np.fill_diagonal(cosines, -1)
            best = np.argsort(-cosines, axis=1, kind="stable")[:, :NEIGHBOURS]
            near[part, : best.shape[1]] = part[best]
            closeness[part, : best.shape[1]] += np.take_along_axis(cosines, best, 1).clip(0) ** 2
    return near, closeness


def _holders(texts: Sequence[LinkText]) -> dict[str, Array]:
    """For each stem, the links whose opening has it."""
    openings = (text.prompt.removeprefix(topic_prompt(""))[:READ_CHARACTERS] for text in texts)
    stems = (set(phrase_key(opening, "en")) for opening in openings)
    by_stem = by_key((stem, link) for link, own in enumerate(stems) for stem in own)
    return {stem: np.array(links) for stem, links in by_stem.items()}


def _link_features(texts: Sequence[LinkText], rows: Array, own: Array, space: TopicSpace) -> Array:
    """How much each link says at all. The bearings of its site come first."""
    bearings = [bearing for bearing in Bearing if bearing is not Bearing.NONE]
    described = [
        [
            *(text.known.bearing is bearing for bearing in bearings),
            text.known.is_named,
            np.log1p(min(len(text.headings.encode()), 100)),
            np.log1p(min(len(text.body.encode()), 300)),
            np.log1p(min(len(text.address), 60)),
        ]
        for text in texts
    ]
    entropy = -(own * np.log(own + _TINY**2)).sum(axis=1)
    nearest = (rows @ space.rows.T).max(axis=1)
    return np.column_stack(
        [np.array(described, dtype=np.float32), entropy, own.max(axis=1), nearest]
    )


def _keys(*phrases: str) -> list[PhraseKey]:
    return [key for phrase in phrases if (key := phrase_key(phrase, "en"))]


@cache
def _topic_words(topic: int) -> tuple[list[PhraseKey], list[PhraseKey]]:
    """Its names, and its hints with the names of the topics below it."""
    vocabulary = topic_vocabulary()
    row = vocabulary[topic]
    names = [part for lang in ("en", "cs", "de", "fr", "zh") for part in row[lang].split(" and ")]
    below = (vocabulary[other]["en"] for other in topics_within(topic))
    return _keys(*names), _keys(*row["hints"].split(","), *below)
