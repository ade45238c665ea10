"""The story methods by name."""

from collections.abc import Mapping

from shluk.errors import UsageError
from shluk.stories.group.methods import (
    cca,
    encoder,
    entities,
    esa,
    eurovoc,
    kmeans,
    lsa,
    ngrams,
    random,
    word2vec,
    words,
)
from shluk.stories.group.methods.base import Method
from shluk.stories.settings import StorySettings

METHODS: dict[str, Method] = {
    "encoder": encoder.METHOD,
    "entities": entities.METHOD,
    "eurovoc": eurovoc.METHOD,
    "kmeans": kmeans.METHOD,
    "lsa": lsa.METHOD,
    "esa": esa.METHOD,
    "cca": cca.METHOD,
    "ngrams": ngrams.METHOD,
    "word2vec": word2vec.METHOD,
    "words": words.METHOD,
    "random": random.METHOD,
}
LINKER = "linker"
TRAINED = ("eurovoc", "kmeans", "lsa", "esa", "cca", "word2vec")
# What stands in for the linker with an encoder that it was not fitted to.
BLEND = {"encoder": 0.6, "ngrams": 0.4}


def chosen_weights(settings: StorySettings) -> dict[str, float]:
    """The methods that the settings ask for, with weights that sum to one."""
    return _shares(settings.weights or {settings.method or LINKER: 1.0}, "[weights]")


def first_stage_weights(settings: StorySettings) -> dict[str, float]:
    """Likewise within each language. Empty unless `by-language` is told of any."""
    asked = settings.by_language.weights if settings.strategy == "by-language" else {}
    return _shares(asked, "[by_language.weights]") if asked else {}


def _shares(asked: Mapping[str, float], section: str) -> dict[str, float]:
    linker_alone = list(asked) == [LINKER]
    for name in asked:
        if name not in METHODS and not linker_alone:
            raise UsageError(
                f"Unknown story method {name!r}. Use {LINKER} alone, or any of: {', '.join(METHODS)}."
            )
    total = sum(asked.values())
    if not total:
        raise UsageError(f"At least one method in {section} needs a weight above zero.")
    return {name: weight / total for name, weight in asked.items() if weight}
