"""`lsa` (CL-LSA): articles projected on the leading singular vectors of an aligned corpus."""

from collections.abc import Sequence

from shluk.stories.group.methods.base import Concept, Method
from shluk.stories.group.methods.basis import projections, stacked, top_directions
from shluk.stories.group.methods.term_space import mapped, term_model, term_spaces
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings


def train(concepts: Sequence[Concept], settings: StorySettings) -> Model:
    spaces = term_spaces(concepts, settings.text)
    basis = top_directions(stacked(spaces), settings.train.dimensions, settings.seed)
    return term_model(
        "lsa", spaces, projections(basis, spaces, settings.train.regularisation), settings
    )


METHOD = Method(mapped("lsa"), cut=0.42, train=train)
