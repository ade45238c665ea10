"""Where articles and stories are shown, once the owner's corrections are made on the grouping."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

import numpy as np

from shluk.buckets import by_key
from shluk.library.records import AffairCorrection, Assignment, StoryCorrection


class Replay:
    """Makes corrections in order, from the clusters that grouping gave.

    The assignments must be whole computed clusters, among them all that the corrections mention.
    """

    def __init__(
        self, assignments: Sequence[Assignment], corrections: Iterable[StoryCorrection]
    ) -> None:
        self.assignments = {article.key: article for article in assignments}
        self._computed = by_key((article.computed, article) for article in assignments)
        # By cluster, the keys of its articles so far.
        self._members: defaultdict[int, set[int]] = defaultdict(set)
        for article in assignments:
            self._members[article.computed].add(article.key)
        self._merged_into: dict[int, int] = {}
        self._titles: dict[int, str] = {}
        # By key, each article's cluster.
        self.cluster_of = {article.key: article.computed for article in assignments}
        # The keys of the articles that the owner moved.
        self.placed: set[int] = set()
        # By the number of a split whose chosen articles stayed, the keys of those that left.
        self.rests: dict[int, set[int]] = {}
        # Each correction with the cluster that it found and the articles that it drew, spelled out.
        self.resolved = [self._make(correction) for correction in corrections]

    @property
    def moves(self) -> dict[int, int]:
        """By key, the new cluster of each article that is shown in another."""
        return {
            key: cluster
            for key, cluster in self.cluster_of.items()
            if cluster != self.assignments[key].corrected
        }

    @property
    def titles(self) -> dict[int, str]:
        """By cluster, the owner's names."""
        return {cluster: title for cluster, title in self._titles.items() if self._members[cluster]}

    def _make(self, correction: StoryCorrection) -> StoryCorrection:
        is_split = correction.is_split
        found = self._found(correction.others[0] if is_split else correction.story, correction)
        cluster = found
        while cluster in self._merged_into:
            cluster = self._merged_into[cluster]
        make = {
            "merge": self._merge,
            "split": self._split,
            "split_rest": self._split_rest,
            "move": self._move,
            "rename": self._rename,
        }[correction.kind]
        return replace(
            correction,
            story=correction.story if is_split else found,
            others=[found] if is_split else correction.others,
            anchors={key for key in correction.anchors if self.assignments[key].computed == found},
            drawn=make(correction, cluster),
        )

    def _move(self, correction: StoryCorrection, target: int) -> set[int]:
        moving = self._with_later(correction.chosen, correction)
        self._put(moving, target)
        self.placed |= correction.chosen
        return moving

    def _split(self, correction: StoryCorrection, old: int) -> set[int]:
        parted = self._parted(correction, old)
        self._put(parted, correction.story)
        return parted

    def _split_rest(self, correction: StoryCorrection, old: int) -> set[int]:
        parted, (staying,) = self._parted(correction, old), correction.others
        if parted:
            self._put(self._members[staying], correction.story)
            self._put(parted, staying)
        self.rests[correction.number] = set(self._members[correction.story])
        return parted

    def _parted(self, correction: StoryCorrection, old: int) -> set[int]:
        """A split's articles, less those that only an undone correction had put in the story."""
        keys = correction.chosen & (self._members[old] | correction.anchors)
        return self._with_later(keys, correction)

    def _merge(self, correction: StoryCorrection, target: int) -> set[int]:
        # Those that regrouping has since taken elsewhere stay too, unless the owner moved them.
        staying = self._with_later({*correction.chosen, *correction.anchors}, correction)
        self._put(
            {k for k in staying if self.cluster_of[k] == self.assignments[k].computed}, target
        )
        for other in correction.others:
            if other != target:
                self._put(self._members[other], target)
                self._merged_into[other] = target
                if other in self._titles:
                    self._titles.setdefault(target, self._titles.pop(other))
        return {key for key in staying if self.assignments[key].computed != target}

    def _rename(self, correction: StoryCorrection, target: int) -> set[int]:
        self._titles[target] = correction.title or ""
        return set(self._members[target])

    def _put(self, keys: Set[int], cluster: int) -> None:
        for key in list(keys):
            self._members[self.cluster_of[key]].discard(key)
            self._members[cluster].add(key)
            self.cluster_of[key] = cluster

    def _found(self, cluster: int, correction: StoryCorrection) -> int:
        """That cluster, unless another now has more of the anchors than it has articles at all."""
        anchors = Counter(sorted(self.assignments[key].computed for key in correction.anchors))
        size = max(len(self._computed.get(cluster, [])), len(self._members[cluster]))
        return next((other for other, count in anchors.most_common(1) if count > size), cluster)

    def _with_later(self, keys: Set[int], correction: StoryCorrection) -> set[int]:
        """These articles, and each later one that is nearer to them than to the rest of its cluster."""
        leading = {*keys, *correction.drawn}
        found = set(leading)
        for cluster in {self.assignments[key].computed for key in leading}:
            group = self._computed.get(cluster, [])
            earlier = [article for article in group if article.key <= correction.last_article]
            later = [article for article in group if article.key > correction.last_article]
            if later:
                vectors = np.stack([article.vector for article in earlier], dtype=np.float32)
                nearest = (earlier[(vectors @ article.vector).argmax()] for article in later)
                found |= {
                    new.key for new, old in zip(later, nearest, strict=True) if old.key in leading
                }
        return found


def corrected_affair(story: int, computed: int, corrections: Iterable[AffairCorrection]) -> int:
    """The cluster of a story's affair, after these corrections have been made in order."""
    affair, was_named = computed, False
    for correction in corrections:
        # An anchor yields to a correction of this story, but not to one of a cluster that it drifted into.
        is_anchored = story in correction.anchors and (affair == computed or not was_named)
        is_moved = story in correction.stories and correction.only_from in (None, affair)
        was_named |= is_anchored or is_moved
        if is_anchored or is_moved or affair in correction.merged:
            affair = correction.affair
    return affair


def affair_titles(corrections: Iterable[AffairCorrection]) -> dict[int, str]:
    """The owner's names by cluster. One without a name takes that of one merged into it."""
    titles: dict[int, str] = {}
    for correction in corrections:
        for other in correction.merged:
            if other in titles:
                titles.setdefault(correction.affair, titles[other])
        if correction.title:
            titles[correction.affair] = correction.title
    return titles
