"""Which stories spread unusually fast, judged by the library's own recent stories."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

# A story's speed is the most publishers that took it up within this time.
BURST = timedelta(hours=3)
LEAST_PUBLISHERS = 5
# It must be faster than this share of the stories of so many days, if there are enough to tell.
SLOWER_SHARE = 0.99
USUAL_DAYS = timedelta(days=7)
LEAST_STORIES = 100
# An older burst is no news any more.
RECENT = timedelta(hours=24)


def fast_stories(arrivals: Mapping[int, Sequence[datetime]], clock: datetime) -> dict[int, int]:
    """By number, the speed of each story with a recent burst that is unusual.

    `arrivals` has each publisher's first article of each story, in order of time.
    """
    speeds = sorted(_speed(own, ending_after=clock - USUAL_DAYS) for own in arrivals.values())
    usual = speeds[int(SLOWER_SHARE * len(speeds))] if len(speeds) >= LEAST_STORIES else 0
    recent = {number: _speed(own, ending_after=clock - RECENT) for number, own in arrivals.items()}
    return {
        number: speed for number, speed in recent.items() if speed >= max(LEAST_PUBLISHERS, usual)
    }


def _speed(arrivals: Sequence[datetime], ending_after: datetime) -> int:
    most, first = 0, 0
    for last, arrival in enumerate(arrivals):
        while arrival - arrivals[first] > BURST:
            first += 1
        if arrival >= ending_after:
            most = max(most, last - first + 1)
    return most
