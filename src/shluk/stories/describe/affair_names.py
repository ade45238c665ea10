"""An affair's name: a span that its headlines have verbatim, such as "Venice bus crash"."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from shluk.arrays import Array
from shluk.paths import PACKAGED
from shluk.stories.describe.phrases import Headlines, wording_buckets
from shluk.stories.group.linker.network import Ensemble
from shluk.stories.group.models import load_model
from shluk.stories.records import Article, Story, Title
from shluk.text.languages import preferred

SHIPPED_NAMER = PACKAGED / "namer.npz"
# An affair is named by this many of its latest headlines.
NAMING_ARTICLES = 1000
# A name must be this likely to be right, or else a headline is the safer title.
LEAST_CHANCE = 0.7
# Only a headline of these can stand for the whole.
LEADING_STORIES = 3
# Linear models of a phrase's words: of the labels that editors put before a colon, and of good names.
WORDINGS = ("wording.label", "wording.name")


def titles_by_language(articles: Iterable[Article], stories: Sequence[Story]) -> dict[str, str]:
    """By language, its name, or else a headline where its main story has none.

    `articles` are its distinct ones, and `stories` begin with the main one.
    """
    titles = affair_names(articles)
    main, *others = stories[:LEADING_STORIES]
    for story in others:
        for lang in sorted(story.headlines.keys() - {*main.headlines, *story.outlying}):
            titles.setdefault(lang, story.headlines[lang])
    return titles


def affair_names(articles: Iterable[Article]) -> dict[str, str]:
    """By language, the name that these distinct articles give their affair, the best founded first."""
    headlines = Headlines(list(articles))
    counts = Counter(sorted(article.lang for article in headlines.articles))
    return {lang: name for lang, _ in counts.most_common() if (name := name_in(headlines, lang))}


def name_in(headlines: Headlines, lang: str) -> str:
    """Empty if no span is likely to be a true name."""
    phrases = headlines.phrases(lang)
    if not phrases:
        return ""
    weights = _shipped_namer()
    chances = Ensemble.stored_in(weights, "names").predict(table_of(phrases, lang, weights))
    return list(phrases)[chances.argmax()] if chances.max() >= LEAST_CHANCE else ""


def table_of(
    phrases: Mapping[str, Mapping[str, float]], lang: str, weights: Mapping[str, Array]
) -> dict[str, Array]:
    """A column for each feature, with a row for each phrase."""
    rows = list(phrases.values())
    table = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    buckets = [wording_buckets(spelling, lang) for spelling in phrases]
    for name in WORDINGS:
        table[name] = np.array([weights[name][own].sum(dtype=np.float32) for own in buckets])
    return table


def affair_title(names: Mapping[str, str], langs: Sequence[str], main_story: Story) -> Title:
    """The name, or else the main story's headline, in the first of `langs` that has either.

    Failing that, any name or headline.
    """
    lang = preferred([*langs, *names], {*names, main_story.title_lang}) or main_story.title_lang
    return Title(names.get(lang, main_story.title), lang)


@cache
def _shipped_namer() -> Mapping[str, Array]:
    return load_model(SHIPPED_NAMER).arrays
