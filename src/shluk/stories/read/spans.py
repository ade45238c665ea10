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
    usual_pause = median(pauses) if pauses else 0
    longest_pause = max(HOLE, timedelta(seconds=HOLE_IN_PAUSES * usual_pause))
    *earlier_spans, (start, end) = merged_spans(((time, time) for time in times), longest_pause)
    if seen_at:
        end = max(end, seen_at)
    return (*earlier_spans, (start, end))


def merged_spans(spans: Iterable[Span], bridging: timedelta = timedelta()) -> tuple[Span, ...]:
    """The spans in order, with those joined that are at most `bridging` apart."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged:
            last_start, last_end = merged[-1]
            if start - last_end <= bridging:
                merged[-1] = (last_start, max(end, last_end))
                continue
        merged.append((start, end))
    return tuple(merged)
