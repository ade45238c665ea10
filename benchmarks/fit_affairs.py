"""Fit the networks that join stories into affairs. The linker and the editor must be fitted first.

python -m benchmarks.fit_affairs DATA
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks import datasets, fit_linker, fortnights, look_alikes
from shluk.arrays import Array, Sparse, averaging, codes, pair_dots
from shluk.config import Settings
from shluk.stories.affairs import rounds
from shluk.stories.affairs.find import SHIPPED_NETWORKS
from shluk.stories.affairs.traits import Traits, mean_days, traits_of
from shluk.stories.group.batch import Batch
from shluk.stories.group.linker.fit import views_of
from shluk.stories.group.linker.network import Examples, fit_ensemble
from shluk.stories.group.linker.views import degraded
from shluk.stories.group.methods.table import LINKER
from shluk.stories.group.models import Model, save_model
from shluk.stories.group.plan import shipped_linker
from shluk.stories.group.strategies import group

# A pair of groups counts as this power of the number of article pairs that it stands for.
PAIR_WEIGHT_POWER = 0.6
# Two reports of one day that are in no labelled affair may still be of a small one.
UNLABELLED_WEIGHT = 0.3
# Beside a whole fortnight: a window, a part as a share of its whole, and a set of look-alikes.
WINDOW_WEIGHT, PART_WEIGHT, LOOK_ALIKE_WEIGHT = 1.5, 0.4, 3
# The share of groups that are cut in two, the least size of a pair that then counts, and its weight.
HALVED_SHARE, LARGE_HALF, HALF_WEIGHT = 0.5, 5, 0.3
# Its labels keep a war or a tournament whole, as the guide asks, where the others often part them.
OCTOBER_WEIGHT = 3
PENALTY = 0.2
VIEWS_OF_WINDOW = 0.25
# A library sees a fortnight's first days first, and a small poll only what is near its articles.
RUNS_OF_DAYS, TOPIC_SIZES = (3, 6), (100, 400, 400)


@dataclass
class View:
    traits: Traits
    # Stories by labelled affairs: how many articles they share.
    gold: Sparse
    weight: float
    labels: Array


def view_of(labelled, weight, stories=None):
    """`labelled.stories` are affairs, and -1 is in none."""
    stories = stories_in(labelled) if stories is None else codes(stories.tolist())
    known = np.flatnonzero(labelled.stories >= 0)
    entries = np.ones(len(known), np.float32), (stories[known], labelled.stories[known])
    gold = sparse.csr_array(entries, shape=(stories.max() + 1, labelled.stories.max() + 2))
    traits = traits_of(labelled.articles, labelled.vectors, stories)
    return View(traits, gold, weight, np.arange(stories.max() + 1))


def stories_in(labelled):
    batch = Batch(labelled.articles, Settings(), labelled.vectors, {LINKER: shipped_linker()})
    return group(batch, {LINKER: 1}).labels


def fortnight(data, name):
    rows = fortnights.rows_of(data, name)
    kept = [row for row in rows if not fortnights.is_held_out(datasets.day_of(row))]
    return fit_linker.labelled([{**row, "story": row["affair"]} for row in kept])


def fortnight_views(whole, random):
    stories = stories_in(whole)
    yield view_of(whole, 1, stories)
    days = np.array([article.date.toordinal() for article in whole.articles])
    for length in RUNS_OF_DAYS:
        start = random.integers(days.min(), days.max() - length + 2)
        kept = np.flatnonzero((start <= days) & (days < start + length))
        if len(kept):
            yield view_of(whole.only(kept), PART_WEIGHT, stories[kept])
    langs, vectors = np.array([a.lang for a in whole.articles]), whole.vectors.astype(np.float32)
    parts = [np.flatnonzero(langs == random.choice(np.unique(langs)))]
    parts += [random.permutation(len(days))[: len(days) // thinning] for thinning in (5, 25)]
    parts += [np.argsort(-vectors @ random.choice(vectors))[:size] for size in TOPIC_SIZES]
    for part in map(whole.only, parts):
        yield view_of(replace(part, articles=degraded(part.articles, random)), PART_WEIGHT)


def short_sets(data):
    """Two-day windows and texts without dates, in which every article has an affair."""
    sets = []
    for name in datasets.fitting_windows(data):
        rows = datasets.labelled_window(data, name)
        sets.append(fit_linker.unseen(data, name, [{**r, "story": r["affair"]} for r in rows]))
    for rows in (datasets.ecb(data), datasets.translations(data, "wmt_newstest")):
        sets.append(fit_linker.labelled(datasets.part(rows, "linker")))
    return sets


def short_views(whole, random):
    yield view_of(whole, WINDOW_WEIGHT)
    for part in list(views_of(whole, random))[1:]:
        if random.random() < VIEWS_OF_WINDOW:
            yield view_of(part, PART_WEIGHT * WINDOW_WEIGHT)


def examples_of(view, question):
    """For each pair, the share of its article pairs that are of one affair."""
    pairs, pool = question.pairs, question.pool
    gold, sizes = (pool @ view.gold).tocsr(), pool @ view.traits.sizes
    possible = (sizes[pairs.left] * sizes[pairs.right]).clip(1)
    together = pair_dots(gold, pairs.left, pairs.right)
    unlabelled = 1 - gold.sum(axis=1) / sizes.clip(1)
    doubt = unlabelled[pairs.left] * unlabelled[pairs.right] * pairs.features["time.overlap"]
    doubt *= pairs.features["time.peak.larger"] ** 2
    weight = view.weight * possible**PAIR_WEIGHT_POWER * (1 - (1 - UNLABELLED_WEIGHT) * doubt)
    return Examples(pairs.features, (together / possible).clip(0, 1), weight)


def halved_examples(view, whole, random):
    """Pairs of large groups, after some have been cut in two by language and by time.

    Real rounds leave too few pairs of large groups for a network to learn how two halves of one
    affair differ from an affair and its offshoot. `whole` has each story's group before the cuts.
    """
    traits, count = view.traits, whole.max() + 1
    days = np.nan_to_num(mean_days(traits.steps))
    by_language = traits.languages.argmax(axis=1) == random.integers(traits.languages.shape[1])
    by_time = days > (averaging(whole) @ days)[whole]
    for side in (by_language, by_time):
        is_cut = random.random(count) < HALVED_SHARE
        labels = codes(zip(whole.tolist(), (side & is_cut[whole]).tolist(), strict=True))
        question = rounds.Joining.of(traits, labels)
        found = examples_of(view, question)
        is_large = (question.pool @ traits.sizes)[question.pairs.left] >= LARGE_HALF
        features = {name: values[is_large] for name, values in found.features.items()}
        yield Examples(features, found.share[is_large], HALF_WEIGHT * found.weight[is_large])


def true_labels(view):
    """Each story's labelled affair. One that is mostly in none stays in its group so far."""
    is_labelled = 2 * view.gold.max(axis=1).toarray() > view.traits.sizes
    return codes(np.where(is_labelled, view.gold.argmax(axis=1), -1 - view.labels).tolist())


