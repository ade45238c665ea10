"""A story's articles, with what the grouping found out about each."""

from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, members
from shluk.stories.records import Article


@dataclass(frozen=True, slots=True)
class Candidate:
    """An article of a story, with what the grouping found out about it."""

    article: Article
    score: float
    # How typical of the story it is.
    centrality: float
    nearest_id: str = ""


def centralities(labels: Array, vectors: Array) -> Array:
    """Each article's mean cosine to the articles of its group."""
    result = np.ones(len(labels))
    for positions in members(labels):
        if len(positions) > 1:
            rows = vectors[positions].astype(np.float32)
            result[positions] = rows @ rows.mean(axis=0)
    return result
