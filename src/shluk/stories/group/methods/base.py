"""What a method of the thesis is, and what it is trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from shluk.arrays import Matrix
from shluk.stories.group.batch import Batch
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings


@dataclass(frozen=True)
class Concept:
    """One document of a training corpus, in each of its languages."""

    name: str
    texts: Mapping[str, str]
    descriptors: tuple[str, ...] = ()


def corpus_languages(concepts: Sequence[Concept]) -> list[str]:
    return sorted({lang for concept in concepts for lang in concept.texts})


@dataclass(frozen=True)
class Method:
    """A similarity: the dot product of two articles' `vectors`."""

    vectors: Callable[[Batch], Matrix]
    # Where to cut when the number of stories is not given. Chosen on headlines with leads.
    cut: float
    train: Callable[[Sequence[Concept], StorySettings], Model] | None = None
