"""Candidate pairs of groups, and the evidence for and against each. A group may be one article."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from shluk.arrays import (
    Array,
    Matrix,
    Sparse,
    averaging,
    cross_dots,
    document_frequency,
    membership,
    pair_dots,
    ranks_within,
    unit_rows,
)
from shluk.neighbours import TimePenalty, nearest, unique_pairs
from shluk.stories.group.linker.traits import Traits
from shluk.stories.group.wording import Wording

NEIGHBOURS = 34
# In the search for candidates, an hour apart costs this much cosine.
HOUR_COST = 0.0005
# A pair with an undated end is taken to be this far apart.
UNDATED_HOURS = 12
# The feature `time.apart` grows evenly up to about this many hours, and by their logarithm beyond.
TIME_SCALE_HOURS = 6
# Reports further apart than this are not of one event.
LONGEST_HOURS = 24 * 30
# Few labelled fragments are larger, so the networks cannot know what a larger size means.
LARGE_GROUP = 8
# Beyond so many articles, their neighbourhoods tell how dense the input is.
LARGE_INPUT = 100
# Pairs this unlike in meaning are never one story, and are most of the candidates.
LEAST_COSINE = 0.12

# The stored networks were fitted with the values below: after a change, fit them again.
# A pair's likeness, by which the neighbours of its ends are ranked.
MEANING_WEIGHT = 0.65
NGRAM_WEIGHT = 0.35
OTHER_LANGUAGE_BONUS = 0.04
# Ranges of ranks, from 0, over which the likeness of a group's neighbours is averaged.
RANK_BANDS = ((0, 1), (1, 4), (4, 12))
# In smoothing, a neighbour weighs the square of its likeness above this, and the group itself that.
SMOOTHING_FLOOR = 0.15
SMOOTHING_OWN_WEIGHT = 0.25
# Added to a count of scored pairs, so that a mean over none is zero.
PSEUDO_COUNT = 0.5
# A mean of this power leans towards the highest scores.
STRONGEST_POWER = 4
# A group has a name's letters if this share of it has the name. A name has about so many trigrams.
LEAST_NAME_SHARE, TRIGRAMS_OF_NAME = 0.1, 4


@dataclass
class Pairs:
    """Pairs of groups, and by name a value for each pair."""

    left: Array
    right: Array
    features: dict[str, Array] = field(default_factory=dict)

    def add_both_ends(self, name: str, one: Array, other: Array) -> None:
        """Add a value for each end, ordered so that the pair's direction does not matter."""
        self.features[f"{name}.low"] = np.minimum(one, other, dtype=np.float32)
        self.features[f"{name}.high"] = np.maximum(one, other, dtype=np.float32)

    def add_per_group(self, name: str, values: Array) -> None:
        self.add_both_ends(name, values[self.left], values[self.right])

    def add_dots(self, name: str, rows: Matrix) -> None:
        self.features[name] = pair_dots(rows, self.left, self.right)


def candidate_pairs(traits: Traits, groups: Array, article_scores: Sparse | None = None) -> Pairs:
    """The pairs of groups that are worth scoring, with their features.

    `article_scores` is the first round's result. Without it, each group is one article.
    """
    pool = membership(groups)
    average = averaging(groups)
    means = average @ traits.centred
    meaning = unit_rows(means)
    languages = average @ traits.languages
    hours = mean_hours(traits.hours, pool)

    pairs = _near_pairs(meaning, hours)
    for name, bag in traits.bags.items():
        pairs.add_dots(f"{name}.cosine", bag if article_scores is None else unit_rows(pool @ bag))
        if name in ("places", "numbers"):
            # With this, a cosine of zero tells a conflict from mere absence.
            has_any = np.diff(bag.indptr).clip(max=1)
            pairs.add_dots(f"{name}.in_both", (average @ has_any)[:, None])
    pairs.features["ngrams.root"] = np.sqrt(pairs.features["ngrams.cosine"])
    pairs.add_dots("language.same", languages)
    pairs.add_dots("source.same", average @ traits.sources)
    pairs.add_per_group("length", average @ traits.length)
    pairs.features["input.size"] = np.full(len(pairs.left), np.log(min(len(groups), LARGE_INPUT)))
    _add_conflicts(pairs, traits.wording, average)
    add_time(pairs, hours)
    add_neighbourhood(pairs, meaning, languages.argmax(axis=1))
    if article_scores is not None:
        sizes = np.bincount(groups)
        pairs.add_dots("group.mean", means)
        pairs.add_per_group("group.size", np.log(sizes.clip(max=LARGE_GROUP)))
        pairs.add_per_group("group.tightness", np.linalg.norm(means, axis=1))
        _add_first_round(pairs, pool, sizes, article_scores)
    return pairs


def mean_hours(hours: Array, pool: Sparse) -> Array:
    """The mean time of each group's dated articles, or NaN if it has none."""
    dated = pool @ np.isfinite(hours).astype(np.float32)
    return (pool @ np.nan_to_num(hours)) / np.where(dated > 0, dated, np.nan)


def _near_pairs(meaning: Array, hours: Array) -> Pairs:
    """Each group with its nearest neighbours, less those too far off in meaning or time."""
    penalty = TimePenalty(hours, HOUR_COST, LONGEST_HOURS)
    left, right = unique_pairs(nearest(meaning, NEIGHBOURS, penalty))
    cosine = pair_dots(meaning, left, right)
    far_in_time = np.abs(hours[left] - hours[right]) > LONGEST_HOURS  # false if either is undated
    near = (cosine > LEAST_COSINE) & ~far_in_time
    return Pairs(left[near], right[near], {"meaning": cosine[near]})


