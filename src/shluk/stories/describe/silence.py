"""Who is silent on a story, and of whom that cannot be said."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from shluk.stories.read.spans import Span, merged_spans
from shluk.stories.records import Coverage, Feed, Story
from shluk.text.addresses import is_web
from shluk.text.languages import UNKNOWN_LANGUAGE

# Saved copies of a feed that lie no further apart than this cover the time between them.
SAVED_GAP = timedelta(hours=1)


class Silence:
    """Tells of each language and source group that a story lacks whether it is silent or unknown.

    It is silent only if every one of its feeds covers the story's start.
    """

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


class _SavedSource(NamedTuple):
    """A feed's title, with one of its languages or one of its groups."""

    title: str
    langs: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


def _pooled(feeds: Sequence[Feed]) -> list[Feed]:
    """The feeds, with files of one title and language or group as one source, saved at several times."""
    pooled = []
    saved: defaultdict[_SavedSource, list[Span]] = defaultdict(list)
    for feed in feeds:
        if is_web(feed.address) or feed.error:
            pooled.append(feed)
            continue
        for lang in feed.langs:
            saved[_SavedSource(feed.title, langs=(lang,))] += feed.spans
        for group in feed.groups:
            saved[_SavedSource(feed.title, groups=(group,))] += feed.spans
    for source, spans in saved.items():
        covered = merged_spans(spans, SAVED_GAP)
        pooled.append(Feed("", source.title, source.langs, source.groups, spans=covered))
    return pooled


def _feeds_by(
    feeds: Sequence[Feed], names_of: Callable[[Feed], Iterable[str]]
) -> dict[str, list[Feed]]:
    by_name = defaultdict(list)
    for feed in feeds:
        for name in names_of(feed):
            by_name[name].append(feed)
    return dict(sorted(by_name.items()))


def _coverage(
    counts: Mapping[str, int], feeds_by_name: Mapping[str, list[Feed]], time: datetime | None
) -> Coverage:
    silent, unknown = [], []
    for name, feeds in feeds_by_name.items():
        if name in counts:
            continue
        if time and all(_covers(feed, time) for feed in feeds):
            silent.append(name)
        else:
            unknown.append(name)
    return Coverage(counts, tuple(silent), tuple(unknown))


def _covers(feed: Feed, time: datetime) -> bool:
    return any(start <= time <= end for start, end in feed.spans)
