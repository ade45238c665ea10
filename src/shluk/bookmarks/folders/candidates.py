"""What a group of links could be called: a packaged topic or two, its own phrase, or its owner's folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array
from shluk.bookmarks.folders.name_fit import Fit, GroupMeaning, Meanings, merit
from shluk.bookmarks.folders.phrases import Phrase, Phrases
from shluk.bookmarks.folders.texts import LinkText
from shluk.bookmarks.folders.topics import broad_topics, has_topics, topic_lineages, topic_names
from shluk.bookmarks.records import FolderPath
from shluk.progress import track

# Below this merit, a name is not taken to be true of a group.
LEAST_MERIT = 0.5
MOST_NAME_WORDS = 3
# The topics that are measured: so many nearest to the group's centre, and as many that cover most links.
TOPICS_TRIED = 4
# A topic must be fairly near to this share of the links, and a doubtful one near to that.
LEAST_FAIRLY_NEAR = 0.5
LEAST_NEAR = 0.35
# Meaningless titles lie nearest to some broad topic too, but far from it.
LEAST_CENTRE_COSINE = 0.2
# A phrase is measured if this share of the links hold it.
LEAST_PHRASE_SHARE = 0.25
# Two topics can name a group together, if each covers this share of it that the other does not.
LEAST_OWN_SHARE = 0.25
# The share of a group that must be of one folder of the owner's, or of one site; and of one broad topic.
MOST = 0.6
PARENT_SHARE = 0.7
# The owner's folder names a group that holds this share of it, or else must fit like a phrase.
WHOLE_FOLDER_SHARE = 0.5
# Below this cosine to the group, the owner's name, as "Later" or "New folder", is no subject.
LEAST_OWNERS_COSINE = 0.12
# Where the vocabulary lacks the reader's language, its English names are the last resort.
UNTRANSLATED_FACTOR = 0.7


class Name(NamedTuple):
    text: str
    merit: float
    fit: Fit | None = None
    # Of a packaged topic: the broadest one that it belongs to.
    broad: str = ""

    @property
    def key(self) -> str:
        return name_key(self.text)


def name_key(name: str) -> str:
    """What two names share if they count as the same."""
    return " ".join(word.removesuffix("s") for word in name.casefold().split())


@dataclass(frozen=True)
class Candidates:
    # The best first, whether or not they are true.
    names: Sequence[Name]
    phrases: Sequence[Phrase]
    # The site of which it has most links, and little else.
    site: str = ""
    # The broad topics that cover most of it, the widest first.
    parents: Sequence[str] = ()

    @property
    def merit(self) -> float:
        return self.names[0].merit if self.names else 0

    @property
    def has_theme(self) -> bool:
        return self.merit >= LEAST_MERIT


class NameFinder:
    """Without `meanings`, names come from the links' phrases and folders alone."""

    def __init__(self, texts: Sequence[LinkText], lang: str, meanings: Meanings | None) -> None:
        self._texts, self._lang, self._meanings = texts, lang, meanings
        self._phrases, self._topic_names = Phrases(texts, lang), topic_names(lang)
        self._folder_sizes = _folder_counts(texts)
        self._site_sizes = Counter(text.site for text in texts)

    def candidates(self, groups: Sequence[Array]) -> list[Candidates]:
        """For each group of positions."""
        phrases = list(map(self._phrases.of, groups))
        folders = list(map(self._owners_folders, groups))
        if self._meanings:
            common = (
                phrase.text
                for found in phrases
                for phrase in found
                if phrase.share >= LEAST_PHRASE_SHARE
            )
            self._meanings.learn([*common, *(path[-1] for paths in folders for path in paths)])
        each = track(zip(groups, phrases, folders, strict=True), "Naming folders", len(groups))
        return [self._candidates(*about_group) for about_group in each]

    def _candidates(
        self, group: Array, phrases: list[Phrase], folders: dict[FolderPath, float]
    ) -> Candidates:
        ((site, count),) = Counter(self._texts[position].site for position in group).most_common(1)
        if count < max(MOST * len(group), MOST * self._site_sizes[site], 2):
            site = ""
        if not self._meanings:
            names = [
                Name(path[-1], 1 + share)
                for path, share in folders.items()
                if share >= WHOLE_FOLDER_SHARE
            ]
            names += [Name(phrase.text, LEAST_MERIT + phrase.merit) for phrase in phrases]
            return Candidates(_best_first(names), phrases, site)
        meaning = GroupMeaning(self._meanings, group)
        common = [phrase for phrase in phrases if phrase.share >= LEAST_PHRASE_SHARE]
        fits = [(phrase.text, meaning.of_phrase(phrase.text, phrase.share)) for phrase in common]
        names = [Name(text, merit(fit), fit) for text, fit in fits]
        if not has_topics(self._lang):
            names += [
                Name(phrase.text, UNTRANSLATED_FACTOR + phrase.merit)
                for phrase in common
                if phrase.share >= MOST
            ]
        names += [*self._topics(meaning, group), *_owners_names(meaning, folders)]
        return Candidates(_best_first(names), phrases, site, self._parents(meaning))

    def _topics(self, meaning: GroupMeaning, group: Array) -> Iterator[Name]:
        is_near = meaning.is_near()
        central = np.argsort(-meaning.centre_cosines, kind="stable")[:TOPICS_TRIED].tolist()
        covering = np.argsort(-is_near.mean(axis=1) - meaning.centre_cosines, kind="stable")[
            :TOPICS_TRIED
        ]
        topics = list(dict.fromkeys([*central, *covering.tolist(), *topic_lineages()[central[0]]]))
        pairs = [
            (one, other)
            for one, other in combinations(topics, 2)
            if min(np.mean(is_near[one] > is_near[other]), np.mean(is_near[other] > is_near[one]))
            >= LEAST_OWN_SHARE
        ]
        widest = sorted(pairs, key=lambda pair: -is_near[list(pair)].any(axis=0).mean())[:1]
        for combination in [*zip(topics), *widest]:
            texts = [self._topic_names[topic] for topic in combination]
            if len(" ".join(texts).split()) > MOST_NAME_WORDS:
                continue
            fit = meaning.of_topics(combination, written=self._phrases.share_with_any(texts, group))
            if not _is_usable(fit):
                continue
            factor = 1 if has_topics(self._lang) else UNTRANSLATED_FACTOR
            roots = {topic_lineages()[topic][-1] for topic in combination}
            broad = (
                self._topic_names[roots.pop()] if len(roots) == 1 and has_topics(self._lang) else ""
            )
            yield Name(", ".join(texts), factor * merit(fit), fit, broad)

    def _parents(self, meaning: GroupMeaning) -> list[str]:
        roots = broad_topics() if has_topics(self._lang) else []
        shares = dict(zip(roots, meaning.is_near()[roots].mean(axis=1).tolist(), strict=True))
        return [
            self._topic_names[root]
            for root in sorted(roots, key=lambda root: -shares[root])
            if shares[root] >= PARENT_SHARE
        ]

    def _owners_folders(self, group: Array) -> dict[FolderPath, float]:
        """Those that held most of the group, each with the share of its links that the group has."""
        counts = _folder_counts([self._texts[position] for position in group])
        return {
            path: count / self._folder_sizes[path]
            for path, count in counts.items()
            if count >= MOST * len(group) and any(map(str.isalpha, path[-1]))
        }


