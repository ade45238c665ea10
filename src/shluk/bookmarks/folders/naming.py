"""From clusters to folders that hold only the links of which their names are true."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array, members
from shluk.bookmarks.folders.filing import SUGGESTIONS
from shluk.bookmarks.folders.names import Group, name_key
from shluk.bookmarks.folders.phrases import Phrase, Phrases
from shluk.bookmarks.folders.texts import LinkText
from shluk.bookmarks.folders.topics import has_topics, topic_lineages, topic_names
from shluk.bookmarks.folders.truth import Name, Truth
from shluk.bookmarks.records import FolderPath
from shluk.buckets import by_key
from shluk.neighbours import top_columns
from shluk.progress import track

# A link lies in a folder only if the name is at least this likely to be true of it.
LEAST_CHANCE = 0.6
# Fewer links than this times the square root of all are no folder.
SMALLEST_PER_ROOT = 0.12
# Two links meet by accident, unless there are hardly any others.
SMALLEST_FOLDER, FEW_LINKS = 3, 12
# So many topics are tried for a cluster, with all that lie above them, and so many for a single link.
TOPICS_FOR_CLUSTER, TOPICS_FOR_LINK = 8, 3
# A phrase is tried if this share of a cluster's links hold it.
LEAST_PHRASE_SHARE = 0.25
# A name is worth the links that it is true of, times its rarity in the collection to this power.
RARITY_POWER = 0.85
# Each link counts by how far its chance is above this.
COST_OF_LINK = 0.3
# A phrase is worth less than a packaged name, and so is a name that another cluster has taken.
PHRASE_WORTH, TAKEN_WORTH = 0.8, 0.6
# The worth of an English name, where the vocabulary lacks the reader's language.
UNTRANSLATED_WORTH = 0.4
# An owner's folder keeps its name if it has this share of a cluster, and the cluster this share of it.
OWNERS_SHARE, WHOLE_FOLDER_SHARE = 0.6, 0.5
# Her name comes before all others, and an inner folder's before an outer one's.
OWNERS_WORTH = 100
# Her word that it is true counts as this sure, unless the name, as "Later", is this far from the links.
OWNERS_CHANCE, LEAST_OWNERS_COSINE = 0.9, 0.12
# A name is not even asked about for a link that gives its topic less than this.
FAR_TOPIC = 0.01
LEAST_SUGGESTED_CHANCE = 0.2
FALLBACK_NAME = "Links"


class _Offer(NamedTuple):
    """A name, with its chance for each of some links."""

    name: Name
    links: Array
    chances: Array
    worth: float


class Namer:
    def __init__(self, texts: Sequence[LinkText], lang: str, truth: Truth) -> None:
        self._texts, self._truth, self._phrases = texts, truth, Phrases(texts, lang)
        self._names, self._is_translated = topic_names(lang), has_topics(lang)
        least = SMALLEST_FOLDER if len(texts) > FEW_LINKS else 2
        self._smallest = max(least, round(SMALLEST_PER_ROOT * len(texts) ** 0.5))
        self._folder_sizes = _folder_counts(texts)
        # By the keys of their names. Clusters that get the same name share a folder.
        self._groups: dict[str, Group] = {}
        self._is_free = np.ones(len(texts), dtype=bool)

    def true_groups(self, clusters: Sequence[Array]) -> list[Group]:
        """A cluster's best name takes the links of which it is true, and the next name takes from the rest.

        The links that are left over may then join any folder, or make new ones together.
        """
        offers = [list(map(_where_true, own)) for own in self._offers_for_each(clusters)]
        shares = [
            max(map(self._value, own)) / len(cluster)
            for own, cluster in zip(offers, clusters, strict=True)
        ]
        # The surest cluster chooses first.
        for number in np.argsort(shares, kind="stable")[::-1]:
            self._take(offers[number], most=1)
        for own in offers:
            self._take(own)
        self._take(map(_where_true, self._offers_for_strays(np.flatnonzero(self._is_free))))
        return list(self._groups.values())

    def whole_groups(self, clusters: Sequence[Array]) -> list[Group]:
        """Each cluster with all its links, under the best name that no other has taken."""
        groups, used = [], set[str]()
        for cluster, own in zip(clusters, self._offers_for_each(clusters), strict=True):
            offers = sorted(own, key=lambda o: -o.worth * o.chances.sum())
            offer = next((o for o in offers if name_key(self._text(o.name)) not in used), offers[0])
            chances = dict.fromkeys(cluster.tolist(), 0.0) | _by_link(offer)
            groups.append(Group(self._text(offer.name), offer.name.topic, chances))
            used.add(name_key(groups[-1].name))
        return groups

    def suggestions(self, groups: Sequence[Group], links: Array) -> list[list[tuple[int, float]]]:
        """For each link, the likeliest of these groups by number, with their chances."""
        chances = np.zeros((len(links), len(groups) + SUGGESTIONS))
        for number, group in enumerate(groups):
            if group.topic >= 0:
                near = np.flatnonzero(self._truth.under[links, group.topic] > FAR_TOPIC)
                chances[near, number] = self._truth.chances(links[near], Name(group.topic))
        return [
            [(n, float(row[n])) for n in best.tolist() if row[n] >= LEAST_SUGGESTED_CHANCE]
            for row, best in zip(chances, top_columns(chances, SUGGESTIONS), strict=True)
        ]

    def _text(self, name: Name) -> str:
        return name.phrase or self._names[name.topic]

    def _offers_for_each(self, clusters: Sequence[Array]) -> Iterator[list[_Offer]]:
        phrases = list(map(self._common_phrases, clusters))
        folders = [_owners_folders(self._texts, one, self._folder_sizes) for one in clusters]
        names = [phrase.text for own in phrases for phrase in own]
        self._truth.learn(names + [path[-1] for own in folders for path in own])
        for n, cluster in enumerate(track(clusters, "Naming folders", len(clusters))):
            yield [*self._offers(cluster, phrases[n]), *self._owners_offers(cluster, folders[n])]

    def _take(self, offers: Iterable[_Offer], most: int | None = None) -> None:
        """Let the offer that is worth most have its links, and then the next."""
        waiting = list(offers)
        for _ in islice(count(), most):
            if not (waiting := list(filter(self._is_enough, map(self._still_free, waiting)))):
                return
            best = max(waiting, key=self._value)
            text = self._text(best.name)
            group = self._groups.setdefault(name_key(text), Group(text, best.name.topic, {}))
            group.chances.update(_by_link(best))
            self._is_free[best.links] = False

    def _value(self, offer: _Offer) -> float:
        worth = offer.worth * (TAKEN_WORTH if self._is_taken(offer) else 1)
        return worth * float((offer.chances - COST_OF_LINK).sum())

    def _is_taken(self, offer: _Offer) -> bool:
        return name_key(self._text(offer.name)) in self._groups

    def _still_free(self, offer: _Offer) -> _Offer:
        is_free = self._is_free[offer.links]
        return offer._replace(links=offer.links[is_free], chances=offer.chances[is_free])

    def _is_enough(self, offer: _Offer) -> bool:
        return len(offer.links) >= (1 if self._is_taken(offer) else self._smallest)

    def _offers(self, cluster: Array, phrases: Sequence[Phrase]) -> list[_Offer]:
        likeliest = np.argsort(-self._truth.own[cluster].sum(axis=0), kind="stable")
        topics = _with_broader(likeliest[:TOPICS_FOR_CLUSTER].tolist())
        offers = [self._topic_offer(topic, cluster) for topic in topics]
        packaged = {name_key(self._text(offer.name)) for offer in offers}
        for phrase in phrases:
            # A phrase may be a person's or a product's name, so it is true only of links that hold it.
            if name_key(phrase.text) not in packaged:
                name, links = Name(phrase=phrase.text), cluster[phrase.in_links]
                worth = PHRASE_WORTH * _worth(len(links) / len(self._texts) + phrase.usual_share)
                offers.append(_Offer(name, links, self._truth.chances(links, name), worth))
        return offers

    def _offers_for_strays(self, links: Array) -> Iterator[_Offer]:
        likeliest = top_columns(self._truth.own[links], TOPICS_FOR_LINK).tolist()
        pairs = zip(links.tolist(), map(_with_broader, likeliest), strict=True)
        by_topic = by_key((topic, link) for link, topics in pairs for topic in topics)
        for topic in sorted(by_topic):
            yield self._topic_offer(topic, np.array(by_topic[topic]))

    def _topic_offer(self, topic: int, links: Array) -> _Offer:
        worth = _worth(self._truth.prevalence[topic])
        worth *= 1 if self._is_translated else UNTRANSLATED_WORTH
        return _Offer(Name(topic), links, self._truth.chances(links, Name(topic)), worth)

    def _common_phrases(self, cluster: Array) -> list[Phrase]:
        return [one for one in self._phrases.of(cluster) if one.share >= LEAST_PHRASE_SHARE]

    def _owners_offers(self, cluster: Array, folders: Sequence[FolderPath]) -> Iterator[_Offer]:
        for path in folders:
            links = cluster[[self._texts[n].folder[: len(path)] == path for n in cluster.tolist()]]
            if self._truth.cosine(links, path[-1]) >= LEAST_OWNERS_COSINE:
                chances = np.full(len(links), OWNERS_CHANCE)
                yield _Offer(Name(phrase=path[-1]), links, chances, OWNERS_WORTH + len(path))


def groups_by_phrases(
    texts: Sequence[LinkText], lang: str, labels: Array, fit: Array
) -> list[Group]:
    """Without an encoder no name can be checked, and a link's fit to its cluster stands in for the chance."""
    phrases, sizes, groups, used = Phrases(texts, lang), _folder_counts(texts), [], set[str]()
    for cluster in members(labels):
        owners = (path[-1] for path in reversed(_owners_folders(texts, cluster, sizes)))
        names = [*owners, *(phrase.text for phrase in phrases.of(cluster))] or [FALLBACK_NAME]
        name = next((name for name in names if name_key(name) not in used), names[0])
        groups.append(Group(name, -1, {n: float(np.clip(fit[n], 0, 1)) for n in cluster.tolist()}))
        used.add(name_key(name))
    return groups


