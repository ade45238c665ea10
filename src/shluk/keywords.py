"""Each call's keyword arguments, for type checkers. `make keywords` writes this from the settings."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Literal, TypedDict


class _StoryBookmarkLibraryTrain(TypedDict, total=False):
    method: str
    seed: int
    jobs: int | None
    scheduler: str
    cache: bool
    cache_megabytes: float
    offline: bool


class _StoryBookmarkLibrary(TypedDict, total=False):
    strategy: Literal["direct", "by-language"]
    lang: str
    allow_private: bool
    skip: str | Path | Sequence[str | Path]
    refresh: bool
    columns: Mapping[str, str]
    fetch: Mapping[str, object]


class _Train(TypedDict, total=False):
    encoder: str | Path
    esa: Mapping[str, object] | None
    train: Mapping[str, object]


class _BookmarkLibrary(TypedDict, total=False):
    folders: int | None
    file_new: bool
    keep: str | Path | Sequence[str | Path]
    topics: Mapping[str, object]


class _StoryLibrary(TypedDict, total=False):
    weights: Mapping[str, float]
    models: str | Path | Sequence[str | Path]
    granularity: Literal["fine", "normal", "broad"]
    threshold: float | None
    zone: str
    full_text: bool
    publishers: Mapping[str, str]
    by_language: Mapping[str, object]
    eurovoc_descriptors: int
    esa_concepts: int


class _Story(TypedDict, total=False):
    stories: int | None
    since: str | date
    until: str | date
    section: str
    match: str


class _Library(TypedDict, total=False):
    translate: str | Mapping[str, object]


class _StoryLibraryTrain(TypedDict, total=False):
    text: Mapping[str, object]


class StoryOptions(
    _StoryBookmarkLibraryTrain, _StoryBookmarkLibrary, _StoryLibrary, _Story, _StoryLibraryTrain
): ...


class BookmarkOptions(_StoryBookmarkLibraryTrain, _StoryBookmarkLibrary, _BookmarkLibrary): ...


class LibraryOptions(
    _StoryBookmarkLibraryTrain,
    _StoryBookmarkLibrary,
    _BookmarkLibrary,
    _StoryLibrary,
    _Library,
    _StoryLibraryTrain,
): ...


class TrainOptions(_StoryBookmarkLibraryTrain, _Train, _StoryLibraryTrain): ...


class Options(StoryOptions, BookmarkOptions, TrainOptions): ...
