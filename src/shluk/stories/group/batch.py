"""What every method is given, and what a strategy asks of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from shluk.arrays import Array, Sparse
from shluk.stories.group.evidence import Evidence
from shluk.stories.group.models import Model
from shluk.stories.records import Article
from shluk.stories.settings import StorySettings
from shluk.text.languages import main_language


@dataclass(frozen=True)
class Batch:
    articles: Sequence[Article]
    settings: StorySettings = field(default_factory=StorySettings)
    # The encoder's vectors, if a method needs them.
    vectors: Array = field(default_factory=lambda: np.empty((0, 0)))
    models: Mapping[str, Model] = field(default_factory=dict)
    # It is only the surroundings of some articles, as in a library's poll.
    is_excerpt: bool = False
    # What has been computed for these very articles, so that an experiment does it once.
    memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def reading_languages(self) -> tuple[str, ...]:
        return self.settings.langs or (main_language(article.lang for article in self.articles),)

    def only(self, positions: Array) -> "Batch":
        """The batch of the articles at these positions."""
        key = ("only", positions.tobytes())
        return replace(
            self,
            articles=[self.articles[position] for position in positions],
            vectors=self.vectors[positions] if len(self.vectors) else self.vectors,
            memo=self.memo.setdefault(key, {}),
        )


def publication_hours(articles: Sequence[Article]) -> Array:
    """Each article's time in hours since the epoch, or NaN if it is undated."""
    return np.array(
        [article.date.timestamp() / 3600 if article.date else np.nan for article in articles]
    )


class Scorer(Protocol):
    """Scores groups of a batch's articles against each other. Grouping starts from single ones."""

    @property
    def cuts(self) -> tuple[float, ...]:
        """The score above which groups are joined, in each round."""

    @property
    def twin_cut(self) -> float:
        """The score above which two groups that were kept apart may still be one story."""

    def between(self, groups: Array, round_number: int) -> Sparse:
        """A symmetric matrix of mean scores between the groups that are worth comparing."""

    def confidence(self, evidence: Evidence) -> Array:
        """How sure each article's place is, from 0 to 1."""
