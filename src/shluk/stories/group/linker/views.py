"""Random views of a labelled set, as users may bring it: thin, narrow, or with facts missing."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
from numpy.random import Generator

from shluk.arrays import Array, averaging, centroids
from shluk.stories.group.wording import wording_of
from shluk.stories.records import Article

# A thin view keeps one article in so many.
THINNINGS = (2, 2, 5, 5, 20)
ONE_LANGUAGE_VIEWS = 2
# A view like one small feed has so many random articles of one language.
FEED_SIZES = (6, 10, 15, 25) * 4
# A view of one topic is so many of the articles nearest to a random one.
TOPIC_SIZES = (10, 25, 60, 150)
# Views of so many whole stories, and how many are drawn of each count.
STORY_COUNTS = (2, 3, 5, 8, 15, 30)
VIEWS_PER_STORY_COUNT = 4

# A view of look-alikes: its similar stories, its random ones, and the share of articles it keeps.
LEAST_ALIKE = 2
MOST_ALIKE = 5
MOST_OTHERS = 14
KEPT_SHARES = (0.4, 1)
# A story is about a name that this share of its titles have.
MAIN_NAME_SHARE = 0.5

# The chance that a view loses its publishers, and then that one name stands in for them all.
SOURCELESS_CHANCE = 0.3
ONE_SOURCE_CHANCE = 0.5
# The chance that a view loses its dates, and that it either loses them or is slowed.
UNDATED_CHANCE = 0.25
UNDATED_OR_SLOWED_CHANCE = 0.45
# Slower news: the course of the first two days is spread over five.
SLOWED_SPAN = timedelta(days=2)
SLOWED_DELAY = 1.5


def subsets(
    articles: Sequence[Article], vectors: Array, stories: Array, random: Generator
) -> list[Array]:
    """The positions of the articles in thin views, and in views of one language, topic or few stories."""
    size = len(articles)
    shuffled_stories = random.permutation(stories.max() + 1)[stories]
    anchors = vectors[random.integers(size, size=len(TOPIC_SIZES))].astype(np.float32)

    views = [random.permutation(size)[: size // thinning] for thinning in THINNINGS]

    langs = np.array([article.lang for article in articles])
    for lang in random.permutation(np.unique(langs))[:ONE_LANGUAGE_VIEWS]:
        views.append(np.flatnonzero(langs == lang))

    for count in FEED_SIZES:
        views.append(random.permutation(np.flatnonzero(langs == random.choice(langs)))[:count])

    nearest_to_anchors = np.argsort(-vectors.astype(np.float32) @ anchors.T, axis=0).T
    for nearest, count in zip(nearest_to_anchors, TOPIC_SIZES, strict=True):
        views.append(nearest[:count])

    for count in STORY_COUNTS:
        for first in random.integers(shuffled_stories.max() + 1, size=VIEWS_PER_STORY_COUNT):
            chosen = (first <= shuffled_stories) & (shuffled_stories < first + count)
            views.append(np.flatnonzero(chosen))
    return views


def look_alikes(vectors: Array, stories: Array, count: int, random: Generator) -> list[Array]:
    """The positions in `count` views of a few stories that resemble each other, and a few that do not.

    In thin input, these mislead.
    """
    centres = centroids(vectors.astype(np.float32), stories)
    by_likeness = (np.argsort(-centres @ centres[one]) for one in random.choice(stories, count))
    return [_among_others(alike, stories, random) for alike in by_likeness]


def namesakes(
    articles: Sequence[Article], stories: Array, count: int, random: Generator
) -> list[Array]:
    """Likewise for stories that share a name. In thin input, a murder in Lyon is near to Lyon's match."""
    is_about = (averaging(stories) @ wording_of(articles).title_names > MAIN_NAME_SHARE).T.tocsr()
    shared = np.flatnonzero(is_about.sum(axis=1) >= LEAST_ALIKE)
    return [
        _among_others(random.permutation(is_about[[name]].indices), stories, random)
        for name in random.permutation(shared)[:count]
    ]


def _among_others(alike: Array, stories: Array, random: Generator) -> Array:
    """The positions in a view of the first few of these stories, and of some random ones."""
    chosen = alike[: random.integers(LEAST_ALIKE, MOST_ALIKE + 1)]
    others = random.integers(stories.max() + 1, size=random.integers(MOST_OTHERS + 1))
    kept = random.random(len(stories)) < random.choice(KEPT_SHARES)
    return np.flatnonzero(np.isin(stories, [*chosen, *others]) & kept)


def degraded(articles: Sequence[Article], random: Generator) -> Sequence[Article]:
    """The articles, by chance without their publishers, without their dates, or further apart."""
    if random.random() < SOURCELESS_CHANCE:
        source = "one source" if random.random() < ONE_SOURCE_CHANCE else ""
        articles = [replace(article, source=source) for article in articles]
    draw = random.random()
    if draw < UNDATED_CHANCE:
        return [replace(article, date=None) for article in articles]
    start = min((article.date for article in articles if article.date), default=None)
    if draw < UNDATED_OR_SLOWED_CHANCE and start:
        return [_slowed(article, start) for article in articles]
    return articles


def _slowed(article: Article, start: datetime) -> Article:
    if not article.date:
        return article
    delay = min(article.date - start, SLOWED_SPAN) * SLOWED_DELAY
    return replace(article, date=article.date + delay)
