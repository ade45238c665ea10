"""Fitting the linker to labelled articles."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from scipy import sparse

from shluk.arrays import Array, codes, document_frequency, membership, pair_dots, unit_rows
from shluk.encode.centres import fit_centres
from shluk.errors import InputError
from shluk.progress import track
from shluk.stories.group.evidence import weigh
from shluk.stories.group.linkage import link
from shluk.stories.group.linker.features import Pairs
from shluk.stories.group.linker.network import Ensemble, Examples, Features, fit_ensemble
from shluk.stories.group.linker.scorer import CONFIDENCE, NETWORKS, Linker
from shluk.stories.group.linker.traits import READ_CHARACTERS, traits_of
from shluk.stories.records import Article
from shluk.text.spelling import ngram_counts

LOOK_ALIKE_VIEWS = 30


@dataclass(frozen=True)
class Labelled:
    """Articles that would be grouped together. A story of -1 marks unlabelled company."""

    articles: Sequence[Article]
    vectors: Array
    stories: Array

    def only(self, positions: Array) -> "Labelled":
        kept = np.sort(positions)
        return Labelled([self.articles[i] for i in kept], self.vectors[kept], self.stories[kept])


def fit_priors(articles: Sequence[Article], vectors: Array) -> dict[str, Array]:
    """Language centres and n-gram frequencies, which need no labels."""
    counts = ngram_counts([article.content[:READ_CHARACTERS] for article in articles])
    rate = (document_frequency(counts) / len(articles)).astype(np.float16)
    return {**fit_centres(vectors, [article.lang for article in articles]), "ngram_rate": rate}


def fit_linker(sets: Sequence[Labelled], start: Mapping[str, Array]) -> dict[str, Array]:
    """`start` holds the priors, and may hold a whole linker to refine."""
    weights, random = dict(start), np.random.default_rng(0)
    if not any(np.bincount(each.stories[each.stories >= 0]).max() > 1 for each in sets):
        raise InputError("To fit the linker, some articles must share a story.")
    views = [
        (view.stories, Linker(traits_of(view.articles, view.vectors, weights), weights, "normal"))
        for each in track(sets, "Reading labels", len(sets))
        for view in _views(each, random)
    ]
    groups = [np.arange(len(stories)) for stories, _ in views]
    graphs: list[list[tuple[Array, sparse.csr_array]]] = [[] for _ in views]
    for number, name in track(enumerate(NETWORKS), "Fitting", len(NETWORKS)):
        examples = [
            _examples(linker.pairs(found, number), found, stories)
            for (stories, linker), found in zip(views, groups, strict=True)
        ]
        weights.update(_fit(name, examples, start))
        for index, (_, linker) in enumerate(views):
            found = groups[index]
            graphs[index].append((found, linker.between(found, number)))
            groups[index] = link(graphs[index][-1][1], np.bincount(found), linker.cuts[number])[
                found
            ]
    placed = [
        _placements(weigh(found, rounds).features, found, stories)
        for (stories, _), found, rounds in zip(views, groups, graphs, strict=True)
    ]
    return {**weights, **_fit(CONFIDENCE, placed, start)}


def rightly_placed(groups: Array, stories: Array) -> Array:
    """Whether at least half of an article's companions share its story, or it is rightly alone."""
    cells = codes(zip(groups, stories, strict=True))
    agreeing, companions = np.bincount(cells)[cells] - 1, np.bincount(groups)[groups] - 1
    return np.where(companions > 0, 2 * agreeing >= companions, np.bincount(stories)[stories] == 1)


