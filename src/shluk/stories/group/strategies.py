"""From scores to stories: all languages at once, or each language first."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, codes, first_members, members
from shluk.stories.group.agglomeration import Agglomeration
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.table import LINKER, TRAINED, first_stage_weights
from shluk.stories.group.scorers import scorer_for

# How `by-language` compares articles of one language, unless it is told.
WITHIN_LANGUAGE = {"words": 0.7, "entities": 0.3}
# Its two cuts as shares of the methods' own, from the fitting windows. Means between whole groups,
# in two languages, run lower than scores between neighbours.
WITHIN_SHARE_OF_CUT = 0.7
ACROSS_SHARE_OF_CUT = 0.65
# Without their rivals in view, two groups look more alike, so the odds of the last cut are raised.
EXCERPT_ODDS = 1.5


def _no_pairs() -> Array:
    return np.empty((0, 2), dtype=np.int64)


@dataclass(frozen=True)
class Grouping:
    """Arrays with an entry for each article."""

    labels: Array
    confidence: Array
    # The position of the closest other article of its story, or -1.
    nearest: Array
    # Pairs of articles whose stories came close but were kept apart.
    related: Array = field(default_factory=_no_pairs)
    # Likewise, those whose stories could be parts of one, and those that likely are.
    twins: Array = field(default_factory=_no_pairs)
    likely_twins: Array = field(default_factory=_no_pairs)


def group(batch: Batch, weights: Mapping[str, float], count: int | None = None) -> Grouping:
    """Group a batch that is not empty. `count` is the exact number of stories, if it is given."""
    settings = batch.settings
    at_least = 1 if count is None else count
    state = _singletons(batch, weights)
    *early_cuts, cut = state.scorer.cuts
    if settings.strategy == "by-language":
        langs = codes(article.lang for article in batch.articles)
        state.score_round()  # later rounds and the evidence build on the articles' own scores
        state.groups = _within_languages(batch, weights, langs, at_least)
        scores = _across_languages(state.score_round(), state.groups, langs)
        cut *= ACROSS_SHARE_OF_CUT
    else:
        for early_cut in early_cuts:
            state.join(state.score_round(), early_cut, at_least)
        scores = state.score_round()
        cut = cut if count is None else 0
    if batch.is_excerpt:
        cut = EXCERPT_ODDS * cut / (EXCERPT_ODDS * cut + 1 - cut)
    state.join(scores, cut if settings.threshold is None else settings.threshold, at_least)
    if count is not None:
        _join_until(state, count)

    evidence = state.evidence()
    return Grouping(
        labels=state.groups,
        confidence=state.scorer.confidence(evidence),
        nearest=evidence.nearest,
        related=first_members(state.groups)[evidence.related],
        twins=first_members(state.groups)[evidence.twins],
        likely_twins=first_members(state.groups)[evidence.likely_twins],
    )


def _singletons(batch: Batch, weights: Mapping[str, float]) -> Agglomeration:
    return Agglomeration(scorer_for(batch, weights), np.arange(len(batch.articles)))


def _join_until(state: Agglomeration, count: int) -> None:
    """Join groups until `count` are left, where the graph held too few edges to get there."""
    while state.group_count > count:
        before = state.group_count
        state.join(state.score_round(), cut=-1, at_least=count)
        if state.group_count == before:  # nothing is alike any more: pool the smallest groups
            smallest = np.argsort(np.bincount(state.groups), kind="stable")[: before - count + 1]
            state.groups = codes(np.where(np.isin(state.groups, smallest), -1, state.groups))


def _within_languages(
    batch: Batch, weights: Mapping[str, float], langs: Array, at_least: int
) -> Array:
    """Each article's group, when every language is grouped by itself."""
    groups = np.arange(len(langs))
    for positions in members(langs):
        part = batch.only(positions)
        first_weights = _weights_within_language(part, weights)
        state = _singletons(part, first_weights)
        *early_cuts, last = state.scorer.cuts
        if batch.settings.by_language.cut is not None:
            last = batch.settings.by_language.cut
        elif LINKER not in first_weights:
            last *= WITHIN_SHARE_OF_CUT
        groups_elsewhere = len(np.unique(groups)) - len(positions)
        for cut in (*early_cuts, last):
            state.join(state.score_round(), cut, max(at_least - groups_elsewhere, 1))
        groups[positions] = groups.max() + 1 + state.groups
    return codes(groups)


def _weights_within_language(batch: Batch, weights: Mapping[str, float]) -> Mapping[str, float]:
    chosen, lang = first_stage_weights(batch.settings), batch.articles[0].lang
    trained = (batch.models[method] for method in chosen if method in TRAINED)
    if chosen and all(lang in model.info["languages"] for model in trained):
        return chosen
    # The linker and the baseline need no help within a language.
    return weights if set(weights) <= {LINKER, "random"} else WITHIN_LANGUAGE


def _across_languages(scores: Sparse, groups: Array, langs: Array) -> Sparse:
    """Only the scores between groups of different languages."""
    language = np.empty(scores.shape[0], dtype=np.int64)
    language[groups] = langs
    edges = scores.tocoo()
    crossing = language[edges.row] != language[edges.col]
    return sparse.csr_array(
        (edges.data[crossing], (edges.row[crossing], edges.col[crossing])), shape=scores.shape
    )
