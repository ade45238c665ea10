"""Naming folders as a person would: from packaged topics and the links' own phrases."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array, members, unit_rows
from shluk.bookmarks.folders.phrases import Phrase, folder_phrases, phrase_key
from shluk.bookmarks.folders.texts import LinkText
from shluk.bookmarks.folders.topics import Topics, packaged_topics, topic_descriptions
from shluk.bookmarks.records import UNSORTED, FolderPath

Encode = Callable[[Sequence[str]], Array]

# A phrase must be in this share of the links to rival a packaged name, or to narrow one.
RIVAL_SUPPORT = 0.35
NARROWING_SUPPORT = 0.2
# A name's score is its cosine to the folder, plus its support and its votes at these weights.
SUPPORT_WEIGHT = 0.35
VOTE_WEIGHT = 0.5
PACKAGED_BONUS = 0.14
# Where the vocabulary lacks the language, its English names are the last resort.
UNTRANSLATED_BONUS = -2
# In a topic's vector, its description counts this many times as much as its name.
DESCRIPTION_WEIGHT = 2
VOTE_TEMPERATURE = 0.04
# A broad topic also gets this part of the votes for the topics below it.
INHERITED_VOTES = 0.45
TOPIC_CHOICES = 5

# A second choice may be this much worse, before the first is narrowed with a word instead.
SECOND_CHOICE = 0.1
MOST_NAME_WORDS = 3
# A word does not narrow a name that already holds this many of its first letters.
REPEATED_LETTERS = 4
FALLBACK_NAME = "Links"

# Up to this many folders need no second level.
MOST_FLAT = 12
# A cluster that was split into more leaves than this is a top folder by itself.
MOST_SHARED_LEAVES = 4


class ScoredName(NamedTuple):
    score: float
    text: str


@dataclass(frozen=True)
class NameOptions:
    """What one folder could be called."""

    # Best first.
    names: list[ScoredName]
    phrases: list[Phrase]
    # The broad packaged topic that it belongs under, if there is one in this language.
    parent: str = ""


def topic_vectors(encode: Encode) -> Array:
    """The centred vectors of the packaged topics' descriptions."""
    described = encode(topic_descriptions()).astype(np.float32)
    return unit_rows(described - described.mean(axis=0))


@dataclass(frozen=True)
class Namer:
    """Gives clusters of links their paths, so that no two side by side have the same name."""

    texts: Sequence[LinkText]
    lang: str
    # Without an encoder, names come from the links' phrases alone.
    meaning: Array | None
    encode: Encode | None
    # The top folders that stay, whose names are not to be used again.
    taken: Sequence[str]

    def flat(self, leaves: Array) -> list[FolderPath]:
        """Each leaf's path, as a top folder."""
        names = self._distinct(self._options(leaves), self.taken)
        return [(name,) for name in names]

    def tree(self, leaves: Array, clusters: Array) -> list[FolderPath]:
        """Each leaf's path. A leaf that is named like its top folder is that folder."""
        if leaves.max() < MOST_FLAT:
            return self.flat(leaves)
        options = self._options(leaves)
        top_folders = self._top_folders(leaves, clusters, options)
        paths: dict[int, FolderPath] = {}
        for top, children in top_folders.items():
            for leaf, name in self._distinct_among(children, options, taken=()).items():
                paths[leaf] = (top,) if name == top else (top, name)
        alone = [leaf for leaf in range(len(options)) if leaf not in paths]
        for leaf, name in self._distinct_among(alone, options, [*self.taken, *top_folders]).items():
            paths[leaf] = (name,)
        return [paths[leaf] for leaf in range(len(options))]

    def _top_folders(
        self, leaves: Array, clusters: Array, options: Sequence[NameOptions]
    ) -> dict[str, list[int]]:
        """By name, the leaves of each top folder that has several: a large cluster, or a broad topic."""
        cluster_of_leaf = np.zeros(len(options), dtype=np.int64)
        cluster_of_leaf[leaves] = clusters
        large = np.flatnonzero(np.bincount(cluster_of_leaf) > MOST_SHARED_LEAVES).tolist()
        cluster_names = {}
        if large:
            cluster_names = self._distinct_among(large, self._options(clusters), self.taken)
        by_top = defaultdict(list)
        for leaf, cluster in enumerate(cluster_of_leaf.tolist()):
            top = cluster_names.get(cluster, options[leaf].parent)
            if top and top not in self.taken:
                by_top[top].append(leaf)
        return {top: children for top, children in by_top.items() if len(children) > 1}

    def _options(self, labels: Array) -> list[NameOptions]:
        """For each label, what the folder of its links could be called."""
        folders = members(labels)
        folder_texts = [[self.texts[position] for position in folder] for folder in folders]
        phrases_by_folder = folder_phrases(folder_texts, self.lang)
        if self.meaning is None or self.encode is None:
            return [_phrase_options(phrases) for phrases in phrases_by_folder]
        all_phrases = list(chain.from_iterable(phrases_by_folder))
        scorer = _NameScorer(packaged_topics(self.lang), all_phrases, self.encode)
        return [
            scorer.options(self.meaning[folder], phrases)
            for folder, phrases in zip(folders, phrases_by_folder, strict=True)
        ]

    def _distinct_among(
        self, siblings: Sequence[int], options: Sequence[NameOptions], taken: Sequence[str]
    ) -> dict[int, str]:
        names = self._distinct([options[sibling] for sibling in siblings], taken)
        return dict(zip(siblings, names, strict=True))

    def _distinct(self, siblings: Sequence[NameOptions], taken: Sequence[str]) -> list[str]:
        """A name for each folder, unlike the others' and those `taken`. The surest chooses first."""
        used = {self._key(name) for name in [*taken, *UNSORTED]}
        names = [""] * len(siblings)
        # A slice, since a folder may have no scored name at all.
        surest_first = sorted(
            range(len(siblings)), key=lambda sibling: siblings[sibling].names[:1], reverse=True
        )
        for sibling in surest_first:
            names[sibling] = self._first_unused(_candidate_names(siblings[sibling]), used)
            used.add(self._key(names[sibling]))
        return names

    def _first_unused(self, candidates: Sequence[str], used: set[tuple[str, ...]]) -> str:
        """The first candidate that is free, or else the best one with a number."""
        base = " ".join(candidates[0].split()[: MOST_NAME_WORDS - 1])
        numbered = (f"{base} {number}" for number in range(2, len(used) + 3))
        return next(name for name in chain(candidates, numbered) if self._key(name) not in used)

    def _key(self, name: str) -> tuple[str, ...]:
        """What two names share if they count as the same: their stems and their numbers."""
        return (*phrase_key(name, self.lang), *filter(str.isdigit, name.split()))


