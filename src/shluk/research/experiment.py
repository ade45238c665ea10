"""Running a grid of methods on labelled data."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Unpack

import numpy as np

from shluk.arrays import Array, Matrix, codes, dense, members, tfidf
from shluk.bookmarks.folders.texts import link_text, term_counts
from shluk.bookmarks.read.collect import read_collection
from shluk.bookmarks.records import Bookmark
from shluk.bookmarks.sort import sort_bookmarks
from shluk.config import Options, Settings
from shluk.errors import InputError, ModelError
from shluk.paths import cache_folder
from shluk.progress import log, track
from shluk.research.evaluate import paired
from shluk.research.metrics.gold import gold_metrics
from shluk.research.metrics.retrieval import translation_accuracy
from shluk.research.metrics.shape import shape_metrics
from shluk.research.read.corpora import read_documents
from shluk.research.read.experiment import Recipe, Run, Setup, read_experiment
from shluk.research.read.labels import Label, read_labels
from shluk.research.records import Outcome, Scored
from shluk.research.train import trained_model
from shluk.stories.group.batch import Batch
from shluk.stories.group.grouping import group_articles
from shluk.stories.group.methods.table import LINKER
from shluk.stories.group.models import Model, load_model, save_model
from shluk.stories.group.plan import Plan, make_plan
from shluk.stories.group.scorers import joined_vectors
from shluk.stories.read.collect import collect, require_a_source
from shluk.stories.read.ids import with_ids
from shluk.stories.records import Article
from shluk.workers import Workers, open_workers

RANDOM_DRAWS = 5
Metrics = dict[str, float | None]
# A method's name, its metrics, and its clusters as lists of (title, gold label).
Trial = tuple[str, Metrics, list[list[tuple[str, str]]]]


def run_experiment(
    config: str | Path, data: str | Path | None = None, **options: Unpack[Options]
) -> Outcome:
    """Paths in the file start from `data`, or else from its own folder."""
    experiment = read_experiment(Path(config), Path(data) if data else None, options)
    setup, rows = experiment.setup, []
    model = cache(lambda name: _model(experiment.recipes[name]))
    with open_workers(experiment.runs[0].settings) as workers:
        kind = _Links if setup.job == "bookmarks" else _Articles
        sets = [
            kind(setup, name, gold, workers)
            for name, gold in zip(setup.inputs, setup.gold, strict=True)
        ]
        for run in track(experiment.runs, "Running", len(experiment.runs)):
            loaded, started = [model(name) for name in run.models], time.perf_counter()
            draws = range(RANDOM_DRAWS if run.settings.method == "random" else 1)
            trials = [
                each.trial(replace(run.settings, seed=run.settings.seed + n), loaded)
                for n in draws
                for each in sets
            ]
            rows.append(_scored(run, trials, setup, (time.perf_counter() - started) / len(trials)))
    return Outcome(setup.title, experiment.text, tuple(rows), (*setup.inputs, *setup.gold))


def _scored(run: Run, trials: Sequence[Trial], setup: Setup, seconds: float) -> Scored:
    name, first, _ = trials[0]
    known = {
        key: [value for _, found, _ in trials if (value := found[key]) is not None] for key in first
    }
    means = {key: fmean(values) if values else None for key, values in known.items()}
    clusters = {
        Path(path).name: trial[2] for path, trial in zip(setup.inputs, trials, strict=False)
    }
    return Scored(run.label, name, run.settings.strategy, {**means, "seconds": seconds}, clusters)


def _model(recipe: Recipe) -> Model:
    """Trained once for each corpus and settings, then read from the cache folder."""
    if recipe.file:
        return load_model(recipe.file)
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
    path = (
        cache_folder()
        / "experiment-models"
        / f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}.npz"
    )
    if settings.cache and path.is_file():
        try:
            return load_model(path)
        except ModelError:
            log.warning("The cached model %s was damaged, so it is trained again.", path)
    model = trained_model(recipe.corpus, settings)
    if settings.cache:
        path.parent.mkdir(exist_ok=True)
        save_model(model, path)
    return model


def _labelled(items: Sequence[Label], gold: str, setup: Setup) -> Mapping[int, str]:
    """The positions of the items that take part, each with its gold label."""
    truth = [label for label in read_labels(gold) if label.group]
    found = {
        position: " / ".join(label.group)
        for label, position in zip(truth, paired(truth, items), strict=True)
        if position is not None and (not setup.languages or items[position].lang in setup.languages)
    }
    groups = codes(found.values())
    large = np.bincount(groups)[groups] >= setup.min_size
    if not large.any():
        raise InputError(f"{gold}: `languages` and `min_size` leave no labelled item to score.")
    return dict(sorted(pair for pair, kept in zip(found.items(), large, strict=True) if kept))


def _trial(
    name: str,
    found: Array,
    gold: Sequence[str],
    titles: Sequence[str],
    langs: Sequence[str],
    vectors: Matrix,
) -> Trial:
    clusters = [[(titles[n], gold[n]) for n in positions] for positions in members(found)]
    metrics = gold_metrics(gold, found, langs) | shape_metrics(vectors, found)
    return name, metrics, sorted(clusters, key=len, reverse=True)


class _Articles:
    """One input, whose vectors and similarity matrices serve every run."""

    def __init__(self, setup: Setup, name: str, gold: str, workers: Workers) -> None:
        self.setup, self.workers, self.batches = setup, workers, dict[object, Batch]()
        if setup.job == "retrieval":
            documents = [d for d in read_documents(name) if d.lang in (setup.languages or [d.lang])]
            self.articles = [Article(text=d.text, lang=d.lang) for d in documents]
            self.gold = [document.concept for document in documents]
            return
        deliveries = collect([name], Settings(), datetime.now(UTC))
        require_a_source(deliveries)
        read = with_ids(article for delivery in deliveries for article in delivery.articles)
        labels = _labelled([Label(a.id, a.url, a.lang, ()) for a in read], gold, setup)
        self.articles, self.gold = [read[n] for n in labels], list(labels.values())

    def trial(self, settings: Settings, models: Sequence[Model]) -> Trial:
        count = len(set(self.gold)) if self.setup.known_count else settings.stories
        plan = make_plan(
            replace(settings, stories=count, method=settings.method or LINKER), loaded=models
        )
        batch, langs = self._batch(plan), [article.lang for article in self.articles]
        vectors = joined_vectors(batch, {"encoder": 1} if LINKER in plan.weights else plan.weights)
        if self.setup.job == "retrieval":
            return plan.name, translation_accuracy(dense(vectors @ vectors.T), self.gold, langs), []
        found = group_articles(batch, plan.weights, self.workers).labels
        return _trial(
            plan.name, found, self.gold, [a.headline for a in self.articles], langs, vectors
        )

    def _batch(self, plan: Plan) -> Batch:
        key = plan.encoder and plan.encoder.fingerprint
        if key not in self.batches:
            self.batches[key] = plan.batch(self.articles, self.workers)
        return replace(self.batches[key], settings=plan.settings, models=plan.models)


class _Links:
    def __init__(self, setup: Setup, name: str, gold: str, workers: Workers) -> None:
        read = read_collection(name).bookmarks
        labels = _labelled([Label("", b.url, b.lang, ()) for b in read], gold, setup)
        self.links = [
            Bookmark(b.url, b.title, note=b.note, tags=b.tags, lang=b.lang)
            for b in map(read.__getitem__, labels)
        ]
        self.setup, self.gold = setup, list(labels.values())

    def trial(self, settings: Settings, models: Sequence[Model]) -> Trial:
        count = len(set(self.gold)) if self.setup.known_count else settings.folders
        result = sort_bookmarks(self.links, settings, folders=count, offline=True)
        words = term_counts(
            [link_text(link.bookmark, link.page) for link in result.links], settings.topics
        )[0]
        found, titles = (
            codes(link.folder for link in result.links),
            [link.title for link in result.links],
        )
        return _trial(
            result.method, found, self.gold, titles, [b.lang for b in self.links], tfidf(words)
        )
