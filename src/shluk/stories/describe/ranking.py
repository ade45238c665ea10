"""The order of stories and of affairs, for a single run and a library alike."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import TypeVar

from shluk.stories.records import Affair, Story

# Stories rank by these fields, each from the highest down. A library's store sorts by them too.
RANKED_BY = ("breadth", "size", "end")
Ranked = TypeVar("Ranked", Story, Affair)


def rank_key(story: object) -> tuple[float, ...]:
    """The sort key of anything that has the fields `RANKED_BY`."""
    return tuple(-_as_number(getattr(story, name)) for name in RANKED_BY)


def ranked(stories: Iterable[Ranked]) -> list[Ranked]:
    """In rank order. Titles break ties, since ids differ from run to run."""
    return sorted(stories, key=lambda story: (rank_key(story), story.title))


def _as_number(value: int | datetime | None) -> float:
    if value is None:
        return -math.inf
    return value.timestamp() if isinstance(value, datetime) else value
