"""Fit the linker's shipped weights.

python -m benchmarks.fit_linker DATA OUT [affairs]

With `affairs`, the shipped networks for stories stay, and only those for affairs are fitted.
"""

import random
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import datasets, stand_ins
from shluk.config import Settings
from shluk.encode.centres import PREFIX, fit_centres
from shluk.encode.encoder import OnnxEncoder
from shluk.formats.read.cells import Item, Items
from shluk.research.train import labelled_set, linker_model
from shluk.settings import DEFAULT_ENCODER
from shluk.stories.group.linker.fit import fit_affairs, fit_linker, fit_priors
from shluk.stories.group.models import save_model
from shluk.stories.group.plan import shipped_linker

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
    # Weeks apart, reports that look alike are of different events.
    draw, distant = random.Random(0), [name for name in datasets.FOLDS[0][::2] if name in windows]
    rows = [row for name in distant for row in windows[name] if draw.random() < 0.4]
    sets.append(unseen(data, distant[0], rows))
    sets.append(labelled(datasets.part(datasets.ecb(data), "linker")))
    for short in (True, False):
        wmt = datasets.translations(data, "wmt_newstest", short)
        sets.append(labelled(datasets.part(wmt, "linker")))
    return sets


def affair_sets(data):
    """Sets whose `story` is the affair. Those without such labels have one affair for each story."""
    windows = [
        (name, datasets.labelled_window(data, name)) for name in datasets.fitting_windows(data)
    ]
    of_stream = [(name, rows) for name, rows in windows if name > "2024"]
    windows += [(name, datasets.at_full_density(data, rows)) for name, rows in of_stream[::3]]
    sets = [
        unseen(data, name, [{**row, "story": row.get("affair")} for row in rows])
        for name, rows in windows
    ]
    sets.append(labelled(datasets.part(datasets.ecb(data), "linker")))
    sets.append(labelled(datasets.part(datasets.translations(data, "wmt_newstest"), "linker")))
    return sets


def fitted(data):
    return with_affairs(data, fit_linker(story_sets(data), priors(data)))


def refitted_affairs(data):
    return with_affairs(data, shipped_linker().arrays)


def with_affairs(data, linker):
    return linker_model(fit_affairs(affair_sets(data), linker), ENCODER)


if __name__ == "__main__":
    data, out, *part = sys.argv[1:]
    fit = refitted_affairs if part == ["affairs"] else fitted
    save_model(fit(Path(data)), Path(out))
