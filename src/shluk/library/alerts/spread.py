"""Which stories spread unusually fast, judged by the library's own recent stories."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

# A story's speed is the most publishers that took it up within this time.
BURST = timedelta(hours=3)
LEAST_PUBLISHERS = 5
# It must be faster than this share of the stories of so many days, if there are enough to tell.
SLOWER_SHARE = 0.99
USUAL_DAYS = timedelta(days=7)
LEAST_STORIES = 100
# An older burst is no news any more.
RECENT = timedelta(hours=24)


class Burst(NamedTuple):
    publishers: int
    start: datetime
    end: datetime


def unusual_bursts(
    arrivals_since: Callable[[datetime], Mapping[int, Sequence[datetime]]],
    clock: datetime,
    last_checked: datetime | None,
) -> dict[int, Burst]:
    """By story, its fastest burst since the last check, if that is unusual.

    `arrivals_since` gives the time of each publisher's first article in each story, in order.
    """
    since = max(clock - RECENT, last_checked - BURST) if last_checked else clock - RECENT
    # Most small polls end here, without a look at the whole week.
    if all(len(times) < LEAST_PUBLISHERS for times in arrivals_since(since - BURST).values()):
        return {}
    arrivals = arrivals_since(clock - USUAL_DAYS - BURST)
    speeds = sorted(_fastest(times, clock - USUAL_DAYS).publishers for times in arrivals.values())
    usual = speeds[int(SLOWER_SHARE * len(speeds))] if len(speeds) >= LEAST_STORIES else 0
    recent = {number: _fastest(times, since) for number, times in arrivals.items()}
    least = max(LEAST_PUBLISHERS, usual)
    return {number: burst for number, burst in recent.items() if burst.publishers >= least}


def _fastest(arrivals: Sequence[datetime], ending_after: datetime) -> Burst:
    best, first = Burst(0, ending_after, ending_after), 0
    for last, arrival in enumerate(arrivals):
        while arrival - arrivals[first] > BURST:
            first += 1
        if arrival >= ending_after:
            best = max(best, Burst(last - first + 1, arrivals[first], arrival))
    return best
