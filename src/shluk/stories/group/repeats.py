"""Finding repeats and wire copies before grouping. Left in, they crowd out each other's neighbours."""

from collections.abc import Sequence

import numpy as np

from shluk.arrays import Array, codes
from shluk.stories.records import Article

OPENING_CHARACTERS = 100
# A shared title or opening may be a column's name or a site's slogan, so the meaning must agree too.
COPY_COSINE = 0.88


def repeats(articles: Sequence[Article], vectors: Array) -> Array:
    """A label for each article, shared by those of one day and language that have the same text."""
    first_with: dict[object, int] = {}
    leaders = list(range(len(articles)))
    for position, article in enumerate(articles):
        setting = (article.lang, article.date and article.date.date())
        leaders[position] = leaders[
            first_with.setdefault((setting, article.own_title, article.text), position)
        ]
        for part in filter(
            None, (article.own_title, article.text[:OPENING_CHARACTERS]) if len(vectors) else ()
        ):
            other = leaders[first_with.setdefault((setting, part), position)]
            if (
                leaders[position] == position != other
                and vectors[position].astype(np.float32) @ vectors[other] > COPY_COSINE
            ):
                leaders[position] = other
    return codes(leaders)
