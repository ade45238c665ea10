"""When and how a subscribed feed is asked for again."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from shluk.formats.read.columns import Columns
from shluk.library.records import Subscription
from shluk.stories.read.downloads import FeedRequest

LONGEST_WAIT = timedelta(hours=24)
MOST_DOUBLINGS = 16
STALLED_POLLS = 3
# Some servers answer 304 forever, so every so many polls go without validators.
UNCONDITIONAL_EVERY = 8


def is_due(source: Subscription, now: datetime, patient: bool = True) -> bool:
    is_waiting = patient and source.not_before is not None and source.not_before > now
    return not source.gone and not is_waiting


def has_asked_to_wait(source: Subscription) -> bool:
    """Whether its server may have named the time of the next request."""
    return any(f"HTTP {status}" in source.feed.error for status in (429, 503))


def has_stalled(sources: Sequence[Subscription], now: datetime, interval: timedelta) -> bool:
    """Whether no feed has been read for some polls, be it that nothing polls or that all fail."""
    read = last_read(sources)
    return bool(sources) and (not read or now - read > STALLED_POLLS * interval)


def last_read(sources: Sequence[Subscription]) -> datetime | None:
    return max((source.succeeded for source in sources if source.succeeded), default=None)


def poll_request(source: Subscription) -> FeedRequest:
    is_unconditional = source.polls % UNCONDITIONAL_EVERY == 0
    return FeedRequest(
        source.feed,
        typed=source.trusted,
        validators={} if is_unconditional else source.validators,
        private_hosts=source.private_hosts,
        columns=Columns("news", source.columns),
        may_be_page=source.succeeded is None,
    )


def back_off(failures: int, interval: timedelta, asked_seconds: float) -> timedelta:
    """The wait on top of the usual one. It doubles, and a single failure costs none."""
    doubled_seconds = interval.total_seconds() * (2 ** min(failures - 1, MOST_DOUBLINGS) - 1)
    return timedelta(seconds=min(max(doubled_seconds, asked_seconds), LONGEST_WAIT.total_seconds()))
