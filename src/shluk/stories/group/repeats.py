"""Finding repeats before grouping. Left in, they crowd out each other's neighbours.

This runs on all articles, so it is quick and cautious, and only saves work. What counts as a copy
in a story's figures is decided afterwards, in `describe.copies`.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from shluk.arrays import Array, codes
from shluk.stories.records import Article

OPENING_CHARACTERS = 100
# A shared title or opening may be a column's name or a site's slogan, so the meaning must agree too.
COPY_COSINE = 0.88
# So many articles with one headline, each with its own label beside it, are a wire story.
CROWD = 10
CROWD_COSINE = 0.6
LEAST_HEADLINE_WORDS = 4
_LABEL_EDGE = re.compile(r"\s[-–—|•·]\s")


def repeat_labels(articles: Sequence[Article], vectors: Array) -> Array:
    """A label for each article, shared by those of one day and language that have the same text.

    Without `vectors`, only exact repeats are found.
    """
    first_with_text: dict[object, int] = {}
    first_with_part: dict[object, int] = {}
    originals: list[int] = []
    for position, article in enumerate(articles):
        day = article.date.date() if article.date else None
        text_key = (article.lang, day, article.plain_title, article.text)
        first = first_with_text.setdefault(text_key, position)
        originals.append(position if first == position else originals[first])
        if not len(vectors):
            continue
        for part in _title_and_opening(article):
            other = originals[first_with_part.setdefault((article.lang, day, part), position)]
            is_new = originals[position] == position
            if is_new and other != position and _same_meaning(vectors[position], vectors[other]):
                originals[position] = other
    return codes(_with_crowds(articles, vectors, np.array(originals, dtype=np.int64)).tolist())


def _with_crowds(articles: Sequence[Article], vectors: Array, originals: Array) -> Array:
    """The originals, with one for all that share a headline but for a publisher's label."""
    crowds = defaultdict(list)
    for position in np.flatnonzero(originals == np.arange(len(originals))).tolist():
        article = articles[position]
        day = article.date.date() if article.date else None
        crowds[article.lang, day, _bare_headline(article).casefold()].append(position)
    leaders = np.arange(len(originals))
    for (*_, headline), positions in crowds.items():
        if len(positions) >= CROWD and len(headline.split()) >= LEAST_HEADLINE_WORDS:
            crowd = np.array(positions)
            if len(vectors):
                crowd = crowd[vectors[crowd].astype(np.float32) @ vectors[crowd[0]] > CROWD_COSINE]
            leaders[crowd] = positions[0]
    return leaders[originals]


def _bare_headline(article: Article) -> str:
    """The longest part of the title between dashes or bars, without the publisher's name."""
    title = article.plain_title
    if article.source:
        title = title.replace(article.source, "")
    return max(_LABEL_EDGE.split(title), key=lambda part: len(part.split())).strip(" -–—|•·:,()[]")


def _title_and_opening(article: Article) -> list[str]:
    return [part for part in (article.plain_title, article.text[:OPENING_CHARACTERS]) if part]


def _same_meaning(one: Array, other: Array) -> bool:
    return bool(one.astype(np.float32) @ other > COPY_COSINE)
