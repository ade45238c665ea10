"""The settings of the bookmarks job."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shluk.settings import SharedOptions, SharedSettings, positive


@dataclass(frozen=True)
class TopicSettings:
    """The bookmark thesis's counts."""

    clusters: int = positive(50)
    iterations: int = positive(100)
    words: int = positive(1000)
    lda_topics: int = positive(200)
    lda_min_pages: int = 4
    lda_max_share: float = positive(0.1)
    heading_weight: int = 3
    address_weight: int = 2


@dataclass(frozen=True)
class BookmarkSettings(SharedSettings):
    folders: int | None = positive(None)
    file_new: bool = False
    keep: tuple[str, ...] = ()
    topics: TopicSettings = TopicSettings()


class BookmarkOptions(SharedOptions, total=False):
    """The keyword arguments of `sort_bookmarks`."""

    folders: int | None
    file_new: bool
    keep: str | Sequence[str]
    topics: Mapping[str, float]
