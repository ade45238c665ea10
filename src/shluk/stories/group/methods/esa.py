"""`esa` (CL-ESA): an article as its similarities to every concept in its own language."""

from collections.abc import Sequence
from dataclasses import replace

from shluk.stories.group.methods.base import Concept, Method
from shluk.stories.group.methods.term_space import mapped, term_model, term_spaces
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings


def train(concepts: Sequence[Concept], settings: StorySettings) -> Model:
    settings = replace(settings, text=settings.esa or settings.text)
    spaces = term_spaces(concepts, settings.text)
    maps = {lang: space.matrix.T for lang, space in spaces.items()}
    return term_model("esa", spaces, maps, settings)


METHOD = Method(mapped("esa"), cut=0.55, train=train)
