"""`cca`: regularised canonical correlation between all pairs of languages.

Each language is first reduced to its part of the LSA basis, which keeps the problem small.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from shluk.arrays import Array
from shluk.stories.group.methods.base import Concept, Method
from shluk.stories.group.methods.basis import projections, top_directions
from shluk.stories.group.methods.term_space import mapped, term_model, term_spaces
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings


def canonical_weights(views: Sequence[Array], regularisation: float) -> list[Array]:
    """For each view, the weights of the directions with the largest sum of correlations."""
    width = views[0].shape[1]
    joined = np.hstack([view - view.mean(axis=0) for view in views])
    covariance = (joined.T @ joined).astype(float)
    starts = range(0, len(covariance), width)
    blocks = [covariance[start : start + width, start : start + width] for start in starts]
    ridges = [regularisation * np.trace(block) / width * np.eye(width) for block in blocks]
    within = linalg.block_diag(*blocks)
    leading = (len(covariance) - width, len(covariance) - 1)
    correlations, weights = linalg.eigh(
        covariance - within, within + linalg.block_diag(*ridges), subset_by_index=leading
    )
    return np.split((weights * np.maximum(correlations, 0)).astype(np.float32), len(views))


def train(concepts: Sequence[Concept], settings: StorySettings) -> Model:
    spaces = term_spaces(concepts, settings.text)
    reduced = projections(spaces, top_directions, settings)
    views = [space.matrix @ reduced[lang] for lang, space in spaces.items()]
    weights = canonical_weights(views, settings.train.regularisation)
    maps = {lang: reduced[lang] @ weight for lang, weight in zip(spaces, weights, strict=True)}
    return term_model("cca", spaces, maps, settings)


METHOD = Method(mapped("cca"), cut=0.4, train=train)