class _NameScorer:
    """Scores packaged topics and phrases as a folder's name, by the encoder's vectors."""

    def __init__(self, topics: Topics, phrases: Sequence[Phrase], encode: Encode) -> None:
        self.topics = topics
        names = list(dict.fromkeys([*topics.names, *(phrase.text for phrase in phrases)]))
        raw = encode(names).astype(np.float32)
        centred = unit_rows(raw - raw[: len(topics.names)].mean(axis=0))
        self.vector_of_name: Mapping[str, Array] = dict(zip(names, centred, strict=True))
        named = np.stack([self.vector_of_name[name] for name in topics.names])
        described = topic_vectors(encode)
        self.topic_rows = (DESCRIPTION_WEIGHT * described + named) / (DESCRIPTION_WEIGHT + 1)

    def options(self, links: Array, phrases: list[Phrase]) -> NameOptions:
        """The options of a folder whose links have these vectors and phrases."""
        topics = self.topics
        centre = unit_rows(links.mean(axis=0, keepdims=True))[0]
        scores = self._topic_scores(links, centre, phrases)
        best_topics = np.argsort(-scores, kind="stable")[:TOPIC_CHOICES]
        names = [ScoredName(float(scores[topic]), topics.names[topic]) for topic in best_topics]
        for phrase in phrases:
            is_rival = phrase.support >= RIVAL_SUPPORT and phrase.key not in topics.keys
            if is_rival or not topics.translated:
                cosine = float(self.vector_of_name[phrase.text] @ centre)
                names.append(ScoredName(cosine + SUPPORT_WEIGHT * phrase.support, phrase.text))
        names.sort(key=lambda name: (-round(name.score, 4), name.text))
        parent = topics.names[topics.parents[best_topics[0]]] if topics.translated else ""
        return NameOptions(names, phrases, parent)

    def _topic_scores(self, links: Array, centre: Array, phrases: Sequence[Phrase]) -> Array:
        bonus = PACKAGED_BONUS if self.topics.translated else UNTRANSLATED_BONUS
        support = {phrase.key: phrase.support for phrase in phrases}
        scores = self.topic_rows @ centre + bonus + VOTE_WEIGHT * self._votes(links)
        scores += SUPPORT_WEIGHT * np.array([support.get(key, 0) for key in self.topics.keys])
        return scores

    def _votes(self, links: Array) -> Array:
        """Each topic's share of the votes, where a link spreads one over the topics closest to it."""
        likeness = np.exp(links @ self.topic_rows.T / VOTE_TEMPERATURE)
        votes = (likeness / likeness.sum(axis=1, keepdims=True)).mean(axis=0)
        with_children = np.bincount(self.topics.parents, votes, len(votes))
        return np.maximum(votes, INHERITED_VOTES * with_children)


def _phrase_options(phrases: list[Phrase]) -> NameOptions:
    return NameOptions([ScoredName(phrase.support, phrase.text) for phrase in phrases], phrases)


def _candidate_names(options: NameOptions) -> list[str]:
    """A folder's names in the order in which it would take them."""
    best = options.names[0] if options.names else ScoredName(0, FALLBACK_NAME)
    close_to_best = [
        name.text for name in options.names if name.score >= best.score - SECOND_CHOICE
    ]
    return [
        best.text,
        *close_to_best,
        *_narrowed(best.text, options.phrases, NARROWING_SUPPORT),
        *(name.text for name in options.names),
        *_narrowed(best.text, options.phrases, least_support=0),
    ]


def _narrowed(name: str, phrases: Sequence[Phrase], least_support: float) -> list[str]:
    """The name with each phrase that adds to it and keeps it short, as in "Sport: Tennis"."""
    narrowed = []
    for phrase in phrases:
        words = phrase.text.split()
        is_short = len(name.split()) + len(words) <= MOST_NAME_WORDS
        repeats_name = any(word[:REPEATED_LETTERS].lower() in name.lower() for word in words)
        if phrase.support >= least_support and is_short and not repeats_name:
            narrowed.append(f"{name}: {phrase.text}")
    return narrowed
