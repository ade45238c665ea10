"""What every story method is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from shluk.arrays import Array, Matrix, Sparse
from shluk.records import Article
from shluk.settings import Settings


@dataclass(frozen=True)
class Model:
    """What `shluk train` makes: JSON values and arrays."""

    method: str
    info: Mapping[str, Any]
    arrays: Mapping[str, Array]


@dataclass(frozen=True)
class Concept:
    """One document of a training corpus, in each of its languages."""

    name: str
    texts: Mapping[str, str]
    descriptors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Batch:
    articles: Sequence[Article]
    settings: Settings = field(default_factory=Settings)
    # The encoder's vectors, if a method needs them.
    vectors: Array = field(default_factory=lambda: np.empty((0, 0)))
    models: Mapping[str, Model] = field(default_factory=dict)
    # What has been computed for these very articles, so that an experiment does it once.
    memo: dict[Any, Any] = field(default_factory=dict)

    def only(self, positions: Array) -> "Batch":
        key = ("only", positions.tobytes())
        return replace(
            self,
            articles=[self.articles[position] for position in positions],
            vectors=self.vectors[positions] if len(self.vectors) else self.vectors,
            memo=self.memo.setdefault(key, {}),
        )


class Scorer(Protocol):
    """Scores groups of a batch's articles against each other. Grouping starts from single ones."""

    @property
    def cuts(self) -> tuple[float, ...]:
        """The score above which groups are joined, in each round."""

    def between(self, groups: Array, round_number: int) -> Sparse:
        """A symmetric matrix of mean scores between the groups that are worth comparing."""

    def confidence(self, evidence: Array) -> Array:
        """How sure each article's place is, from the columns of `cluster.evidence`."""


@dataclass(frozen=True)
class Method:
    """A similarity: the dot product of two articles' `vectors`."""

    vectors: Callable[[Batch], Matrix]
    # Where to cut when the number of stories is not given. Chosen on headlines with leads.
    cut: float
    train: Callable[[Sequence[Concept], Settings], Model] | None = None
