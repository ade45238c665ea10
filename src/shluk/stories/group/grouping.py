"""From articles to groups: setting aside repeats and what cannot be compared, and slicing by time."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from shluk.arrays import Array, codes
from shluk.progress import counted, log, track
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.table import TRAINED
from shluk.stories.group.repeats import repeats
from shluk.stories.group.slices import join_slices, time_slices
from shluk.stories.group.strategies import Grouping, group
from shluk.text.languages import language_name
from shluk.workers import Workers


def group_articles(batch: Batch, weights: Mapping[str, float], workers: Workers) -> Grouping:
    """Group articles that are in canonical order."""
    size, wanted = len(batch.articles), batch.settings.stories
    usable = np.flatnonzero(_comparable(batch, weights))
    comparable = batch if len(usable) == size else batch.only(usable)
    same = repeats(comparable.articles, comparable.vectors)
    aside, count = size - len(usable), None
    if wanted:
        if wanted > size:
            log.warning(
                "%s cannot make %d stories, so each stands alone.", counted(size, "article"), wanted
            )
        # What is set aside stands alone as far as the number allows.
        aside = min(aside, max(wanted - 1, 1) if len(usable) else wanted)
        count = max(wanted - aside, 1)
        if count > same.max(initial=-1) + 1:
            same = np.arange(len(usable))
    labels, confidence, nearest = np.zeros(size, np.int64), np.zeros(size), np.full(size, -1)
    related = np.empty((0, 2), dtype=np.int64)
    if len(usable):
        chosen = usable[np.unique(same, return_index=True)[1]]
        found = _in_slices(batch.only(chosen), weights, count, workers)
        labels[usable], confidence[usable] = found.labels[same], found.confidence[same]
        nearest[chosen] = np.where(found.nearest < 0, -1, chosen[found.nearest])
        copies = usable != chosen[same]
        nearest[usable[copies]] = chosen[same][copies]
        # The score of a text that stands alone says nothing of its copies, which surely belong.
        lone = np.bincount(found.labels)[found.labels][same] == 1
        confidence[usable[lone & (np.bincount(same)[same] > 1)]] = 1
        related = chosen[found.related]
    if wanted != 1:
        rest = np.setdiff1d(np.arange(size), usable)
        labels[rest] = size + np.minimum(np.arange(len(rest)), aside - 1)
    return Grouping(codes(labels.tolist()), confidence, nearest, related)


def _comparable(batch: Batch, weights: Mapping[str, float]) -> Array:
    usable = np.array(
        [any(map(str.isalnum, article.content)) for article in batch.articles], dtype=bool
    )
    if empty := int((~usable).sum()):
        log.warning(
            "%s without a title or text: set aside, to stand alone.", counted(empty, "item")
        )
    for name in weights:
        if name in TRAINED:
            known = batch.models[name].info["languages"]
            usable &= np.array([article.lang in known for article in batch.articles], dtype=bool)
            lacking = Counter(a.lang for a in batch.articles if a.lang not in known)
            for lang, number in sorted(lacking.items()):
                log.warning(
                    "The %s model lacks %s (%s), so %s stand alone.",
                    name,
                    language_name(lang),
                    lang,
                    counted(number, "article"),
                )
    return usable


def _in_slices(
    batch: Batch, weights: Mapping[str, float], count: int | None, workers: Workers
) -> Grouping:
    if count or not len(batch.vectors):
        return group(batch, weights, count)
    hours = np.array([a.date.timestamp() / 3600 if a.date else np.nan for a in batch.articles])
    slices = time_slices(hours, batch.vectors)
    if len(slices) == 1 and not batch.settings.scheduler:
        return group(batch, weights)
    jobs = ((replace(batch.only(part.positions), memo={}), weights) for part in slices)
    with threadpool_limits(1):  # the slices keep every core busy already
        found = list(track(workers.map(group, jobs), "Grouping", len(slices)))
    labels = join_slices(slices, [each.labels for each in found])
    confidence, nearest, related = np.zeros(len(hours)), np.full(len(hours), -1), []
    for part, each in zip(slices, found, strict=True):
        own = part.positions[part.owned]
        confidence[own] = each.confidence[part.owned]
        nearest[own] = np.where(each.nearest < 0, -1, part.positions[each.nearest])[part.owned]
        related.append(part.positions[each.related[part.owned[each.related[:, 0]]]])
    return Grouping(labels, confidence, nearest, np.vstack(related))
