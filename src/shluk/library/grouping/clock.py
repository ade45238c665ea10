"""A library tells time by its articles, so that an archive replays as it happened."""

from datetime import datetime, timedelta

from shluk.stories.records import Story

# A story closes after this long without an article.
QUIET = timedelta(hours=72)
# How many of the newest dates are looked at.
NEWEST_DATES = 200


def is_closed(story: Story, clock: datetime | None) -> bool:
    return bool(clock and story.end and clock - story.end > QUIET)
