"""The times that a feed covers."""

import itertools
from collections.abc import Iterable
from datetime import datetime, timedelta
from statistics import median

Span = tuple[datetime, datetime]
# A pause this long, and far longer than the feed's usual one, is a hole in what it shows.
HOLE = timedelta(hours=48)
HOLE_IN_PAUSES = 20


def spans_of(dates: Iterable[datetime], seen_at: datetime | None = None) -> tuple[Span, ...]:
    """The times that a feed's items cover. A download covers the time up to `seen_at` too."""
    times = sorted(dates)
    if not times:
        return ((seen_at, seen_at),) if seen_at else ()
    pauses = [(later - earlier).total_seconds() for earlier, later in itertools.pairwise(times)]
    longest = max(HOLE, timedelta(seconds=HOLE_IN_PAUSES * median(pauses or [0])))
    spans = merged_spans(((time, time) for time in times), longest)
    return (*spans[:-1], (spans[-1][0], max(spans[-1][1], seen_at or times[-1])))


def merged_spans(spans: Iterable[Span], bridging: timedelta = timedelta()) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start - merged[-1][1] <= bridging:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
