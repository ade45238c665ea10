"""Candidate pairs of groups, and the evidence for and against each. A group may be one article."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, Sparse, membership, pair_dots, unit_rows
from shluk.neighbours import nearest, unique_pairs
from shluk.stories.group.linker.traits import Traits

NEIGHBOURS = 34
# In the search for candidates, an hour apart costs this much cosine.
HOUR_COST = 0.0005
UNDATED_HOURS = 12
# Reports further apart than this are not of one event.
LONGEST_HOURS = 24 * 30
# Few labelled fragments are larger, so the networks cannot know what a larger size means.
LARGE_GROUP = 8
# Pairs this unlike in meaning are never one story, and are most of the candidates.
LEAST_COSINE = 0.12


@dataclass
class Pairs:
    left: Array
    right: Array
    features: dict[str, Array] = field(default_factory=dict)

    def both_ends(self, name: str, one: Array, other: Array) -> None:
        """A value for each end, ordered so that the pair's direction does not matter."""
        self.features[f"{name}.low"] = np.minimum(one, other, dtype=np.float32)
        self.features[f"{name}.high"] = np.maximum(one, other, dtype=np.float32)

    def per_group(self, name: str, values: Array) -> None:
        self.both_ends(name, values[self.left], values[self.right])

    def dots(self, name: str, rows: Matrix) -> None:
        self.features[name] = pair_dots(rows, self.left, self.right)


def candidate_pairs(traits: Traits, groups: Array, article_scores: Sparse | None = None) -> Pairs:
    """`article_scores` is the first round's result. Without it, each group is one article."""
    pool, sizes = membership(groups), np.bincount(groups)
    average = (sparse.diags_array(1 / sizes, dtype=np.float32) @ pool).tocsr()
    means = average @ traits.centred
    meaning = unit_rows(means)
    dated = pool @ np.isfinite(traits.hours).astype(np.float32)
    hours = (pool @ np.nan_to_num(traits.hours)) / np.where(dated > 0, dated, np.nan)

    left, right = unique_pairs(nearest(meaning, NEIGHBOURS, (hours, HOUR_COST, LONGEST_HOURS)))
    cosine = pair_dots(meaning, left, right)
    near = (cosine > LEAST_COSINE) & ~(np.abs(hours[left] - hours[right]) > LONGEST_HOURS)
    pairs = Pairs(left[near], right[near], {"meaning": cosine[near]})
    for name, bag in traits.bags.items():
        pairs.dots(f"{name}.cosine", bag if article_scores is None else unit_rows(pool @ bag))
        if name in ("places", "numbers"):
            # With this, a cosine of zero tells a conflict from mere absence.
            pairs.dots(f"{name}.in_both", (average @ np.diff(bag.indptr).clip(max=1))[:, None])
    pairs.features["ngrams.root"] = np.sqrt(pairs.features["ngrams.cosine"])
    languages = average @ traits.languages
    pairs.dots("language.same", languages)
    pairs.dots("source.same", average @ traits.sources)
    pairs.per_group("length", average @ traits.length)
    apart = np.abs(hours[pairs.left] - hours[pairs.right])
    pairs.features["time.unknown"] = np.isnan(apart)
    apart = np.nan_to_num(apart, nan=UNDATED_HOURS)
    pairs.features["time.apart"] = np.log1p(apart / 6)
    _add_neighbourhood(pairs, meaning, languages.argmax(axis=1))
    if article_scores is not None:
        pairs.dots("group.mean", means)
        pairs.per_group("group.size", np.log(sizes.clip(max=LARGE_GROUP)))
        pairs.per_group("group.tightness", np.linalg.norm(means, axis=1))
        _add_first_round(pairs, pool, sizes, article_scores)
    return pairs


def _add_neighbourhood(pairs: Pairs, meaning: Array, language: Array) -> None:
    """How a pair compares with what else lies around its two ends."""
    size, known = len(meaning), pairs.features
    likeness = 0.65 * known["meaning"] + 0.35 * known["ngrams.cosine"]
    likeness += 0.04 * (1 - known["language.same"])
    rows, columns = np.r_[pairs.left, pairs.right], np.r_[pairs.right, pairs.left]
    scores = np.r_[likeness, likeness]
    order = np.lexsort((-scores, rows))
    rank = np.empty(len(rows))
    rank[order] = np.arange(len(rows)) - np.searchsorted(rows[order], rows[order])
    pairs.both_ends("around.rank", *np.split(np.log1p(rank), 2))
    for first, last in ((0, 1), (1, 4), (4, 12)):
        band = (first <= rank) & (rank < last)
        pairs.per_group(
            f"around.top{last}", np.bincount(rows[band], scores[band], size) / (last - first)
        )
    best = np.zeros((size, language.max() + 1), dtype=np.float32)
    np.maximum.at(best, (rows, language[columns]), scores)
    pairs.both_ends("around.language_gap", *np.split(best[rows, language[columns]] - scores, 2))
    pairs.per_group("around.degree", np.log1p(np.bincount(rows, minlength=size)))

    pull = sparse.csr_array(
        (np.maximum(scores - 0.15, 0) ** 2, (rows, columns)), shape=(size, size)
    )
    pull = (pull + 0.25 * sparse.eye_array(size)).astype(np.float32)
    pairs.dots("around.shared", unit_rows(pull))
    smoothed = unit_rows(pull @ meaning)
    pairs.dots("around.smoothed", smoothed)
    pairs.per_group("around.drift", np.vecdot(smoothed, meaning))


def _add_first_round(pairs: Pairs, pool: Sparse, sizes: Array, scores: Sparse) -> None:
    def summed(matrix: Sparse) -> tuple[Array, Array]:
        totals = (pool @ matrix @ pool.T).tocsr()
        totals.sort_indices()
        across = totals[pairs.left, pairs.right] if len(pairs.left) else np.zeros(0)
        return across, totals.diagonal()

    total, total_within = summed(scores)
    edges, edges_within = summed(scores.sign())
    possible = sizes[pairs.left] * sizes[pairs.right]
    pairs.features["first.mean"] = total / possible
    pairs.features["first.mean_of_scored"] = total / (edges + 0.5)
    pairs.features["first.share_scored"] = edges / possible
    pairs.features["first.strongest"] = (summed(scores.power(4))[0] / (edges + 0.5)) ** 0.25
    pairs.per_group("first.within", total_within / (edges_within + 0.5))