def _is_usable(fit: Fit) -> bool:
    """Whether a packaged name may be offered at all."""
    is_close = fit.near >= LEAST_NEAR and fit.centre_cosine >= LEAST_CENTRE_COSINE
    return fit.fairly_near >= LEAST_FAIRLY_NEAR and (merit(fit) >= LEAST_MERIT or is_close)


def _owners_names(meaning: GroupMeaning, folders: dict[FolderPath, float]) -> Iterator[Name]:
    for path, share in folders.items():
        fit = meaning.of_phrase(path[-1], written=MOST)
        if fit.centre_cosine >= LEAST_OWNERS_COSINE:
            yield Name(path[-1], 1 + share if share >= WHOLE_FOLDER_SHARE else merit(fit))


def _folder_counts(texts: Sequence[LinkText]) -> Counter[FolderPath]:
    """The links of each of the owner's folders, at any depth."""
    return Counter(text.folder[: depth + 1] for text in texts for depth in range(len(text.folder)))


def _best_first(names: Sequence[Name]) -> list[Name]:
    """A phrase that spells a packaged name gives that its merit, as "postgresql" does PostgreSQL."""
    ranked = sorted(names, key=lambda name: (-round(name.merit, 4), name.text))
    packaged = {name.key: name for name in names if name.broad}
    spelled = (
        packaged.get(name.key, name)._replace(merit=name.merit) if name.fit else name
        for name in ranked
    )
    distinct: dict[str, Name] = {}
    for name in spelled:
        distinct.setdefault(name.key, name)
    return list(distinct.values())
