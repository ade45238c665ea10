"""A briefing's time, and the one before it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from shluk.stories.filters import Filters

DEFAULT_LENGTH = timedelta(hours=24)
_FIRST_TIME = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Period:
    """A briefing's time. It has neither start nor end only if no article has a date."""

    start: datetime | None = None
    end: datetime | None = None
    # Unless an end was asked for, an article that is dated ahead of the rest still counts.
    is_closed: bool = False

    @property
    def earlier_start(self) -> datetime | None:
        """The start of the equally long period that this one is compared with."""
        if not (self.start and self.end):
            return None
        return self.start - min(self.end - self.start, self.start - _FIRST_TIME)

    def holds(self, time: datetime | None) -> bool:
        if not (self.start and self.end):
            return True
        return bool(time and time >= self.start and (time <= self.end or not self.is_closed))

    def follows(self, time: datetime | None) -> bool:
        """Whether a time lies in the period before."""
        earlier = self.earlier_start
        return bool(time and earlier and self.start and earlier <= time < self.start)


def period_of(filters: Filters, clock: datetime | None, oldest: datetime | None) -> Period:
    """The time that the filters ask for, given the dates of the newest and the oldest article."""
    selection = filters.parsed(spans_from=clock or datetime.now(UTC))
    if not clock or not oldest:
        return Period()
    end = min(selection.until or clock, clock)
    start = selection.since or (oldest if filters.since.strip() else end - DEFAULT_LENGTH)
    start = min(start, selection.until or start)
    return Period(start, max(start, end), is_closed=bool(selection.until))