def _owners_folders(
    texts: Sequence[LinkText], cluster: Array, sizes: Counter[FolderPath]
) -> list[FolderPath]:
    """Those that mostly coincide with a cluster, the outermost first."""
    return [
        path
        for path, size in _folder_counts([texts[n] for n in cluster.tolist()]).items()
        if size >= max(OWNERS_SHARE * len(cluster), WHOLE_FOLDER_SHARE * sizes[path])
        and any(map(str.isalpha, path[-1]))
    ]


def _where_true(offer: _Offer) -> _Offer:
    is_true = offer.chances >= LEAST_CHANCE
    return offer._replace(links=offer.links[is_true], chances=offer.chances[is_true])


def _worth(prevalence: float) -> float:
    return float(np.log1p(1 / (prevalence + 0.002)) ** RARITY_POWER)


def _with_broader(topics: Sequence[int]) -> list[int]:
    return list(dict.fromkeys(broad for topic in topics for broad in topic_lineages()[topic]))


def _by_link(offer: _Offer) -> dict[int, float]:
    return dict(zip(offer.links.tolist(), offer.chances.tolist(), strict=True))


def _folder_counts(texts: Sequence[LinkText]) -> Counter[FolderPath]:
    """The links of each of the owner's folders, at any depth."""
    return Counter(text.folder[: depth + 1] for text in texts for depth in range(len(text.folder)))
