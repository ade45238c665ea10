"""The stories job as a scikit-learn clusterer."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from shluk.arrays import Array
from shluk.encode.encoder import Encoder, with_encoder
from shluk.errors import InputError, UsageError
from shluk.formats.read.frames import as_inputs, plain_value
from shluk.stories.find import find_stories
from shluk.stories.place import predicted_labels
from shluk.stories.records import Article, number_of
from shluk.stories.settings import Granularity, StorySettings

NO_STORY = -1
# A first line of up to this many characters is a headline.
LONGEST_TITLE = 300


class StoryClusterer(ClusterMixin, BaseEstimator):
    """Groups texts, or the rows of a frame, by the event that they report.

    Label 0 is the most widely covered story, and a text that stands alone has a label of its own.
    With `level="affair"`, the labels are those of affairs. `n_clusters` is an exact number of
    stories. `settings` has whatever has no parameter here.

    After `fit`, `labels_` has the labels, `vectors_` the vectors, and `result_` all that
    `find_stories` gives.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        level: Literal["story", "affair"] = "story",
        granularity: Granularity | None = None,
        threshold: float | None = None,
        method: str | None = None,
        lang: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoder: Encoder | str | Path | None = None,
        settings: StorySettings | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.level = level
        self.granularity = granularity
        self.threshold = threshold
        self.method = method
        self.lang = lang
        self.columns = columns
        self.encoder = encoder
        self.settings = settings

    def fit(self, X: Any, y: object = None, vectors: ArrayLike | None = None) -> Self:
        """`vectors`, with a row for each of `X`, take the encoder's place."""
        if self.level not in ("story", "affair"):
            raise UsageError(f"level must be story or affair, not {self.level!r}.")
        self.result_ = find_stories(
            _rows(X), self._settings(), encoder=self.encoder, vectors=vectors
        )
        ids = self.result_.labels if self.level == "story" else self.result_.affair_labels
        self.labels_ = np.array([number_of(id_) - 1 if id_ else NO_STORY for id_ in ids], np.int64)
        self.vectors_, self._were_vectors_given = self.result_.vectors, vectors is not None
        return self

    def predict(self, X: Any, vectors: ArrayLike | None = None) -> Array:
        """For each new text, the label of the known story that it belongs to, or -1."""
        check_is_fitted(self)
        if self._were_vectors_given and vectors is None:
            raise UsageError(
                "It was fitted with your vectors, so it needs those of the new texts too."
            )
        settings, encoder = with_encoder(self._settings(), self.encoder)
        known, by_affair = self.labels_.tolist(), self.level == "affair"
        found = predicted_labels(
            self.result_, known, _rows(X), settings, encoder, vectors, by_affair
        )
        return np.array([NO_STORY if label is None else label for label in found], np.int64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.dict = tags.input_tags.one_d_array = True
        return tags

    def _settings(self) -> StorySettings:
        names = ("granularity", "threshold", "method", "lang", "columns")
        given = {"stories": self.n_clusters, **{name: getattr(self, name) for name in names}}
        options = {name: plain_value(value) for name, value in given.items() if value is not None}
        return (self.settings or StorySettings()).with_options(options)


def _rows(given: Any) -> list[Any]:
    """As `find_stories` takes them, with a text never taken for a path."""
    if hasattr(given, "columns"):
        return as_inputs(given)
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"Give a list of texts or a frame, not one {type(given).__name__}.")
    return as_inputs([_row(plain_value(item), position) for position, item in enumerate(given)])


def _row(given: Any, position: int) -> object:
    if isinstance(given, list) and len(given) == 1:  # a column, as a transformer gives it
        given = plain_value(given[0])
    if isinstance(given, Mapping | Article):
        return given
    if not isinstance(given, str | None):
        raise InputError(
            f"The input's row {position} is a {type(given).__name__}, not a text. "
            "Give vectors beside their texts, as in fit(texts, vectors=...)."
        )
    title, _, text = (given or "").strip().partition("\n")
    return {"title": title, "text": text} if len(title) <= LONGEST_TITLE else {"text": given}
