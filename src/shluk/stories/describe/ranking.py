"""The order of stories and of affairs, for a single run and a library alike."""

import math
from collections.abc import Iterable
from typing import TypeVar

from shluk.stories.records import Affair, Share, Story

Ranked = TypeVar("Ranked", Story, Affair)


def rank_key(whole: Story | Affair | Share) -> tuple[int, int, float]:
    """The broadest first, then the largest and the latest. Under a time filter, only that time counts."""
    counted = whole if isinstance(whole, Share) else whole.in_window or whole
    return -counted.breadth, -counted.size, -counted.end.timestamp() if counted.end else math.inf


def ranked(stories: Iterable[Ranked]) -> list[Ranked]:
    """In rank order. Titles break ties, since ids differ from run to run."""
    return sorted(stories, key=lambda story: (rank_key(story), story.title))
