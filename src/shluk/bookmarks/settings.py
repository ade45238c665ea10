"""The settings of the bookmarks job."""

from dataclasses import dataclass
from functools import partial

from shluk.settings import SharedSettings, positive, setting

_sorting = partial(setting, shapes=("folders",))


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
    folders: int | None = _sorting(
        None, "Make exactly this many folders, without subfolders.", positive=True
    )
    file_new: bool = _sorting(False, "Keep your folders, and file only loose links.")
    keep: tuple[str, ...] = _sorting((), "Leave this folder as it is.", metavar="FOLDER")
    topics: TopicSettings = _sorting(TopicSettings())
