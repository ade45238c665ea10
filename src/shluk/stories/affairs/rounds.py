"""The rounds in which stories become affairs: some join groups, and some sort the stories anew."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shluk.arrays import (
    Array,
    Sparse,
    codes,
    membership,
    pair_dots,
    ranks_within,
    symmetric_graph,
    unit_rows,
)
from shluk.neighbours import nearest, top_columns, unique_pairs
from shluk.stories.affairs.features import Groups
from shluk.stories.affairs.onset import without_forerunners
from shluk.stories.affairs.reach import within_reach
from shluk.stories.affairs.traits import Traits
from shluk.stories.group.linkage import link
from shluk.stories.group.linker.features import Pairs
from shluk.stories.group.linker.network import Ensemble

NEIGHBOURS = 16
# Groups less alike than this are hardly ever of one affair, and are most of the candidates.
LEAST_MATTER = 0.3
# A story chooses among so many affairs.
CHOICES = 3


@dataclass(frozen=True)
class Question:
    """Pairs of the groups in `pool` for a network to score, with what follows from its answers."""

    traits: Traits
    # Each story's group so far.
    labels: Array
    pool: Sparse
    pairs: Pairs

    def answered(self, chances: Array, cut: float) -> Array:
        """Each story's group now."""
        raise NotImplementedError


class Joining(Question):
    """Which groups are of one affair?"""

    @classmethod
    def of(cls, traits: Traits, labels: Array) -> "Joining":
        groups = Groups(traits, membership(labels))
        one, other = unique_pairs(nearest(groups.matter, NEIGHBOURS))
        is_near = pair_dots(groups.matter, one, other) > LEAST_MATTER
        return cls(traits, labels, groups.pool, groups.pairs(one[is_near], other[is_near]))

    def answered(self, chances: Array, cut: float) -> Array:
        sizes = self.pool @ self.traits.sizes
        scores = symmetric_graph(len(sizes), self.pairs.left, self.pairs.right, chances)
        return link(scores, sizes, cut)[self.labels]


class Sorting(Question):
    """Which affair does each story belong to, if any? This lets an affair shed what does not fit.

    A story must not vouch for itself. So every affair is dealt into two halves, and a story meets
    only halves of the other kind. The pool has the stories, and then the halves.
    """

    @classmethod
    def of(cls, traits: Traits, labels: Array) -> "Sorting":
        size, kinds = len(labels), _dealt(labels, traits.sizes)
        halves = sparse.csr_array(
            (np.ones(size, np.float32), (2 * labels + kinds, np.arange(size))),
            shape=(2 * labels.max() + 2, size),
        )
        alone = sparse.eye_array(size, dtype=np.float32)
        groups = Groups(traits, sparse.vstack([alone, halves], format="csr"))
        wholes = unit_rows(groups.matter[size::2] + groups.matter[size + 1 :: 2])
        stories, affairs = _choices(groups.matter[:size], wholes, labels)
        pairs = groups.pairs(stories, size + 2 * affairs + 1 - kinds[stories])
        pairs.features["is_own"] = affairs == labels[stories]
        pairs.features["is_story_larger"] = pairs.left >= size
        return cls(traits, labels, groups.pool, pairs)

    def answered(self, chances: Array, cut: float) -> Array:
        size, ends = len(self.labels), (self.pairs.left, self.pairs.right)
        stories, affairs = np.minimum(*ends), (np.maximum(*ends) - size) // 2
        # Alone, a story keeps its label. Any other leaves, unless an affair takes it.
        is_alone = np.bincount(self.labels)[self.labels] == 1
        labels = np.where(is_alone, self.labels, -1 - np.arange(size))
        by_chance = np.argsort(chances, kind="stable")
        taken = by_chance[chances[by_chance] > cut]
        labels[stories[taken]] = affairs[taken]
        return codes(labels.tolist())


def _dealt(labels: Array, sizes: Array) -> Array:
    """For each story 0 or 1, in turn from the largest of its affair down."""
    order, kinds = np.lexsort((-sizes, labels)), np.empty_like(labels)
    kinds[order] = ranks_within(labels[order]) % 2
    return kinds


def _choices(stories: Array, affairs: Array, labels: Array) -> tuple[Array, Array]:
    """Pairs of a story and an affair of several: its own, and the nearest. Both come as unit rows."""
    several = np.flatnonzero(np.bincount(labels) > 1)
    if not len(several):
        return several, several
    cosines = stories @ affairs[several].T
    cosines[labels[:, None] == several] = 1
    best = top_columns(cosines, min(CHOICES, len(several)))
    rows, ranks = np.nonzero(np.take_along_axis(cosines, best, axis=1) > LEAST_MATTER)
    return rows, several[best[rows, ranks]]


class Round(NamedTuple):
    question: type[Joining] | type[Sorting]
    network: str
    cut: float


# The first round is cautious, since only later ones see a group whole.
ROUNDS = (
    Round(Joining, "stories", 0.6),
    Round(Joining, "groups", 0.5),
    Round(Joining, "larger", 0.45),
    Round(Sorting, "members", 0.4),
    Round(Joining, "larger", 0.4),
)


def affairs_of(traits: Traits, weights: Mapping[str, Array]) -> Array:
    """Each story's affair."""
    labels = np.arange(len(traits.sizes))
    for kind, network, cut in ROUNDS:
        question = kind.of(traits, labels)
        labels = question.answered(
            Ensemble.stored_in(weights, network).predict(question.pairs.features), cut
        )
    return without_forerunners(within_reach(labels, traits), traits.steps)
