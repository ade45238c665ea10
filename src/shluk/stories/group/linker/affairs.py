"""Joining stories into affairs: the election, the war, the flood.

The stories of one affair need not resemble each other. They share the names and words that
hold together that day's news, so those find the candidates and weigh most in their scores.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array, Sparse, averaging, membership, pair_dots, symmetric_graph, unit_rows
from shluk.neighbours import nearest, unique_pairs
from shluk.stories.group.linkage import link
from shluk.stories.group.linker.features import Pairs, add_neighbourhood, add_time, mean_hours
from shluk.stories.group.linker.network import Ensemble
from shluk.stories.group.linker.traits import Traits

# The network and the cut of each round. Later rounds see groups whole, and so join large ones.
ROUNDS = (("affairs", 0.5), ("larger_affairs", 0.45), ("larger_affairs", 0.45))
NEIGHBOURS = 30
# Few labelled groups are larger, so the networks cannot know what a larger size means.
LARGE_GROUP = 60
# Two groups this large and this alike are halves of one affair, of which the networks have seen
# too few. Both are from the fitting windows.
SURE_SIZE, SURE_MEANING = 10, 0.75


def affair_labels(traits: Traits, stories: Array, weights: Mapping[str, Array]) -> Array:
    """Each article's affair. With a linker that was not fitted to affairs, each story is one."""
    groups = stories
    for network, cut in ROUNDS:
        if f"{network}.features" in weights:
            groups = joined(
                groups, affair_pairs(traits, groups), Ensemble.stored_in(weights, network), cut
            )
    return groups


def joined(groups: Array, pairs: Pairs, ensemble: Ensemble, cut: float) -> Array:
    """The articles' groups after one round of linkage on the scores of these pairs."""
    sizes = np.bincount(groups)
    both_large = np.minimum(sizes[pairs.left], sizes[pairs.right]) >= SURE_SIZE
    is_sure = both_large & (pairs.features["meaning"] >= SURE_MEANING)
    chances = np.maximum(ensemble.predict(pairs.features), is_sure)
    return link(symmetric_graph(len(sizes), pairs.left, pairs.right, chances), sizes, cut)[groups]


def affair_pairs(traits: Traits, groups: Array) -> Pairs:
    """The pairs of groups that may be of one affair, with their features."""
    pool, average = membership(groups), averaging(groups)
    means, languages = average @ traits.centred, average @ traits.languages
    meaning, terms = unit_rows(means), _group_terms(traits, average)
    matter = unit_rows(meaning + unit_rows(terms["names"].context + terms["words"].context))

    pairs = Pairs(*unique_pairs(nearest(matter, NEIGHBOURS)))
    # The neighbourhood features go by `meaning`, which here includes the terms' context.
    pairs.add_dots("meaning", matter)
    pairs.add_dots("group.cosine", meaning)
    pairs.add_dots("group.mean", means)
    for name in ("ngrams", "title", "names", "places"):
        pairs.add_dots(f"{name}.cosine", unit_rows(pool @ traits.bags[name]))
    pairs.add_dots("language.same", languages)
    pairs.add_per_group("length", average @ traits.length)
    pairs.add_per_group("group.size", np.log(np.bincount(groups).clip(max=LARGE_GROUP)))
    pairs.add_per_group("group.tightness", np.linalg.norm(means, axis=1))
    _add_cohesion(pairs, terms)
    add_time(pairs, mean_hours(traits.hours, pool))
    add_neighbourhood(pairs, matter, languages.argmax(axis=1))
    return pairs


class _GroupTerms(NamedTuple):
    """Each group's cohesive terms of one kind, and the weighted sum of their directions."""

    weights: Sparse
    context: Array


def _group_terms(traits: Traits, average: Sparse) -> dict[str, _GroupTerms]:
    found = {}
    for name, terms in traits.cohesive.items():
        weights = average @ terms.weights
        found[name] = _GroupTerms(weights, weights @ terms.directions)
    return found


def _add_cohesion(pairs: Pairs, terms: Mapping[str, _GroupTerms]) -> None:
    """Add how far the two ends have the same cohesive terms, or terms of the same matter."""
    for name, (weights, context) in terms.items():
        shared = pair_dots(weights, pairs.left, pairs.right)
        lengths = np.sqrt(weights.power(2).sum(axis=1))
        pairs.features[f"{name}.cohesive"] = np.sqrt(shared)
        pairs.features[f"{name}.cohesive_cosine"] = shared / np.maximum(
            lengths[pairs.left] * lengths[pairs.right], np.finfo(np.float32).tiny
        )
        pairs.add_dots(f"{name}.context", unit_rows(context))
        pairs.add_per_group(f"{name}.strength", np.log1p(np.linalg.norm(context, axis=1)))
