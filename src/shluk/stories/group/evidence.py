"""What the scores say about a finished grouping: support for each article, and near misses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, averaging, membership, ranks_within

# Two stories are related if their mean score passes this.
RELATED_SCORE = 0.08
MOST_RELATED = 3
MOST_TWINS = 8
# In the fitting windows, half of the twins that come this near to the cut within one affair are of one event.
LIKELY_SHARE_OF_CUT = 0.7


@dataclass(frozen=True)
class Round:
    """One round of scoring."""

    # Each article's group at the time. In the first round, every article is a group.
    groups: Array
    # The mean scores between those groups.
    scores: Sparse


@dataclass(frozen=True)
class Evidence:
    # By name, a value for each article.
    features: Mapping[str, Array]
    # The best-scoring other article of its group, or -1.
    nearest: Array
    # Pairs of groups that came close but were kept apart, best first.
    related: Array
    # Likewise, all that could be parts of one story.
    twins: Array
    # Those of them that are about as likely to be as not.
    likely_twins: Array


def evidence_for(groups: Array, rounds: Sequence[Round], twin_cut: float, cut: float) -> Evidence:
    """What the rounds that led to `groups` say about each article's place, and about near misses."""
    article_scores = rounds[0].scores.tocoo()
    group_scores = _between_groups(groups, rounds[-1])
    features = _features(groups, article_scores, group_scores)
    return Evidence(
        features={name: values.astype(np.float32) for name, values in features.items()},
        nearest=_nearest_in_group(groups, article_scores, features["inside.best"]),
        related=_closest(group_scores, RELATED_SCORE, MOST_RELATED),
        twins=_closest(group_scores, twin_cut, MOST_TWINS),
        likely_twins=_closest(group_scores, LIKELY_SHARE_OF_CUT * cut, MOST_TWINS),
    )


def _between_groups(groups: Array, last: Round) -> Sparse:
    """The mean scores between different groups, pooled from those of the last round."""
    shares = averaging(groups, np.float64) @ membership(last.groups).T
    means = (shares @ last.scores @ shares.T).tocsr()
    return (means - sparse.diags_array(means.diagonal())).tocoo()


def _features(groups: Array, article_scores: Sparse, group_scores: Sparse) -> dict[str, Array]:
    size, group_sizes = len(groups), np.bincount(groups)
    rows, scores = article_scores.row, article_scores.data
    inside = groups[rows] == groups[article_scores.col]
    scored_inside = np.bincount(rows[inside], minlength=size)
    total_inside = np.bincount(rows[inside], scores[inside], size)
    total_outside = np.bincount(rows[~inside], scores[~inside].clip(0), size)
    rival = _best_by_row(group_scores.row, group_scores.data, len(group_sizes))
    return {
        "alone": group_sizes[groups] == 1,
        "inside.mean_of_scored": total_inside / np.maximum(scored_inside, 1),
        "inside.best": _best_by_row(rows[inside], scores[inside], size),
        "outside.best": _best_by_row(rows[~inside], scores[~inside], size),
        "inside.mean": total_inside / np.maximum(group_sizes[groups] - 1, 1),
        "group.size": np.log(group_sizes[groups]),
        "outside.total": np.log1p(total_outside),
        "group.rival": rival[groups],
    }


def _best_by_row(rows: Array, scores: Array, size: int) -> Array:
    """Each row's highest score, and at least zero."""
    best = np.zeros(size)
    np.maximum.at(best, rows, scores)
    return best


def _nearest_in_group(groups: Array, article_scores: Sparse, best_inside: Array) -> Array:
    rows, columns = article_scores.row, article_scores.col
    closest = (groups[rows] == groups[columns]) & (article_scores.data == best_inside[rows])
    nearest = np.full(len(groups), -1)
    np.maximum.at(nearest, rows[closest], columns[closest])
    return nearest


def _closest(group_scores: Sparse, cut: float, most: int) -> Array:
    rows, columns, scores = group_scores.row, group_scores.col, group_scores.data
    order = np.lexsort((columns, -scores, rows))
    close = order[(ranks_within(rows[order]) < most) & (scores[order] > cut)]
    return np.stack([rows[close], columns[close]], axis=1)
