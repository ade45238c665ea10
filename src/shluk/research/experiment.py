"""Running a grid of methods on labelled data."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Unpack

from shluk.errors import ModelError
from shluk.keywords import Options
from shluk.paths import cache_folder
from shluk.progress import log, track
from shluk.research.read.experiment import Recipe, Run, read_experiment
from shluk.research.records import ExperimentResult, RunScore
from shluk.research.train import trained_model
from shluk.research.trials import LabelledArticles, LabelledLinks, Trial, read_input
from shluk.stories.group.models import Model, load_model, save_model
from shluk.workers import open_workers

# The random baseline is scored as the mean over this many seeds.
RANDOM_DRAWS = 5
_CACHE_NAME_HEX_DIGITS = 16


def run_experiment(
    config: str | Path, data: str | Path | None = None, **options: Unpack[Options]
) -> ExperimentResult:
    """Score every run of an experiment file.

    Paths in the file start from `data`, or else from its own folder.
    """
    experiment = read_experiment(Path(config), Path(data) if data else None, options)
    setup = experiment.setup
    model_called = cache(lambda name: _model(experiment.recipes[name]))
    rows = []
    with open_workers(experiment.runs[0].settings) as workers:
        inputs = [
            read_input(setup, path, gold_path, workers)
            for path, gold_path in zip(setup.inputs, setup.gold, strict=True)
        ]
        for run in track(experiment.runs, "Running", len(experiment.runs)):
            models = [model_called(name) for name in run.models]
            started = time.perf_counter()
            trials = _trials(run, inputs, models)
            seconds = (time.perf_counter() - started) / len(trials)
            rows.append(_scored(run, trials, setup.inputs, seconds))
    return ExperimentResult(setup.title, experiment.text, tuple(rows), (*setup.inputs, *setup.gold))


def _trials(
    run: Run, inputs: Sequence[LabelledArticles | LabelledLinks], models: Sequence[Model]
) -> list[Trial]:
    """A trial for each input, and for the random baseline as many again with each further seed."""
    draws = RANDOM_DRAWS if run.settings.method == "random" else 1
    trials = []
    for draw in range(draws):
        settings = replace(run.settings, seed=run.settings.seed + draw)
        trials += [labelled.trial(settings, models) for labelled in inputs]
    return trials


def _scored(run: Run, trials: Sequence[Trial], paths: Sequence[str], seconds: float) -> RunScore:
    means = {metric: _mean(trials, metric) for metric in trials[0].metrics}
    names = [Path(path).name for path in paths]
    are_distinct = len(set(names)) == len(names)
    first_draw = zip(names if are_distinct else paths, trials, strict=False)
    return RunScore(
        label=run.label,
        method=trials[0].method,
        strategy=run.settings.strategy,
        metrics={**means, "seconds": seconds},
        clusters={name: trial.clusters for name, trial in first_draw},
    )


def _mean(trials: Sequence[Trial], metric: str) -> float | None:
    """A metric's mean over the trials in which it is defined."""
    values = [trial.metrics[metric] for trial in trials]
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def _model(recipe: Recipe) -> Model:
    """The recipe's model. It is trained once for each corpus and settings, and then cached."""
    if recipe.file:
        return load_model(recipe.file)
    path = _cache_path(recipe)
    if recipe.settings.cache and path.is_file():
        try:
            return load_model(path)
        except ModelError:
            log.warning("The cached model %s was damaged, so it is trained again.", path)
    model = trained_model(recipe.corpus, recipe.settings)
    if recipe.settings.cache:
        path.parent.mkdir(exist_ok=True)
        save_model(model, path)
    return model


def _cache_path(recipe: Recipe) -> Path:
    settings = recipe.settings
    corpus = [(Path(name).resolve(), Path(name).stat().st_mtime_ns) for name in recipe.corpus]
    identity = (
        version("shluk"),
        corpus,
        settings.method,
        settings.seed,
        settings.text,
        settings.esa,
        settings.train,
    )
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()
    return cache_folder() / "experiment-models" / f"{digest[:_CACHE_NAME_HEX_DIGITS]}.npz"
