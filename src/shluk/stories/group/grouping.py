"""From articles to groups: setting aside repeats and what cannot be compared, and slicing by time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from shluk.arrays import Array, codes, first_members
from shluk.progress import counted, log, track
from shluk.stories.group.batch import Batch, publication_hours
from shluk.stories.group.methods.table import TRAINED
from shluk.stories.group.repeats import repeat_labels
from shluk.stories.group.slices import Slice, join_slices, slices_of
from shluk.stories.group.strategies import Grouping, group
from shluk.text.languages import language_name
from shluk.workers import Workers


class _StoryCounts(NamedTuple):
    # How many stories the comparable articles must make, or None for as many as there are.
    comparable: int | None
    # How many the other articles make.
    set_aside: int


def group_articles(batch: Batch, weights: Mapping[str, float], workers: Workers) -> Grouping:
    """Group articles that are in canonical order."""
    size, wanted = len(batch.articles), batch.settings.stories
    comparable = np.flatnonzero(_is_comparable(batch, weights))
    counts = _story_counts(wanted, size, len(comparable))
    if len(comparable):
        grouping = _group_comparable(batch, comparable, weights, counts.comparable, workers)
    else:
        grouping = _blank_grouping(size)
    labels = grouping.labels
    if wanted != 1:  # a single story takes in what was set aside too
        aside = np.setdiff1d(np.arange(size), comparable)
        labels[aside] = size + np.minimum(np.arange(len(aside)), counts.set_aside - 1)
    return replace(grouping, labels=codes(labels.tolist()))


def _is_comparable(batch: Batch, weights: Mapping[str, float]) -> Array:
    """Whether each article has words, in a language that every model knows. Warns of the rest."""
    articles = batch.articles
    comparable = np.array([article.has_words for article in articles], dtype=bool)
    if empty := int((~comparable).sum()):
        log.warning(
            "%s without a title or text: set aside, to stand alone.", counted(empty, "item")
        )
    for method in weights:
        if method not in TRAINED:
            continue
        known = batch.models[method].info["languages"]
        comparable &= np.array([article.lang in known for article in articles], dtype=bool)
        lacking = Counter(article.lang for article in articles if article.lang not in known)
        for lang, count in sorted(lacking.items()):
            log.warning(
                "The %s model lacks %s (%s), so %s stand alone.",
                method,
                language_name(lang),
                lang,
                counted(count, "article"),
            )
    return comparable


def _story_counts(wanted: int | None, size: int, comparable: int) -> _StoryCounts:
    """`wanted` stories shared out. What is set aside stands alone as far as the number allows."""
    if not wanted:
        return _StoryCounts(comparable=None, set_aside=size - comparable)
    if wanted > size:
        log.warning(
            "%s cannot make %d stories, so each stands alone.", counted(size, "article"), wanted
        )
    most_aside = max(wanted - 1, 1) if comparable else wanted
    set_aside = min(size - comparable, most_aside)
    return _StoryCounts(comparable=max(wanted - set_aside, 1), set_aside=set_aside)


def _blank_grouping(size: int) -> Grouping:
    return Grouping(np.zeros(size, np.int64), np.zeros(size), np.full(size, -1))


def _group_comparable(
    batch: Batch,
    comparable: Array,
    weights: Mapping[str, float],
    count: int | None,
    workers: Workers,
) -> Grouping:
    """A grouping of the whole batch, in which only the `comparable` positions are filled in."""
    part = batch if len(comparable) == len(batch.articles) else batch.only(comparable)
    text_numbers = repeat_labels(part.articles, part.vectors)
    if count is not None and count > text_numbers.max() + 1:
        # Too few distinct texts for so many stories, so repeats may part.
        text_numbers = np.arange(len(comparable))
    originals = comparable[first_members(text_numbers)]
    by_text = _in_slices(batch.only(originals), weights, count, workers)
    return _with_repeats(by_text, len(batch.articles), comparable, text_numbers)


def _with_repeats(by_text: Grouping, size: int, positions: Array, text_numbers: Array) -> Grouping:
    """A grouping of distinct texts, extended to the articles at `positions` that have them."""
    originals = positions[first_members(text_numbers)]
    whole = _blank_grouping(size)
    whole.labels[positions] = by_text.labels[text_numbers]
    whole.confidence[positions] = by_text.confidence[text_numbers]
    whole.nearest[originals] = _translated(by_text.nearest, originals)
    is_copy = positions != originals[text_numbers]
    whole.nearest[positions[is_copy]] = originals[text_numbers[is_copy]]
    # The score of a text that stands alone says nothing of its copies, which surely belong.
    is_alone = np.bincount(by_text.labels)[by_text.labels] == 1
    is_repeated = np.bincount(text_numbers) > 1
    whole.confidence[positions[(is_alone & is_repeated)[text_numbers]]] = 1
    return replace(
        whole,
        related=originals[by_text.related],
        twins=originals[by_text.twins],
        likely_twins=originals[by_text.likely_twins],
    )


def _in_slices(
    batch: Batch, weights: Mapping[str, float], count: int | None, workers: Workers
) -> Grouping:
    """Group a batch, and a long one in slices of time that the workers share."""
    if count is not None or not len(batch.vectors):
        return group(batch, weights, count)
    slices = slices_of(
        publication_hours(batch.articles),
        batch.vectors,
        [article.lang for article in batch.articles],
    )
    if len(slices) == 1 and not batch.settings.scheduler:
        return group(batch, weights)
    jobs = ((replace(batch.only(part.positions), memo={}), weights) for part in slices)
    with threadpool_limits(1):  # the slices keep every core busy already
        groupings = list(track(workers.map(group, jobs), "Grouping", len(slices)))
    return _joined(slices, groupings)


def _joined(slices: Sequence[Slice], groupings: Sequence[Grouping]) -> Grouping:
    """One grouping from the slices' own. Each article's values come from the slice that owns it."""
    labels = join_slices(slices, [grouping.labels for grouping in groupings])
    confidence = np.zeros(len(labels))
    nearest = np.full(len(labels), -1)
    related, twins, likely = [], [], []
    for part, grouping in zip(slices, groupings, strict=True):
        owned_positions = part.positions[part.owned]
        confidence[owned_positions] = grouping.confidence[part.owned]
        nearest[owned_positions] = _translated(grouping.nearest, part.positions)[part.owned]
        related.append(_owned_pairs(part, grouping.related))
        twins.append(_owned_pairs(part, grouping.twins))
        likely.append(_owned_pairs(part, grouping.likely_twins))
    return Grouping(labels, confidence, nearest, *map(np.vstack, (related, twins, likely)))


def _owned_pairs(part: Slice, pairs: Array) -> Array:
    return part.positions[pairs[part.owned[pairs[:, 0]]]]


def _translated(nearest: Array, positions: Array) -> Array:
    """Positions within a part as positions within the whole. -1, for none, stays."""
    return np.where(nearest < 0, -1, positions[nearest])