def _add_conflicts(pairs: Pairs, wording: Wording, average: Sparse) -> None:
    """Add the names in each end's titles that the other lacks, and how alike they are without names.

    Where both lack the other's names and all else agrees, one wording tells two events.
    """
    # Squared, a name counts only if most of a group's titles have it.
    named, mentioned = (average @ wording.title_names).power(2), (average @ wording.words).sign()
    is_repeated = (document_frequency(wording.words) > 1).astype(np.float32)
    pairs.add_dots(
        "conflict.wording", unit_rows(average @ (wording.title_words - wording.title_names))
    )
    letters = (average @ wording.names @ wording.trigrams > LEAST_NAME_SHARE).astype(np.float32)
    kinds = {
        "names": (named, mentioned),
        "repeated": ((named * is_repeated).tocsr(), mentioned),
        "letters": (named @ wording.trigrams / TRIGRAMS_OF_NAME, letters),
    }
    for kind, (claimed, present) in kinds.items():
        totals = claimed.sum(axis=1)
        shared = np.array(cross_dots(claimed, present, pairs.left, pairs.right))
        lacking = np.maximum([totals[pairs.left], totals[pairs.right]] - shared, 0)
        pairs.add_both_ends(f"conflict.{kind}.lacking", *np.log1p(lacking))
        pairs.add_both_ends(f"conflict.{kind}.shared", *np.log1p(shared))
        both_lack = lacking.min(axis=0).clip(max=1)
        pairs.features[f"conflict.{kind}.swapped"] = both_lack * pairs.features["conflict.wording"]
        pairs.features[f"conflict.{kind}.unshared"] = both_lack * (
            1 - shared.max(axis=0).clip(max=1)
        )


def add_time(pairs: Pairs, hours: Array) -> None:
    apart = np.abs(hours[pairs.left] - hours[pairs.right])
    pairs.features["time.unknown"] = np.isnan(apart)
    apart = np.nan_to_num(apart, nan=UNDATED_HOURS)
    pairs.features["time.apart"] = np.log1p(apart / TIME_SCALE_HOURS)


def add_neighbourhood(pairs: Pairs, meaning: Array, language: Array) -> None:
    """Add how a pair compares with what else lies around its two ends."""
    size = len(meaning)
    # Every pair twice: as seen from its left end, and then from its right.
    rows = np.r_[pairs.left, pairs.right]
    columns = np.r_[pairs.right, pairs.left]
    likeness = np.tile(_likeness(pairs), 2)

    order = np.lexsort((-likeness, rows))
    rank = np.empty(len(rows))
    rank[order] = ranks_within(rows[order])
    pairs.add_both_ends("around.rank", *np.split(np.log1p(rank), 2))
    for start, end in RANK_BANDS:
        in_band = (start <= rank) & (rank < end)
        total = np.bincount(rows[in_band], likeness[in_band], size)
        pairs.add_per_group(f"around.top{end}", total / (end - start))

    best_by_language = np.zeros((size, language.max() + 1), dtype=np.float32)
    np.maximum.at(best_by_language, (rows, language[columns]), likeness)
    gap = best_by_language[rows, language[columns]] - likeness
    pairs.add_both_ends("around.language_gap", *np.split(gap, 2))
    pairs.add_per_group("around.degree", np.log1p(np.bincount(rows, minlength=size)))

    weights = np.maximum(likeness - SMOOTHING_FLOOR, 0) ** 2
    _add_smoothed(pairs, meaning, sparse.csr_array((weights, (rows, columns)), shape=(size, size)))


def _likeness(pairs: Pairs) -> Array:
    features = pairs.features
    likeness = MEANING_WEIGHT * features["meaning"] + NGRAM_WEIGHT * features["ngrams.cosine"]
    likeness += OTHER_LANGUAGE_BONUS * (1 - features["language.same"])
    return likeness


def _add_smoothed(pairs: Pairs, meaning: Array, neighbour_weights: Sparse) -> None:
    """Add how alike the two ends are once each is averaged with its neighbours."""
    own_weights = SMOOTHING_OWN_WEIGHT * sparse.eye_array(len(meaning))
    weights = (neighbour_weights + own_weights).astype(np.float32)
    pairs.add_dots("around.shared", unit_rows(weights))
    smoothed = unit_rows(weights @ meaning)
    pairs.add_dots("around.smoothed", smoothed)
    pairs.add_per_group("around.drift", np.vecdot(smoothed, meaning))


def _add_first_round(pairs: Pairs, pool: Sparse, sizes: Array, scores: Sparse) -> None:
    """Add what the first round's scores say of the articles in the two groups."""

    def sums_across_and_within(matrix: Sparse) -> tuple[Array, Array]:
        totals = (pool @ matrix @ pool.T).tocsr()
        totals.sort_indices()
        across = totals[pairs.left, pairs.right] if len(pairs.left) else np.zeros(0)
        return across, totals.diagonal()

    total, total_within = sums_across_and_within(scores)
    scored, scored_within = sums_across_and_within(scores.sign())
    total_of_powers, _ = sums_across_and_within(scores.power(STRONGEST_POWER))
    mean_of_powers = total_of_powers / (scored + PSEUDO_COUNT)
    possible = sizes[pairs.left] * sizes[pairs.right]
    pairs.features["first.mean"] = total / possible
    pairs.features["first.mean_of_scored"] = total / (scored + PSEUDO_COUNT)
    pairs.features["first.share_scored"] = scored / possible
    pairs.features["first.strongest"] = mean_of_powers ** (1 / STRONGEST_POWER)
    pairs.add_per_group("first.within", total_within / (scored_within + PSEUDO_COUNT))
