"""What each part of the linker is worth: it is fitted again without that part."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import datasets, fit_linker, story_quality
from benchmarks.tables import table
from shluk.encode.encoder import OnnxEncoder
from shluk.settings import DEFAULT_ENCODER
from shluk.stories.group.batch import Batch
from shluk.stories.group.linker import features, fit, network, scorer
from shluk.stories.group.strategies import group

# Seven fits must be quick, so each sees half of the windows at their own density and has one network.
QUICK = [(network, "MEMBERS", 1), (network, "STEPS", 2500), (fit, "LOOK_ALIKE_VIEWS", 5)]


def without_features(*prefixes):
    def candidate_pairs(*arguments):
        pairs = features.candidate_pairs(*arguments)
        kept = {
            name: pairs.features[name] for name in pairs.features if not name.startswith(prefixes)
        }
        return replace(pairs, features=kept)

    return [(scorer, "candidate_pairs", candidate_pairs)]


VARIANTS = {
    "Everything": [],
    "Without the adapter": [(fit_linker, "ENCODER", OnnxEncoder(DEFAULT_ENCODER, "topics"))],
    "Without the neighbourhood features": without_features("around."),
    "Without words and n-grams": without_features("ngrams.", "title.", "words."),
    "Without names, places and numbers": without_features(
        "names.", "proper.", "conflict.", "places.", "numbers."
    ),
    "Without sharing scores between neighbours": [(scorer, "diffused", lambda scores: scores)],
    "Without the second round": [(scorer, "CUTS", {"normal": (scorer.CUTS["normal"][0], 1.0)})],
}


def window_set(data, day, adapted):
    rows = datasets.labelled_window(data, day)
    return fit_linker.unseen(data, day, rows) if adapted else fit_linker.labelled(rows)


def scores(data, name):
    adapted = name != "Without the adapter"
    with ExitStack() as stack, threadpool_limits(1):
        for change in QUICK + VARIANTS[name]:
            stack.enter_context(patch.object(*change))
        sets = [window_set(data, day, adapted) for day in datasets.fitting_windows(data)[::2]]
        priors = fit.fit_priors(
            [article for window in sets for article in window.articles],
            np.vstack([window.vectors for window in sets]),
        )
        models = {
            "linker": fit_linker.linker_model(fit.fit_linker(sets, priors), fit_linker.ENCODER)
        }
        found = []
        for rows in datasets.test_windows(data):
            window = fit_linker.labelled(rows)
            labels = group(
                Batch(window.articles, vectors=window.vectors, models=models), {"linker": 1}
            ).labels
            found.append(
                story_quality.scored(
                    rows, dict(zip((a.guid for a in window.articles), labels, strict=True))
                )
            )
    return [name, *np.mean(found, axis=0)]


def report(data):
    with ProcessPoolExecutor(2) as pool:
        rows = list(pool.map(partial(scores, data), VARIANTS))
    return table(("Linker", *story_quality.HEADINGS), rows)