def _fit(name: str, parts: Sequence[Examples], start: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays of one ensemble. With too few examples there are none, so that of `start` stays."""
    earlier = Ensemble.stored_in(start, name) if f"{name}.features" in start else None
    examples = Examples(
        {key: np.concatenate([part.features[key] for part in parts]) for key in parts[0].features},
        np.concatenate([part.share for part in parts]),
        np.concatenate([part.weight for part in parts]),
    )
    if len(examples.share) >= 2:
        return fit_ensemble(examples, earlier).arrays(name)
    if earlier is None:
        raise InputError("There are too few labelled articles to fit the linker.")
    return {}


def _views(whole: Labelled, random: np.random.Generator) -> Iterator[Labelled]:
    """The set as users may bring it: dense or thin, one language or topic, with facts missing."""
    known = np.flatnonzero(whole.stories >= 0)
    if len(known) < len(whole.stories):
        yield whole
    labelled = whole.only(known)
    yield labelled
    size, langs = len(known), np.array([article.lang for article in labelled.articles])
    by_story = random.permutation(labelled.stories.max() + 1)[labelled.stories]
    anchors = labelled.vectors[random.integers(size, size=4)].astype(np.float32)
    by_topic = np.argsort(-labelled.vectors.astype(np.float32) @ anchors.T, axis=0).T
    choices = [
        *(random.permutation(size)[: size // part] for part in (2, 2, 5, 5, 20)),
        *(np.flatnonzero(langs == lang) for lang in random.permutation(np.unique(langs))[:2]),
        *(order[:count] for order, count in zip(by_topic, (10, 25, 60, 150), strict=True)),
        *(
            np.flatnonzero((by_story >= first) & (by_story < first + count))
            for count in (2, 3, 5, 8, 15, 30)
            for first in random.integers(by_story.max() + 1, size=4)
        ),
    ]
    for positions in [*choices, *_look_alikes(labelled, random)]:
        if 1 < len(positions) < size:
            view = labelled.only(positions)
            yield replace(view, articles=_degraded(view.articles, random))


def _look_alikes(labelled: Labelled, random: np.random.Generator) -> Iterator[Array]:
    """A few stories that resemble each other, and a few that do not. In thin input these mislead."""
    centres = unit_rows(membership(labelled.stories) @ labelled.vectors.astype(np.float32))
    for anchor in random.choice(labelled.stories, LOOK_ALIKE_VIEWS):
        alike = np.argsort(-centres @ centres[anchor])[: random.integers(2, 6)]
        others = random.integers(len(centres), size=random.integers(15))
        kept = random.random(len(labelled.stories)) < random.choice([0.4, 1])
        yield np.flatnonzero(np.isin(labelled.stories, [*alike, *others]) & kept)


def _degraded(articles: Sequence[Article], random: np.random.Generator) -> Sequence[Article]:
    if random.random() < 0.3:
        source = "one source" if random.random() < 0.5 else ""
        articles = [replace(article, source=source) for article in articles]
    chance = random.random()
    first = min((article.date for article in articles if article.date), default=None)
    if chance < 0.25:
        return [replace(article, date=None) for article in articles]
    if chance < 0.45 and first:  # slower news: two days' course spread over five
        return [
            replace(a, date=a.date + min(a.date - first, timedelta(days=2)) * 1.5) if a.date else a
            for a in articles
        ]
    return articles


def _examples(pairs: Pairs, groups: Array, stories: Array) -> Examples:
    """For each pair of groups, the share of its article pairs that are one story."""
    known = stories >= 0
    cells = (np.ones(known.sum()), (groups[known], codes(stories[known])))
    table = sparse.csr_array(cells, shape=(groups.max() + 1, known.sum()))
    sizes = table.sum(axis=1)
    possible = sizes[pairs.left] * sizes[pairs.right]
    used = possible > 0
    together = pair_dots(table, pairs.left[used], pairs.right[used])
    features = {name: values[used] for name, values in pairs.features.items()}
    return Examples(features, together / possible[used], possible[used] ** 0.25)


def _placements(features: Features, groups: Array, stories: Array) -> Examples:
    """For each article, whether it is rightly placed."""
    if (stories < 0).any():  # an unlabelled companion may be right or wrong
        return Examples({name: values[:0] for name, values in features.items()}, *np.zeros((2, 0)))
    return Examples(features, rightly_placed(groups, stories).astype(float), np.ones(len(groups)))
