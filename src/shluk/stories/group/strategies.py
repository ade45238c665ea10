"""From scores to stories: all languages at once, or each language first."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, codes, members
from shluk.stories.group.batch import Batch, Scorer
from shluk.stories.group.evidence import weigh
from shluk.stories.group.linkage import link
from shluk.stories.group.methods.table import LINKER
from shluk.stories.group.scorers import scorer_for

# How `by-language` compares articles of one language, with and without word vectors for it.
WITHIN_LANGUAGE = {"word2vec": 0.5, "entities": 0.5}
WITHOUT_WORD_VECTORS = {"words": 0.7, "entities": 0.3}
# Means between whole groups, in two languages, run lower than scores between neighbours.
ACROSS_LANGUAGES = 0.75


@dataclass(frozen=True)
class Grouping:
    """Arrays with an entry for each article."""

    labels: Array
    confidence: Array
    # The position of the closest other article of its story, or -1.
    nearest: Array
    # Pairs of articles whose stories came close but were kept apart.
    related: Array = field(default_factory=lambda: np.empty((0, 2), dtype=np.int64))


@dataclass
class _Progress:
    scorer: Scorer
    groups: Array
    rounds: list[tuple[Array, Sparse]] = field(default_factory=list)

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    def scores(self) -> Sparse:
        self.rounds.append((self.groups, self.scorer.between(self.groups, len(self.rounds))))
        return self.rounds[-1][1]

    def join(self, scores: Sparse, cut: float, at_least: int) -> None:
        self.groups = link(scores, np.bincount(self.groups), cut, at_least)[self.groups]


def group(batch: Batch, weights: Mapping[str, float], count: int | None = None) -> Grouping:
    """Group a batch that is not empty. `count` is the exact number of stories, if it is given."""
    size, settings = len(batch.articles), batch.settings
    state = _Progress(scorer_for(batch, weights), np.arange(size))
    *early_cuts, cut = state.scorer.cuts
    if settings.strategy == "by-language":
        langs = codes(article.lang for article in batch.articles)
        state.scores()
        state.groups = _within_languages(batch, weights, langs, count or 1)
        scores = _across_languages(state.scores(), state.groups, langs)
        cut *= ACROSS_LANGUAGES
    else:
        for early in early_cuts:
            state.join(state.scores(), early, count or 1)
        scores = state.scores()
    if count is None:
        state.join(scores, cut if settings.threshold is None else settings.threshold, 1)
    else:
        state.join(scores, 0, count)
        _join_until(state, count)
    evidence = weigh(state.groups, state.rounds)
    example = np.unique(state.groups, return_index=True)[1]
    confidence = state.scorer.confidence(evidence)
    return Grouping(state.groups, confidence, evidence.nearest, example[evidence.related])


def _join_until(state: _Progress, count: int) -> None:
    """The graph held too few edges to reach `count`, so look for neighbours among the groups."""
    while (before := state.count) > count:
        state.join(state.scores(), -1, count)
        if state.count == before:  # nothing is alike any more: pool the smallest groups
            smallest = np.argsort(np.bincount(state.groups), kind="stable")[: before - count + 1]
            state.groups = codes(np.where(np.isin(state.groups, smallest), -1, state.groups))


def _within_languages(
    batch: Batch, weights: Mapping[str, float], langs: Array, count: int
) -> Array:
    groups = np.arange(len(langs))
    with_vectors = batch.models["word2vec"].info["languages"] if "word2vec" in batch.models else ()
    for positions in members(langs):
        part = batch.only(positions)
        within = WITHIN_LANGUAGE if part.articles[0].lang in with_vectors else WITHOUT_WORD_VECTORS
        # The linker and the baseline need no help within a language.
        own = weights if set(weights) <= {LINKER, "random"} else within
        state = _Progress(scorer_for(part, own), np.arange(len(positions)))
        elsewhere = len(np.unique(groups)) - len(positions)
        for cut in state.scorer.cuts:
            state.join(state.scores(), cut, max(count - elsewhere, 1))
        groups[positions] = groups.max() + 1 + state.groups
    return codes(groups)


def _across_languages(scores: Sparse, groups: Array, langs: Array) -> Sparse:
    language = np.empty(scores.shape[0], dtype=np.int64)
    language[groups] = langs
    edges = scores.tocoo()
    crossing = language[edges.row] != language[edges.col]
    return sparse.csr_array(
        (edges.data[crossing], (edges.row[crossing], edges.col[crossing])), shape=scores.shape
    )
