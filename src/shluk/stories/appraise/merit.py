"""A headline's merit: the chance that it tells the event of the story that it is in."""

from collections.abc import Sequence

import numpy as np

from shluk.arrays import Array, membership
from shluk.stories.appraise.model import KINDS, Appraisal, shipped_editor
from shluk.stories.group.linker.network import Ensemble, Features
from shluk.stories.records import Article

# Differences in centrality that are smaller than this say little, even in a story that has no others.
_LEAST_SPREAD = 0.005


def merits(
    articles: Sequence[Article], appraisal: Appraisal, vectors: Array, stories: Array, scores: Array
) -> Array:
    """`stories` has each article's label, and `scores` how surely it belongs there."""
    features = merit_features(articles, appraisal, vectors, stories, scores)
    return Ensemble.stored_in(shipped_editor(), "merit").predict(features)


def merit_features(
    articles: Sequence[Article], appraisal: Appraisal, vectors: Array, stories: Array, scores: Array
) -> Features:
    of_story = membership(stories)
    sizes = of_story.sum(axis=1)

    def story_mean(values: Array) -> Array:
        return (of_story @ values / sizes)[stories]

    centrality = scores
    if len(vectors):
        rows = vectors.astype(np.float32)
        centrality = np.vecdot(rows, (of_story @ rows)[stories]) / sizes[stories]
    lead = centrality - story_mean(centrality)
    return {
        **wording_features(articles, appraisal),
        "centrality": lead / (np.sqrt(story_mean(lead**2)) + _LEAST_SPREAD),
        "score": scores - story_mean(scores),
        "story.size": np.log(sizes[stories]),
        "story.news": story_mean(appraisal.kinds[:, KINDS.index("news")]),
    }


def wording_features(articles: Sequence[Article], appraisal: Appraisal) -> Features:
    """What a headline is like by itself."""
    headlines = [article.headline for article in articles]
    return {
        **{f"kind.{kind}": np.sqrt(appraisal.kinds[:, n]) for n, kind in enumerate(KINDS)},
        "length": np.log([min(len(headline), 150) for headline in headlines]),
        "question": np.array(["?" in headline for headline in headlines]),
    }
