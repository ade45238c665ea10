"""Where articles and stories are shown, once the owner's corrections are made on the grouping."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set

import numpy as np

from shluk.library.records import AffairCorrection, Assignment, Move, StoryCorrection


class Replay:
    """Makes corrections in order, from the stories that grouping gave.

    The assignments must be whole computed groups, among them all that the corrections mention.
    """

    def __init__(
        self, assignments: Sequence[Assignment], corrections: Iterable[StoryCorrection]
    ) -> None:
        self._articles = {article.key: article for article in assignments}
        self._groups: defaultdict[int, list[Assignment]] = defaultdict(list)
        # By story, the keys of its articles so far.
        self._members: defaultdict[int, set[int]] = defaultdict(set)
        for article in assignments:
            self._groups[article.computed].append(article)
            self._members[article.computed].add(article.key)
        self._story_of = {article.key: article.computed for article in assignments}
        self._existing = set(self._groups)
        self._merged_into: dict[int, int] = {}
        # The keys of the articles that the owner moved, and the owner's names by story.
        self.placed: set[int] = set()
        self.titles: dict[int, str] = {}
        for correction in corrections:
            getattr(self, f"_{correction.kind}")(correction)

    @property
    def moves(self) -> list[Move]:
        """What brings the shown stories in line."""
        return [
            Move(key, self._articles[key].story, story)
            for key, story in self._story_of.items()
            if story != self._articles[key].story
        ]

    def _move(self, correction: StoryCorrection) -> None:
        self._put(self._with_later(correction.chosen, correction), self._target(correction))
        self.placed |= correction.chosen

    def _split(self, correction: StoryCorrection) -> None:
        self._existing.add(correction.story)
        self._put(self._parted(correction), correction.story)

    def _split_rest(self, correction: StoryCorrection) -> None:
        (old,) = correction.others
        self._existing.add(correction.story)
        if parted := self._parted(correction):
            self._put(self._members[old], correction.story)
            self._put(parted, old)

    def _parted(self, correction: StoryCorrection) -> set[int]:
        """A split's articles, less those that only an undone correction had put in the story."""
        own = self._members[self._found(correction.others[0], correction.anchors)]
        keys = {key for key in correction.chosen if key in own or key in correction.anchors}
        return self._with_later(keys, correction)

    def _merge(self, correction: StoryCorrection) -> None:
        target = self._target(correction)
        # Those that regrouping has since taken elsewhere stay too, unless the owner moved them.
        own = self._with_later({*correction.chosen, *correction.anchors}, correction)
        self._put({k for k in own if self._story_of[k] == self._articles[k].computed}, target)
        for other in correction.others:
            if other != target:
                self._put(self._members[other], target)
                self._merged_into[other] = target
                if other in self.titles:
                    self.titles.setdefault(target, self.titles.pop(other))

    def _rename(self, correction: StoryCorrection) -> None:
        self.titles[self._target(correction)] = correction.title or ""

    def _put(self, keys: Set[int], story: int) -> None:
        for key in list(keys):
            self._members[self._story_of[key]].discard(key)
            self._members[story].add(key)
            self._story_of[key] = story

    def _target(self, correction: StoryCorrection) -> int:
        return self._found(correction.story, correction.anchors)

    def _found(self, story: int, anchors: Set[int]) -> int:
        """That story, or if it is no more, the one that most of its articles are in now."""
        if anchors and story not in self._existing and not self._members[story]:
            groups = Counter(sorted(self._articles[key].computed for key in anchors))
            story = groups.most_common(1)[0][0]
        while story in self._merged_into:
            story = self._merged_into[story]
        return story

    def _with_later(self, keys: Set[int], correction: StoryCorrection) -> set[int]:
        """These articles, and each later one that is nearer to them than to the rest of its group."""
        found = set(keys)
        for number in {self._articles[key].computed for key in keys}:
            group = self._groups[number]
            earlier = [article for article in group if article.key <= correction.last_article]
            later = [article for article in group if article.key > correction.last_article]
            if later:
                vectors = np.stack([article.vector for article in earlier], dtype=np.float32)
                nearest = (earlier[(vectors @ article.vector).argmax()] for article in later)
                found |= {
                    new.key for new, old in zip(later, nearest, strict=True) if old.key in keys
                }
        return found


def corrected_affair(story: int, computed: int, corrections: Iterable[AffairCorrection]) -> int:
    """The affair that a story is in, after these corrections have been made in order."""
    affair = computed
    for correction in corrections:
        is_held = story in correction.held and affair == computed
        if is_held or story in correction.stories or affair in correction.merged:
            affair = correction.affair
    return affair


def affair_titles(corrections: Iterable[AffairCorrection]) -> dict[int, str]:
    """The owner's names by affair. One without a name takes that of one merged into it."""
    titles: dict[int, str] = {}
    for correction in corrections:
        for other in correction.merged:
            if other in titles:
                titles.setdefault(correction.affair, titles[other])
        if correction.title:
            titles[correction.affair] = correction.title
    return titles


def successors(moves: Iterable[Move]) -> dict[int, int]:
    """For each story that loses articles, the story that gets most of them."""
    targets: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for move in moves:
        if move.from_story is not None:
            targets[move.from_story][move.to_story] += 1
    return {story: counts.most_common(1)[0][0] for story, counts in targets.items()}
