"""Fit the linker's shipped weights.

python -m benchmarks.fit_linker DATA OUT
"""

import random
import sys
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import datasets, look_alikes, stand_ins
from shluk.config import Settings
from shluk.encode.centres import PREFIX, fit_centres
from shluk.encode.encoder import OnnxEncoder
from shluk.formats.read.cells import Item, Items
from shluk.research.train import labelled_set, linker_model
from shluk.settings import DEFAULT_ENCODER
from shluk.stories.group.linker.fit import LabelledSet, fit_linker, fit_priors
from shluk.stories.group.models import save_model

# The days from one window's start to the next one's, and the share of stories that get a look-alike.
WINDOWS_APART = (4, 4, 5)
TWIN_SHARE = 0.3
# The written look-alikes have few pairs beside the windows.
WRITTEN_WEIGHT = 6
# With this many real articles beside it, a written set is still too small to be cut into views.
BACKGROUND = 45
ENCODER = OnnxEncoder(DEFAULT_ENCODER, "events")


def labelled(rows, encoder=None):
    items = Items([Item("", row) for row in rows])
    return labelled_set(items, "benchmark", encoder or ENCODER, Settings())


def unseen(data, window, rows):
    """Rows from a window's days, by a stand-in's vectors, moved to lie around the shipped centres."""
    stand_in = stand_ins.encoder_without(window)
    of_stand_in, shipped = _centres(data, stand_in), _centres(data, ENCODER)
    found = labelled(rows, stand_in)
    keys = [PREFIX + article.lang for article in found.articles]
    return replace(
        found, vectors=found.vectors + np.stack([shipped[k] - of_stand_in[k] for k in keys])
    )


@cache
def _centres(data, encoder):
    names = datasets.fitting_windows(data)
    seen = labelled(
        [row for name in names for row in datasets.labelled_window(data, name)], encoder
    )
    return fit_centres(seen.vectors, [article.lang for article in seen.articles])


def priors(data):
    names = datasets.fitting_windows(data)
    news = [row for name in names for row in datasets.labelled_window(data, name)]
    wmt = [row for row in datasets.translations(data, "wmt_newstest") if row["use"] != "test"]
    seen = labelled(news + wmt)
    # Only for the centres of languages that nothing else covers, and that no figure rests on.
    known = {article.lang for article in seen.articles}
    others = labelled(
        [row for row in datasets.translations(data, "ntrex") if row["lang"] not in known]
    )
    further = fit_centres(others.vectors, [article.lang for article in others.articles])
    return further | fit_priors(seen.articles, seen.vectors)


def story_sets(data):
    windows = {
        name: datasets.labelled_window(data, name) for name in datasets.fitting_windows(data)
    }
    sets = [
        unseen(data, name, datasets.at_full_density(data, rows) if name > "2024" else rows)
        for name, rows in windows.items()
    ]
    sets += written_sets(list(sets))
    # Weeks apart, reports that look alike are of different events.
    draw, distant = random.Random(0), [name for name in datasets.FOLDS[0][::2] if name in windows]
    rows = [row for name in distant for row in windows[name] if draw.random() < 0.4]
    sets.append(unseen(data, distant[0], rows))
    sets += week_sets(data, windows) + swapped_sets(data, windows)
    sets.append(labelled(datasets.part(datasets.ecb(data), "linker")))
    for short in (True, False):
        wmt = datasets.translations(data, "wmt_newstest", short)
        sets.append(labelled(datasets.part(wmt, "linker")))
    return sets


def week_sets(data, windows):
    """Windows moved to lie a few days apart: the next match, or the next column, is another story."""
    draw, sets = random.Random(0), []
    for fold in datasets.FOLDS:
        names = [name for name in fold if name > "2024"]
        for start in (0, 3):
            rows, day = [], date(2024, 1, 1)
            for name in names[start : start + 3]:
                rows += [_moved(row, day - date.fromisoformat(name)) for row in windows[name]]
                day += timedelta(draw.choice(WINDOWS_APART))
            sets.append(unseen(data, names[0], rows))
    return sets


def _moved(row, by):
    return {**row, "date": (datetime.fromisoformat(row["date"]) + by).isoformat()}


def swapped_sets(data, windows):
    return [
        unseen(data, name, look_alikes.with_twins(rows, ENCODER, TWIN_SHARE))
        for name, rows in list(windows.items())[::2]
    ]


def written_sets(windows):
    """Each by itself, and again among some whole stories of a window."""
    random = np.random.default_rng(0)
    alone = [labelled(rows) for name in look_alikes.FITTING for rows in look_alikes.written(name)]
    among = [_among(one, windows[random.integers(len(windows))], random) for one in alone]
    return [replace(one, weight=WRITTEN_WEIGHT) for one in alone + among]


def _among(written, window, random):
    known = np.flatnonzero(window.stories >= 0)
    in_turn = known[np.argsort(random.permutation(window.stories.max() + 1)[window.stories[known]])]
    news = window.only(in_turn[:BACKGROUND])
    by = news.articles[0].date - look_alikes.START
    return LabelledSet(
        [*news.articles, *(replace(one, date=one.date + by) for one in written.articles)],
        np.vstack([news.vectors, written.vectors]),
        np.r_[news.stories, written.stories + news.stories.max() + 1],
    )


def fitted(data):
    return linker_model(fit_linker(story_sets(data), priors(data)), ENCODER)


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    save_model(fitted(data), out)
