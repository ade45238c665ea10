"""Group news into stories across languages, and bookmarks into named folders."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from shluk.bookmarks.records import Bookmark
from shluk.config import Settings, load_settings
from shluk.errors import ShlukError
from shluk.stories.filters import Filters
from shluk.stories.records import Affair, Article, Story

if TYPE_CHECKING:
    from shluk.bookmarks.result import BookmarkResult
    from shluk.bookmarks.sort import sort_bookmarks
    from shluk.bookmarks.write.files import write_bookmarks, write_report
    from shluk.library.library import Library
    from shluk.research.evaluate import evaluate
    from shluk.research.experiment import run_experiment
    from shluk.research.train import train
    from shluk.stories.analyse import blind_spots, brief
    from shluk.stories.clusterer import StoryClusterer
    from shluk.stories.find import find_stories
    from shluk.stories.result import StoryResult
    from shluk.stories.write.briefing import write_briefing
    from shluk.stories.write.files import write_stories

# ONNX Runtime and the model hub report usage unless told not to before they load. Every process
# that works for shluk, a Dask worker too, runs this first.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

__all__ = [
    "Affair",
    "Article",
    "Bookmark",
    "BookmarkResult",
    "Filters",
    "Library",
    "Settings",
    "ShlukError",
    "Story",
    "StoryClusterer",
    "StoryResult",
    "blind_spots",
    "brief",
    "evaluate",
    "find_stories",
    "load_settings",
    "run_experiment",
    "sort_bookmarks",
    "train",
    "write_bookmarks",
    "write_briefing",
    "write_report",
    "write_stories",
]

# Loaded on first use, so that `import shluk` and `shluk --help` need no numeric library.
_HOMES = {
    "BookmarkResult": "bookmarks.result",
    "Library": "library.library",
    "StoryClusterer": "stories.clusterer",
    "StoryResult": "stories.result",
    "blind_spots": "stories.analyse",
    "brief": "stories.analyse",
    "evaluate": "research.evaluate",
    "find_stories": "stories.find",
    "run_experiment": "research.experiment",
    "sort_bookmarks": "bookmarks.sort",
    "train": "research.train",
    "write_bookmarks": "bookmarks.write.files",
    "write_briefing": "stories.write.briefing",
    "write_report": "bookmarks.write.files",
    "write_stories": "stories.write.files",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'shluk' has no attribute {name!r}")
    return getattr(import_module(f"shluk.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
