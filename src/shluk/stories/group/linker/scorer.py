"""The linker at work: one network scores pairs of articles, a second the fragments they form."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, symmetric_graph
from shluk.stories.group.evidence import Evidence
from shluk.stories.group.linker.features import Pairs, candidate_pairs
from shluk.stories.group.linker.network import Ensemble
from shluk.stories.group.linker.traits import Traits

# The network that scores the first round, and the one for every later round.
NETWORKS = ("articles", "fragments")
CONFIDENCE = "confidence"
# By granularity, the cut for each of those networks.
CUTS = {"fine": (0.7, 0.8), "normal": (0.5, 0.45), "broad": (0.35, 0.15)}
# Only scores above this are passed on to an article's neighbours, which keeps the graph sparse.
SHARED_ABOVE = 0.1
# For the same reason, what arrives from the neighbours is dropped unless it passes this.
RECEIVED_ABOVE = SHARED_ABOVE / 4
# A pair that scored exactly zero would vanish from the sparse graph, as if never scored.
LEAST_SCORE = 1e-6


class Linker:
    """A scorer of one batch. Round 0 must come first, since later rounds build on its scores."""

    # Set on the fitting windows, where a higher one lets false claims of silence through.
    twin_cut = 0.02

    def __init__(self, traits: Traits, weights: Mapping[str, Array], granularity: str) -> None:
        self.traits = traits
        self.weights = weights
        self.cuts: tuple[float, ...] = CUTS[granularity]
        self._article_scores: Sparse | None = None

    def pairs(self, groups: Array, round_number: int) -> Pairs:
        article_scores = self._article_scores if round_number > 0 else None
        return candidate_pairs(self.traits, groups, article_scores)

    def between(self, groups: Array, round_number: int) -> Sparse:
        pairs = self.pairs(groups, round_number)
        ensemble = Ensemble.stored_in(self.weights, NETWORKS[min(round_number, 1)])
        chances = ensemble.predict(pairs.features).clip(LEAST_SCORE)
        scores = symmetric_graph(groups.max() + 1, pairs.left, pairs.right, chances)
        if round_number == 0:
            scores = diffused(scores)
            self._article_scores = scores
        return scores

    def confidence(self, evidence: Evidence) -> Array:
        return Ensemble.stored_in(self.weights, CONFIDENCE).predict(evidence.features)


def diffused(scores: Sparse) -> Sparse:
    """Each score averaged with those of the two articles' close neighbours.

    This also scores pairs that were never candidates, as in a story too large for the search.
    """
    close = scores * (scores > SHARED_ABOVE) + sparse.eye_array(scores.shape[0], dtype=np.float32)
    spread = sparse.diags_array(1 / close.sum(axis=1)) @ close @ close
    spread = (spread + spread.T) / 2
    spread = spread * (spread > RECEIVED_ABOVE) - sparse.diags_array(spread.diagonal())
    return ((scores + spread.maximum(0)) / 2).tocsr()
