"""A grouping in the making: its groups are scored, joined, and scored again."""

from dataclasses import dataclass, field

import numpy as np

from shluk.arrays import Array, Sparse
from shluk.stories.group.batch import Scorer
from shluk.stories.group.evidence import Evidence, Round, evidence_for
from shluk.stories.group.linkage import link


@dataclass
class Agglomeration:
    scorer: Scorer
    # Each article's group so far, numbered from 0.
    groups: Array
    rounds: list[Round] = field(default_factory=list)

    @property
    def group_count(self) -> int:
        return int(self.groups.max()) + 1

    def score_round(self) -> Sparse:
        """The scores between the present groups, which are also recorded as the next round."""
        scores = self.scorer.between(self.groups, len(self.rounds))
        self.rounds.append(Round(self.groups, scores))
        return scores

    def join(self, scores: Sparse, cut: float, at_least: int = 1) -> None:
        """Join the groups whose mean score passes `cut`, leaving `at_least` of them."""
        self.groups = link(scores, np.bincount(self.groups), cut, at_least)[self.groups]

    def evidence(self) -> Evidence:
        return evidence_for(self.groups, self.rounds, self.scorer.twin_cut, self.scorer.cuts[-1])
