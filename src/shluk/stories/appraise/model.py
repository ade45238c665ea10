"""An article's section, kind of headline and gravity, by linear models of its vector and its words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from shluk.arrays import Array, Sparse, columns_of, count_matrix, membership
from shluk.encode.centres import PREFIX, lie_near_centre, without_centres
from shluk.paths import PACKAGED
from shluk.stories.appraise.stated import stated_sections
from shluk.stories.group.models import load_model
from shluk.stories.group.plan import shipped_linker
from shluk.stories.records import Article
from shluk.stories.sections import SECTIONS

SHIPPED_EDITOR = PACKAGED / "editor.npz"
# A plain statement of what happened; a comment; a teaser; a question or background; what is yet to
# come; a live blog's stub; a how-to or an advert.
KINDS = ("news", "reaction", "vague", "explainer", "preview", "live", "advice")
# By its subject alone: it tells no event that a desk would list, one of the day's lesser ones, or a main one.
GRAVITIES = ("none", "lesser", "main")
# A publisher's own section is so many times as likely as the headline alone would make it.
STATED_ODDS = 60
# No single article rules a section out for its story.
_LEAST_CHANCE = 0.01
# A word counts by its first letters, which its inflected forms share.
_TERM = re.compile(r"\b\w{1,6}|[^\w\s]")
_TITLE_CHARACTERS = 200

Weights = Mapping[str, Array]


@dataclass(frozen=True)
class Appraisal:
    """A row of probabilities for each article."""

    sections: Array
    kinds: Array
    gravities: Array

    def sections_of(self, labels: Array) -> list[str]:
        """For each group of the articles, the section that they make likeliest together."""
        evidence = membership(labels) @ np.log(self.sections + _LEAST_CHANCE)
        return [SECTIONS[column] for column in evidence.argmax(axis=1).tolist()]


@cache
def shipped_editor() -> Weights:
    stored = load_model(SHIPPED_EDITOR).arrays
    return {
        name: array.astype(np.float32) if array.dtype == np.float16 else array
        for name, array in stored.items()
    }


def appraise(articles: Sequence[Article], vectors: Array) -> Appraisal:
    """Vectors that are not the default encoder's mean nothing here, so the words then decide alone."""
    words, meanings = word_table(articles, shipped_terms()), meanings_of(articles, vectors)
    weights = shipped_editor()

    def odds(head: str) -> Array:
        if meanings is None:
            logits = words @ weights[f"{head}.alone.words"] + weights[f"{head}.alone.bias"]
        else:
            logits = words @ weights[f"{head}.words"] + weights[f"{head}.bias"]
            logits += meanings @ weights[f"{head}.meaning"]
        return np.exp(logits - logits.max(axis=1, keepdims=True))

    sections, kinds, gravities = map(odds, ("section", "kind", "gravity"))
    for row, article in enumerate(articles):
        for section in stated_sections(article):
            sections[row, SECTIONS.index(section)] *= STATED_ODDS
    tables = (sections, kinds, gravities)
    return Appraisal(*(table / table.sum(axis=1, keepdims=True) for table in tables))


def terms_of(article: Article) -> list[str]:
    """Its title's words and marks, how that begins, its length, and its source's words."""
    terms = _TERM.findall((article.title or article.text)[:_TITLE_CHARACTERS].lower())
    shape = [f"^{terms[0]}", f"#{min(len(terms) // 3, 8)}"] if terms else []
    return [*terms, *shape, *(f"@{word}" for word in _TERM.findall(article.source.lower()))]


def word_table(articles: Sequence[Article], terms: Sequence[str] | dict[str, int]) -> Sparse:
    """A one for each of these terms that an article has."""
    return count_matrix(map(terms_of, articles), terms)[0].sign()


def meanings_of(articles: Sequence[Article], vectors: Array) -> Array | None:
    """Without the shipped centre of their language, so that none depends on the others."""
    centres = shipped_linker().arrays
    if not len(vectors) or not lie_near_centre(vectors, centres):
        return None
    langs = [article.lang for article in articles]
    by_language = {lang: centres.get(PREFIX + lang, centres[PREFIX]) for lang in set(langs)}
    return without_centres(vectors.astype(np.float32), langs, by_language)


@cache
def shipped_terms() -> dict[str, int]:
    return columns_of(shipped_editor()["terms"].tobytes().decode().split())
