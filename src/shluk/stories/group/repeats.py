"""Finding repeats before grouping. Left in, they crowd out each other's neighbours.

This runs on all articles, so it is quick and cautious, and only saves work. What counts as a copy
in a story's figures is decided afterwards, in `describe.copies`.
"""

from collections.abc import Sequence

import numpy as np

from shluk.arrays import Array, codes
from shluk.stories.records import Article

OPENING_CHARACTERS = 100
# A shared title or opening may be a column's name or a site's slogan, so the meaning must agree too.
COPY_COSINE = 0.88


def repeat_labels(articles: Sequence[Article], vectors: Array) -> Array:
    """A label for each article, shared by those of one day and language that have the same text.

    Without `vectors`, only exact repeats are found.
    """
    first_with_text: dict[object, int] = {}
    first_with_part: dict[object, int] = {}
    originals: list[int] = []
    for position, article in enumerate(articles):
        day = article.date.date() if article.date else None
        text_key = (article.lang, day, article.own_title, article.text)
        first = first_with_text.setdefault(text_key, position)
        originals.append(position if first == position else originals[first])
        if not len(vectors):
            continue
        for part in _title_and_opening(article):
            other = originals[first_with_part.setdefault((article.lang, day, part), position)]
            is_new = originals[position] == position
            if is_new and other != position and _same_meaning(vectors[position], vectors[other]):
                originals[position] = other
    return codes(originals)


def _title_and_opening(article: Article) -> list[str]:
    return [part for part in (article.own_title, article.text[:OPENING_CHARACTERS]) if part]


def _same_meaning(one: Array, other: Array) -> bool:
    return bool(one.astype(np.float32) @ other > COPY_COSINE)
