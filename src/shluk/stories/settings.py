"""The settings of the stories job."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Literal, Self

from shluk.errors import UsageError
from shluk.settings import SharedOptions, SharedSettings, WorkOptions, positive
from shluk.text.languages import checked_language

Granularity = Literal["fine", "normal", "broad"]


@dataclass(frozen=True)
class TextSettings:
    """How the thesis's methods turn a text into terms."""

    lowercase: bool = True
    strip_html: bool = True
    strip_punctuation: bool = True
    min_length: int = 3
    stop_words: bool = True
    stop_word_files: tuple[str, ...] = ()
    stem: bool = True
    min_documents: int = 2
    max_document_share: float = positive(0.5)
    min_count: int = 1
    max_count: int | None = positive(None)
    max_terms: int = positive(22_000)
    tfidf: bool = True


@dataclass(frozen=True)
class TrainSettings:
    """The sizes of the thesis's trained models."""

    dimensions: int = positive(500)
    max_concepts: int = positive(16_000)
    languages: tuple[str, ...] = ()
    regularisation: float = positive(0.1)
    word_dimensions: int = positive(100)
    profile_words: int = positive(100)


@dataclass(frozen=True)
class ByLanguageSettings:
    """The first stage of `by-language`, within each language."""

    weights: Mapping[str, float] = field(default_factory=dict)
    cut: float | None = None


@dataclass(frozen=True)
class StorySettings(SharedSettings):
    weights: Mapping[str, float] = field(default_factory=dict)
    models: tuple[str, ...] = ()
    stories: int | None = positive(None)
    granularity: Granularity = "normal"
    threshold: float | None = None
    since: str = ""
    until: str = ""
    match: str = ""
    full_text: bool = False
    # From a publisher's name to the one that it counts as.
    publishers: Mapping[str, str] = field(default_factory=dict)
    text: TextSettings = TextSettings()
    esa: TextSettings | None = None
    train: TrainSettings = TrainSettings()
    by_language: ByLanguageSettings = ByLanguageSettings()
    # How many of the best-fitting ones stand for an article.
    eurovoc_descriptors: int = positive(30)
    esa_concepts: int = positive(100)

    def with_options(self, options: Mapping[str, object]) -> Self:
        """A copy with `options` filled in, and without the settings that would overrule them."""
        for name in ("granularity", "threshold"):
            if options.get("stories") is not None and options.get(name) is not None:
                raise UsageError(f"Give --stories or --{name}, not both.")
        result = super().with_options(options)
        if options.get("method") and "weights" not in options:
            result = replace(result, weights={})
        if options.get("granularity"):
            threshold = result.threshold if "threshold" in options else None
            result = replace(result, stories=None, threshold=threshold)
        languages = tuple(map(checked_language, result.train.languages))
        return replace(result, train=replace(result.train, languages=languages))


class GroupingOptions(SharedOptions, total=False):
    """The keyword arguments that serve a library as well as a single run."""

    weights: Mapping[str, float]
    models: str | Path | Sequence[str | Path]
    granularity: Granularity
    threshold: float | None
    full_text: bool
    publishers: Mapping[str, str]
    text: Mapping[str, object]
    by_language: Mapping[str, object]
    eurovoc_descriptors: int
    esa_concepts: int


class StoryOptions(GroupingOptions, total=False):
    """The keyword arguments of `find_stories`."""

    stories: int | None
    since: str | date
    until: str | date
    match: str


class TrainOptions(WorkOptions, total=False):
    """The keyword arguments of `train`."""

    encoder: str | Path
    text: Mapping[str, object]
    esa: Mapping[str, object] | None
    train: Mapping[str, object]
