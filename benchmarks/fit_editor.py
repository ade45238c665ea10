"""Fit the editor's shipped weights: the linear models, then a headline's merit, then its news value.

python -m benchmarks.fit_editor DATA

Each step is fitted on what the earlier ones say, so each rewrites src/shluk/data/editor.npz.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import news_days
from benchmarks.fit_sections import fit_sections
from benchmarks.story_quality import result_for
from shluk.arrays import codes
from shluk.stories.analyse import pool_of
from shluk.stories.appraise import model
from shluk.stories.appraise.merit import merit_features
from shluk.stories.appraise.value import Valuation
from shluk.stories.group.linker.network import Examples, fit_ensemble
from shluk.stories.group.models import Model, load_model, save_model

# What it is worth to tell each of a day's events, the biggest first.
EVENT_WORTH = (1, 1, 0.9, 0.8, 0.8, 0.3, 0.3, 0.3, 0.3, 0.3)
# A day is grouped together with those before it.
DAYS_IN_RUN = 3
# Stronger than the linker's, since there are few days, and each is seen several times.
L2_PENALTY = 1.0
THIN_SHARES = (0.3, 0.06)


def pools(data, day):
    """The day's articles and those of the day before, as shluk groups and describes them."""
    whole = pool_of(result_for(news_days.rows_up_to(data, day, DAYS_IN_RUN)))
    days = [np.datetime64(line.member.article.date.date()) for line in whole.lines]
    return tuple(
        whole.only(np.flatnonzero(days == np.datetime64(day) - back).tolist()) for back in (0, 1)
    )


def worth_of(pool, day):
    worth = {}
    for ids, value in zip(news_days.own_events()[day], EVENT_WORTH, strict=False):
        worth = dict.fromkeys(ids, value) | worth
    return np.array([worth.get(line.member.article.guid, 0) for line in pool.lines])


def merit_examples(day, now, _):
    """Within each story of an event, which of its headlines tell that."""
    articles = [line.member.article for line in now.lines]
    stories, tells = codes(line.story for line in now.lines), worth_of(now, day) > 0
    scores = np.array([line.member.score for line in now.lines])
    used = (np.bincount(stories, tells) > 0)[stories]
    for vectors in (now.vectors, np.empty((0, 0))):
        appraisal = model.appraise(articles, vectors)
        features = merit_features(articles, appraisal, vectors, stories, scores)
        yield {name: column[used] for name, column in features.items()}, tells[used]


def value_examples(day, now, before):
    """The day as it is, and as other sources would show it: thin, in fewer languages, or with no past."""
    chance = random.Random(day)
    langs = sorted({line.lang for line in now.lines})
    some = chance.sample(langs, min(chance.choice([1, 1, 2]), len(langs)))

    def keeping(keeps):
        return [
            pool.only([n for n, line in enumerate(pool.lines) if keeps(line)])
            for pool in (now, before)
        ]

    views = [(now, before), keeping(lambda line: line.lang in some)]
    views += [keeping(lambda _, share=share: chance.random() < share) for share in THIN_SHARES]
    if chance.random() < 0.5:
        views.append((now, before.only([])))
    else:
        views.append([replace(pool, vectors=np.empty((0, 0))) for pool in (now, before)])
    for today, earlier in views:
        if today.lines:
            yield Valuation(today, today, earlier).features, worth_of(today, day)


def fitted(name, examples_of, by_day):
    features, shares = zip(
        *(e for day, both in by_day.items() for e in examples_of(day, *both)), strict=True
    )
    table = {key: np.concatenate([part[key] for part in features]) for key in features[0]}
    share = np.concatenate(shares).astype(float)
    return fit_ensemble(Examples(table, share, np.ones(len(share))), None, L2_PENALTY).arrays(name)


def ship(arrays):
    save_model(Model("editor", {}, arrays), model.SHIPPED_EDITOR)
    model.shipped_editor.cache_clear()
    model.shipped_terms.cache_clear()


def main(data):
    days = [day for day in news_days.own_events() if not news_days.is_held_out(day)]
    # Stories cannot be described without some merit, so the old one serves until its turn.
    arrays = {**load_model(model.SHIPPED_EDITOR).arrays, **fit_sections(data)}
    ship(arrays)
    for name, examples_of in (("merit", merit_examples), ("value", value_examples)):
        arrays |= fitted(name, examples_of, {day: pools(data, day) for day in days})
        ship(arrays)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
