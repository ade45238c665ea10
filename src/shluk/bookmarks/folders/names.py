"""Naming folders as a person would: from packaged topics and the links' own phrases."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, members, unit_rows
from shluk.bookmarks.folders.phrases import Phrase, folder_phrases, phrase_key
from shluk.bookmarks.folders.texts import LinkText, topic_descriptions, topic_vocabulary
from shluk.bookmarks.records import UNSORTED, FolderPath

Encode = Callable[[Sequence[str]], Array]
# A phrase must be in this share of the links to rival a packaged name, or to narrow one.
RIVAL_SUPPORT, NARROWING_SUPPORT = 0.35, 0.2
SUPPORT_WEIGHT = 0.35
PACKAGED_BONUS = 0.14
VOTE_TEMPERATURE = 0.04
VOTE_WEIGHT = 0.5
# A broad topic also gets this part of the votes for the topics below it.
INHERITED_VOTES = 0.45
# A second choice may be this much worse, before the first is narrowed with a word instead.
SECOND_CHOICE = 0.1
TOPIC_CHOICES = 5
# Up to this many folders need no second level.
MOST_FLAT = 12
# A cluster that was split into more leaves than this is a top folder by itself.
MOST_SHARED_LEAVES = 4


@dataclass(frozen=True)
class NameOptions:
    """What one folder could be called."""

    # Scores and names, best first.
    names: list[tuple[float, str]]
    phrases: list[Phrase]
    # The broad packaged topic that it belongs under, if there is one in this language.
    parent: str = ""


def topic_vectors(encode: Encode) -> Array:
    described = encode(topic_descriptions()).astype(np.float32)
    return unit_rows(described - described.mean(axis=0))


@dataclass(frozen=True)
class Namer:
    texts: Sequence[LinkText]
    lang: str
    # Without an encoder, names come from the links' phrases alone.
    meaning: Array | None
    encode: Encode | None
    # The top folders that stay, whose names are not to be used again.
    taken: Sequence[str]

    def flat(self, leaves: Array) -> list[FolderPath]:
        return [(name,) for name in self._distinct(self._options(leaves), self.taken)]

    def tree(self, leaves: Array, clusters: Array) -> list[FolderPath]:
        """Each leaf's path. A leaf that is named like its top folder is that folder."""
        if leaves.max() < MOST_FLAT:
            return self.flat(leaves)
        options = self._options(leaves)
        cluster_of = np.zeros(len(options), dtype=np.int64)
        cluster_of[leaves] = clusters
        large = np.flatnonzero(np.bincount(cluster_of) > MOST_SHARED_LEAVES).tolist()
        for_clusters = self._options(clusters) if large else []
        own = dict(
            zip(large, self._distinct([for_clusters[n] for n in large], self.taken), strict=True)
        )
        below = defaultdict(list)
        for leaf, cluster in enumerate(cluster_of.tolist()):
            below[own.get(cluster) or options[leaf].parent].append(leaf)
        tops = [
            top for top, some in below.items() if top and top not in self.taken and len(some) > 1
        ]
        paths: dict[int, FolderPath] = {}
        for top in tops:
            names = self._distinct([options[leaf] for leaf in below[top]], ())
            paths |= {
                leaf: (top,) if name == top else (top, name)
                for leaf, name in zip(below[top], names, strict=True)
            }
        alone = [leaf for leaf in range(len(options)) if leaf not in paths]
        names = self._distinct([options[leaf] for leaf in alone], [*self.taken, *tops])
        paths |= {leaf: (name,) for leaf, name in zip(alone, names, strict=True)}
        return [paths[leaf] for leaf in range(len(options))]

    def _options(self, labels: Array) -> list[NameOptions]:
        folders = members(labels)
        phrases = folder_phrases([[self.texts[n] for n in some] for some in folders], self.lang)
        if self.meaning is None or self.encode is None:
            return [NameOptions([(p.support, p.text) for p in found], found) for found in phrases]
        vocabulary = topic_vocabulary()
        spoken = self.lang in vocabulary[0]
        packaged = [topic[self.lang if spoken else "en"] for topic in vocabulary]
        keys = [phrase_key(name, self.lang) for name in packaged]
        parents = np.array(
            [[topic["en"] for topic in vocabulary].index(each["parent"]) for each in vocabulary]
        )
        texts = list(dict.fromkeys([*packaged, *(p.text for found in phrases for p in found)]))
        raw = self.encode(texts).astype(np.float32)
        vectors = dict(zip(texts, unit_rows(raw - raw[: len(packaged)].mean(axis=0)), strict=True))
        topics = (
            2 * topic_vectors(self.encode) + np.stack([vectors[name] for name in packaged])
        ) / 3
        # Where the vocabulary lacks the language, its English names are the last resort.
        bonus = PACKAGED_BONUS if spoken else -2
        result = []
        for positions, found in zip(folders, phrases, strict=True):
            rows = self.meaning[positions]
            centre = unit_rows(rows.mean(axis=0, keepdims=True))[0]
            ballots = np.exp(rows @ topics.T / VOTE_TEMPERATURE)
            votes = (ballots / ballots.sum(axis=1, keepdims=True)).mean(axis=0)
            family = np.bincount(parents, votes, len(votes))
            support = {phrase.key: phrase.support for phrase in found}
            fit = (
                topics @ centre + bonus + VOTE_WEIGHT * np.maximum(votes, INHERITED_VOTES * family)
            )
            fit += SUPPORT_WEIGHT * np.array([support.get(key, 0) for key in keys])
            best = np.argsort(-fit, kind="stable")[:TOPIC_CHOICES]
            names = [(float(fit[n]), packaged[n]) for n in best]
            names += [
                (float(vectors[p.text] @ centre) + SUPPORT_WEIGHT * p.support, p.text)
                for p in found
                if not spoken or (p.support >= RIVAL_SUPPORT and p.key not in keys)
            ]
            names.sort(key=lambda each: (-round(each[0], 4), each[1]))
            result.append(NameOptions(names, found, packaged[parents[best[0]]] if spoken else ""))
        return result

    def _distinct(self, siblings: Sequence[NameOptions], taken: Sequence[str]) -> list[str]:
        """The surest folder chooses first."""
        used = {self._key(name) for name in [*taken, *UNSORTED]}
        names = [""] * len(siblings)
        for number in sorted(range(len(names)), key=lambda n: siblings[n].names[:1], reverse=True):
            wishes = _wishes(siblings[number])
            numbered = (f"{' '.join(wishes[0].split()[:2])} {n}" for n in range(2, len(used) + 3))
            names[number] = next(
                n for some in (wishes, numbered) for n in some if self._key(n) not in used
            )
            used.add(self._key(names[number]))
        return names

    def _key(self, name: str) -> tuple[str, ...]:
        return (*phrase_key(name, self.lang), *filter(str.isdigit, name.split()))


def _wishes(options: NameOptions) -> list[str]:
    """A folder's names in the order in which it would take them."""
    top, best = options.names[0] if options.names else (0, "Links")

    def narrowed(least_support: float) -> list[str]:
        return [
            f"{best}: {phrase.text}"
            for phrase in options.phrases
            if phrase.support >= least_support
            and len(f"{best} {phrase.text}".split()) <= 3
            and not any(word[:4].lower() in best.lower() for word in phrase.text.split())
        ]

    close = [name for score, name in options.names if score >= top - SECOND_CHOICE]
    return [
        best,
        *close,
        *narrowed(NARROWING_SUPPORT),
        *(name for _, name in options.names),
        *narrowed(0),
    ]
