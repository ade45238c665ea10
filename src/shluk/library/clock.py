"""A library tells time by its articles, so that an archive replays as it happened."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from shluk.stories.records import Story

# A story closes after this long without an article.
QUIET = timedelta(hours=72)
# How many of the newest dates are looked at, and how many must lie close behind the clock's.
NEWEST_DATES = 200
_SUPPORTING_ARTICLES = 2
_CLOSE_BEHIND = timedelta(hours=72)


def plausible_newest(newest_first: Sequence[datetime]) -> datetime | None:
    """The library's clock. A lone date far ahead of the rest must not close every story."""
    for time, supporter in zip(newest_first, newest_first[_SUPPORTING_ARTICLES:], strict=False):
        if time - supporter <= _CLOSE_BEHIND:
            return time
    return next(iter(newest_first), None)


def is_closed(story: Story, clock: datetime | None) -> bool:
    return bool(clock and story.end and clock - story.end > QUIET)