def fitted(views):
    """A network is fitted when a round first needs it, to the groups that the earlier ones made."""
    networks, random = {}, np.random.default_rng(0)
    for kind, name, cut in rounds.ROUNDS:
        questions = [kind.of(view.traits, view.labels) for view in views]
        if name not in networks:
            examples = list(map(examples_of, views, questions))
            if networks and kind is rounds.Joining:
                examples += [
                    part
                    for view in views
                    for whole in (view.labels, true_labels(view))
                    for part in halved_examples(view, whole, random)
                ]
            networks[name] = fit_ensemble(Examples.joined(examples), start=None, penalty=PENALTY)
        for view, question in zip(views, questions, strict=True):
            view.labels = question.answered(networks[name].predict(question.pairs.features), cut)
    return {key: array for name, net in networks.items() for key, array in net.arrays(name).items()}


def all_views(data):
    random = np.random.default_rng(0)
    for name in fortnights.FITTING:
        weight = OCTOBER_WEIGHT if name == fortnights.OCTOBER else 1
        for view in fortnight_views(fortnight(data, name), random):
            yield replace(view, weight=weight * view.weight)
    for labelled in short_sets(data):
        yield from short_views(labelled, random)
    for name in look_alikes.FITTING:
        for rows in look_alikes.written(name):
            yield view_of(fit_linker.labelled(rows), LOOK_ALIKE_WEIGHT)


if __name__ == "__main__":
    arrays = fitted(list(all_views(Path(sys.argv[1]))))
    save_model(Model("affairs", {}, arrays), SHIPPED_NETWORKS)
