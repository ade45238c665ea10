"""Who is silent on a story, and of whom that cannot be said."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from statistics import median

from shluk.records import Coverage, Feed, Story
from shluk.text.addresses import is_web
from shluk.text.languages import UNKNOWN_LANGUAGE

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


class Silence:
    """A language or source group is silent only if every one of its feeds covers the story's start."""

    def __init__(self, feeds: Sequence[Feed]) -> None:
        feeds = _pooled(feeds)
        self.by_language = _feeds_by(feeds, lambda feed: feed.langs)
        self.by_language.pop(UNKNOWN_LANGUAGE, None)
        self.by_group = _feeds_by(feeds, lambda feed: feed.groups)

    def noted(self, story: Story) -> Story:
        return replace(
            story,
            languages=_coverage(story.languages.counts, self.by_language, story.start),
            groups=_coverage(story.groups.counts, self.by_group, story.start),
        )


def _pooled(feeds: Sequence[Feed]) -> list[Feed]:
    """Files of one title and language are one source, saved at several times."""
    live = [feed for feed in feeds if is_web(feed.address) or feed.error]
    saved: defaultdict[tuple[str, tuple[str, ...], tuple[str, ...]], list[Span]] = defaultdict(list)
    for feed in feeds:
        if not is_web(feed.address) and not feed.error:
            for name in [
                *((feed.title, (lang,), ()) for lang in feed.langs),
                *((feed.title, (), (group,)) for group in feed.groups),
            ]:
                saved[name] += feed.spans
    return live + [
        Feed("", *name, spans=merged_spans(spans, timedelta(hours=1)))
        for name, spans in saved.items()
    ]


def _feeds_by(
    feeds: Sequence[Feed], names: Callable[[Feed], Iterable[str]]
) -> dict[str, list[Feed]]:
    found = defaultdict(list)
    for feed in feeds:
        for name in names(feed):
            found[name].append(feed)
    return dict(sorted(found.items()))


def _coverage(
    counts: Mapping[str, int], feeds: Mapping[str, list[Feed]], time: datetime | None
) -> Coverage:
    absent = [name for name in feeds if name not in counts]
    silent = [
        name
        for name in absent
        if time
        and all(any(start <= time <= end for start, end in feed.spans) for feed in feeds[name])
    ]
    return Coverage(counts, tuple(silent), tuple(name for name in absent if name not in silent))
