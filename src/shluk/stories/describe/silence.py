"""Who is silent on a story, and of whom that cannot be said."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from shluk.stories.read.spans import Span, merged_spans
from shluk.stories.records import Coverage, Feed, Story
from shluk.text.addresses import is_web
from shluk.text.languages import UNKNOWN_LANGUAGE


class Silence:
    """A language or source group is silent only if every one of its feeds covers the story's start."""

    def __init__(self, feeds: Sequence[Feed]) -> None:
        feeds = _pooled(feeds)
        self.by_language = _feeds_by(feeds, lambda feed: feed.langs)
        self.by_language.pop(UNKNOWN_LANGUAGE, None)
        self.by_group = _feeds_by(feeds, lambda feed: feed.groups)

    def added_to(self, story: Story) -> Story:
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
