"""The values that only a library has."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from shluk.stories.filters import Filters
from shluk.stories.records import Article, Feed, StoryLink


@dataclass(frozen=True, slots=True)
class Subscription:
    """A library's source, and how its polls have gone."""

    feed: Feed
    # The user typed its address, so it may be a private one.
    trusted: bool = False
    validators: Mapping[str, str] = field(default_factory=dict)
    polls: int = 0
    # In a row, up to now.
    failures: int = 0
    succeeded: datetime | None = None
    not_before: datetime | None = None
    # The private servers, as host:port, that --allow-private was given for.
    private_hosts: frozenset[str] = frozenset()
    # It answered HTTP 410, and is no longer polled.
    gone: bool = False
    # For a table at an address: the columns that were chosen when it was added.
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Hit:
    article: Article
    story: StoryLink
    score: float


@dataclass(frozen=True, slots=True)
class WatchList:
    name: str
    query: str
    filters: Filters


@dataclass(frozen=True, slots=True)
class Correction:
    number: int
    # The story that it made or changed.
    story: str
    description: str
    made: datetime
