"""`esa` (CL-ESA): an article as its similarities to the concepts in its own language.

Only the nearest count. Common words give every article a little of every concept, and the sum of
those little likenesses would drown the rest.
"""

from collections.abc import Sequence
from dataclasses import replace

from shluk.arrays import Sparse, unit_rows
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Concept, Method
from shluk.stories.group.methods.term_space import strongest, term_model, term_spaces
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings


def train(concepts: Sequence[Concept], settings: StorySettings) -> Model:
    settings = replace(settings, text=settings.esa or settings.text)
    spaces = term_spaces(concepts, settings.text)
    maps = {lang: space.matrix.T for lang, space in spaces.items()}
    return term_model("esa", spaces, maps, settings)


def vectors(batch: Batch) -> Sparse:
    return unit_rows(strongest(batch, "esa", batch.settings.esa_concepts))


METHOD = Method(vectors, cut=0.38, train=train)
