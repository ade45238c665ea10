"""An experiment's labelled inputs, and one trial of a method on each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from shluk.arrays import Array, Matrix, codes, dense, members, tfidf
from shluk.bookmarks.folders.texts import term_counts, texts_of
from shluk.bookmarks.read.collect import read_collection
from shluk.bookmarks.records import Bookmark
from shluk.bookmarks.sort import sort_bookmarks
from shluk.config import Settings
from shluk.errors import InputError
from shluk.research.evaluate import paired
from shluk.research.metrics.gold import gold_metrics
from shluk.research.metrics.retrieval import translation_accuracy
from shluk.research.metrics.shape import shape_metrics
from shluk.research.read.corpora import read_documents
from shluk.research.read.experiment import Setup
from shluk.research.read.labels import Label, read_labels
from shluk.research.records import Cluster, ClusterItem
from shluk.stories.group.batch import Batch
from shluk.stories.group.grouping import group_articles
from shluk.stories.group.methods.table import LINKER
from shluk.stories.group.models import Model
from shluk.stories.group.plan import Plan, make_plan
from shluk.stories.group.scorers import joined_vectors
from shluk.stories.read.collect import collect, require_readable_source
from shluk.stories.read.ids import with_ids
from shluk.stories.records import Article
from shluk.workers import Workers


@dataclass(frozen=True)
class Trial:
    """How one method did on one input."""

    method: str
    metrics: dict[str, float | None]
    # Largest first.
    clusters: list[Cluster]


@dataclass(frozen=True)
class LabelledArticles:
    """One input of news or translations, whose vectors and similarity matrices serve every run."""

    setup: Setup
    articles: Sequence[Article]
    gold: Sequence[str]
    workers: Workers
    # By the fingerprint of their encoder, if they need one.
    _batches: dict[str | None, Batch] = field(default_factory=dict)

    def trial(self, settings: Settings, models: Sequence[Model]) -> Trial:
        # By language, the thesis stops at a threshold, and has no use for the number.
        is_told = self.setup.known_count and settings.strategy == "direct"
        count = len(set(self.gold)) if is_told else settings.stories
        settings = replace(settings, stories=count, method=settings.method or LINKER)
        plan = make_plan(settings, loaded=models)
        batch = self._batch(plan)
        langs = [article.lang for article in self.articles]
        # The linker has no vectors of its own, so the encoder's stand in.
        vectors = joined_vectors(batch, {"encoder": 1} if LINKER in plan.weights else plan.weights)
        if self.setup.job == "retrieval":
            metrics = translation_accuracy(dense(vectors @ vectors.T), self.gold, langs)
            return Trial(plan.name, metrics, clusters=[])
        return _scored_grouping(
            method=plan.name,
            predicted=group_articles(batch, plan.weights, self.workers).labels,
            gold=self.gold,
            titles=[article.headline for article in self.articles],
            langs=langs,
            vectors=vectors,
        )

    def _batch(self, plan: Plan) -> Batch:
        key = plan.encoder.fingerprint if plan.encoder else None
        if key not in self._batches:
            self._batches[key] = plan.batch(self.articles, self.workers)
        return replace(self._batches[key], settings=plan.settings, models=plan.models)


@dataclass(frozen=True)
class LabelledLinks:
    """One input of bookmarks, taken out of their folders."""

    setup: Setup
    links: Sequence[Bookmark]
    gold: Sequence[str]

    def trial(self, settings: Settings, models: Sequence[Model]) -> Trial:
        count = len(set(self.gold)) if self.setup.known_count else settings.folders
        result = sort_bookmarks(self.links, settings, folders=count, offline=True)
        texts = texts_of(result.original.bookmarks, [link.page for link in result.links])
        word_counts = term_counts(texts, settings.topics)[0]
        return _scored_grouping(
            method=result.method,
            predicted=codes(link.folder for link in result.links),
            gold=self.gold,
            titles=[link.title for link in result.links],
            langs=[link.lang for link in self.links],
            vectors=tfidf(word_counts),
        )


def read_input(
    setup: Setup, path: str, gold_path: str, workers: Workers
) -> LabelledArticles | LabelledLinks:
    if setup.job == "bookmarks":
        return _read_links(setup, path, gold_path)
    if setup.job == "retrieval":
        return _read_translations(setup, path, workers)
    return _read_news(setup, path, gold_path, workers)


def _read_links(setup: Setup, path: str, gold_path: str) -> LabelledLinks:
    bookmarks = read_collection(path).bookmarks
    items = [Label(id="", url=link.url, lang=link.lang, group=()) for link in bookmarks]
    gold = _gold_by_position(items, gold_path, setup)
    labelled = [bookmarks[position] for position in gold]
    loose = [
        Bookmark(link.url, link.title, note=link.note, tags=link.tags, lang=link.lang)
        for link in labelled
    ]
    return LabelledLinks(setup, loose, list(gold.values()))


def _read_translations(setup: Setup, path: str, workers: Workers) -> LabelledArticles:
    documents = [document for document in read_documents(path) if setup.takes(document.lang)]
    articles = [Article(text=document.text, lang=document.lang) for document in documents]
    return LabelledArticles(setup, articles, [document.concept for document in documents], workers)


def _read_news(setup: Setup, path: str, gold_path: str, workers: Workers) -> LabelledArticles:
    harvests = collect([path], Settings(), datetime.now(UTC))
    require_readable_source(harvests)
    articles = with_ids(article for harvest in harvests for article in harvest.articles)
    items = [Label(article.id, article.url, article.lang, group=()) for article in articles]
    gold = _gold_by_position(items, gold_path, setup)
    labelled = [articles[position] for position in gold]
    return LabelledArticles(setup, labelled, list(gold.values()), workers)


def _gold_by_position(items: Sequence[Label], gold_path: str, setup: Setup) -> dict[int, str]:
    """The positions of the items that take part, in order, each with its gold label."""
    truth = [label for label in read_labels(gold_path) if label.group]
    gold = {}
    for label, position in zip(truth, paired(truth, items), strict=True):
        if position is not None and setup.takes(items[position].lang):
            gold[position] = " / ".join(label.group)
    sizes = Counter(gold.values())
    kept = [position for position in sorted(gold) if sizes[gold[position]] >= setup.min_size]
    if not kept:
        raise InputError(
            f"{gold_path}: `languages` and `min_size` leave no labelled item to score."
        )
    return {position: gold[position] for position in kept}


def _scored_grouping(
    *,
    method: str,
    predicted: Array,
    gold: Sequence[str],
    titles: Sequence[str],
    langs: Sequence[str],
    vectors: Matrix,
) -> Trial:
    clusters = [
        [ClusterItem(titles[position], gold[position]) for position in positions]
        for positions in members(predicted)
    ]
    metrics = gold_metrics(gold, predicted, langs) | shape_metrics(vectors, predicted)
    return Trial(method, metrics, sorted(clusters, key=len, reverse=True))
