"""The order of stories, for a single run and a library alike."""

from collections.abc import Iterable
from datetime import datetime
from typing import Protocol

from shluk.stories.records import Story


class Ranked(Protocol):
    """What decides a story's rank. A library can give this much without loading the story."""

    @property
    def breadth(self) -> int: ...

    @property
    def size(self) -> int: ...

    @property
    def end(self) -> datetime | None: ...


def rank_key(story: Ranked) -> tuple[int, int, float]:
    """Sorts the most widely covered first, then the largest, then the latest."""
    latest = story.end.timestamp() if story.end else 0
    return -story.breadth, -story.size, -latest


def ranked(stories: Iterable[Story]) -> list[Story]:
    """In rank order. Titles break ties, since ids differ from run to run."""
    return sorted(stories, key=lambda story: (rank_key(story), story.title))
