"""Fit the linker's shipped weights.

python -m benchmarks.fit_linker DATA OUT [affairs]

With `affairs`, the shipped networks for stories stay, and only those for affairs are fitted.
"""

import random
import sys
from pathlib import Path

from benchmarks import datasets
from shluk.config import Settings
from shluk.encode.centres import fit_centres
from shluk.encode.encoder import OnnxEncoder
from shluk.formats.cells import Item, Items
from shluk.research.train import labelled_set, linker_model
from shluk.settings import DEFAULT_ENCODER
from shluk.stories.group.linker.fit import fit_affairs, fit_linker, fit_priors
from shluk.stories.group.models import save_model
from shluk.stories.group.plan import shipped_linker

ENCODER = OnnxEncoder(DEFAULT_ENCODER, "events")


def labelled(rows):
    return labelled_set(Items([Item("", row) for row in rows]), "benchmark", ENCODER, Settings())


def priors(data):
    news = [
        row
        for name in datasets.LINKER_WINDOWS + datasets.ADAPTER_WINDOWS
        for row in datasets.own_window(data, name)
    ]
    wmt = [row for row in datasets.translations(data, "wmt_newstest") if row["use"] != "test"]
    seen = labelled(news + wmt)
    # Only for the centres of languages that nothing else covers, and that no figure rests on.
    known = {article.lang for article in seen.articles}
    others = labelled(
        [row for row in datasets.translations(data, "ntrex") if row["lang"] not in known]
    )
    further = fit_centres(others.vectors, [article.lang for article in others.articles])
    return further | fit_priors(seen.articles, seen.vectors)


def training_rows(data, windows):
    sets = [datasets.at_full_density(data, datasets.own_window(data, name)) for name in windows]
    draw = random.Random(0)
    # Weeks apart, reports that look alike are of different events.
    distant = [datasets.own_window(data, name) for name in windows[::3]]
    sets.append([row for rows in distant for row in rows if draw.random() < 0.4])
    sets.append(datasets.part(datasets.ecb(data), "linker"))
    for short in (True, False):
        sets.append(datasets.part(datasets.translations(data, "wmt_newstest", short), "linker"))
    return sets


def affair_rows(data):
    """Sets whose `story` is the affair. Those without such labels have one affair for each story."""
    names = datasets.LINKER_WINDOWS + datasets.ADAPTER_WINDOWS
    if (data / "news/more").is_dir():
        names += datasets.FURTHER_WINDOWS
    else:
        print("There is no news/more, so affairs are fitted without Italian and Czech.")
    sets = [datasets.own_window(data, name) for name in names]
    sets += [
        datasets.at_full_density(data, rows) for rows in sets[: len(datasets.LINKER_WINDOWS) : 2]
    ]
    sets = [[{**row, "story": row.get("affair")} for row in rows] for rows in sets]
    sets.append(datasets.part(datasets.ecb(data), "linker"))
    sets.append(datasets.part(datasets.translations(data, "wmt_newstest"), "linker"))
    return sets


def fitted(data):
    sets = [labelled(rows) for rows in training_rows(data, datasets.LINKER_WINDOWS)]
    return with_affairs(data, fit_linker(sets, priors(data)))


def refitted_affairs(data):
    return with_affairs(data, shipped_linker().arrays)


def with_affairs(data, linker):
    return linker_model(
        fit_affairs([labelled(rows) for rows in affair_rows(data)], linker), ENCODER
    )


if __name__ == "__main__":
    data, out, *part = sys.argv[1:]
    fit = refitted_affairs if part == ["affairs"] else fitted
    save_model(fit(Path(data)), Path(out))
