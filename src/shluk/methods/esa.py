"""`esa` (CL-ESA): an article as its similarities to every concept in its own language."""

from collections.abc import Sequence
from dataclasses import replace

from shluk.methods.base import Concept, Method, Model
from shluk.methods.term_space import mapped, term_model, term_spaces
from shluk.settings import Settings


def train(concepts: Sequence[Concept], settings: Settings) -> Model:
    settings = replace(settings, text=settings.esa or settings.text)
    spaces = term_spaces(concepts, settings.text)
    return term_model("esa", spaces, {lang: s.matrix.T for lang, s in spaces.items()}, settings)


METHOD = Method(mapped("esa"), cut=0.55, train=train)
