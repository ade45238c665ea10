"""When and how a subscribed feed is asked for again."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from shluk.library.records import Subscription

LONGEST_WAIT = timedelta(hours=24)
# Some servers answer 304 forever, so every so many polls go without validators.
UNCONDITIONAL_EVERY = 8


def is_due(source: Subscription, now: datetime) -> bool:
    return not source.gone and (source.not_before is None or source.not_before <= now)


def back_off(failures: int, interval: timedelta, asked_seconds: float) -> timedelta:
    """The wait on top of the usual one. It doubles, and a single failure costs none."""
    own = interval * (2 ** min(failures - 1, 16) - 1)
    return min(
        max(own, timedelta(seconds=min(asked_seconds, LONGEST_WAIT.total_seconds()))), LONGEST_WAIT
    )


def validators_to_send(source: Subscription) -> Mapping[str, str]:
    return {} if source.polls % UNCONDITIONAL_EVERY == 0 else source.validators
