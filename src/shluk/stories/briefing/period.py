"""A briefing's time, and the one before it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from shluk.stories.filters import Filters, Selection
from shluk.stories.records import Article
from shluk.text.zones import limit_for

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

    @property
    def selection(self) -> Selection:
        return Selection(self.start, self.end if self.is_closed else None, undated=not self.start)

    def holds(self, article: Article) -> bool:
        return self.selection.has(article)

    def follows(self, article: Article) -> bool:
        """Whether an article lies in the period before."""
        return self.is_after(article) and Selection(since=self.earlier_start).has(article)

    def is_after(self, article: Article) -> bool:
        return not Selection(since=self.start).has(article)


def period_of(filters: Filters, clock: datetime | None, oldest: datetime | None) -> Period:
    """The time that the filters ask for, given the dates of the newest and the oldest article."""
    selection = filters.parsed(spans_from=clock or datetime.now(UTC))
    if not clock or not oldest:
        return Period()
    # An approximate date is held against the end as it was typed, so the clock must be before both.
    is_cut = selection.until and min(selection.until, limit_for(selection.until, False)) < clock
    end = selection.until if selection.until and is_cut else clock
    start = selection.since or (oldest if filters.since.strip() else end - DEFAULT_LENGTH)
    start = min(start, selection.until or start)
    return Period(start, max(start, end), is_closed=bool(selection.until))
