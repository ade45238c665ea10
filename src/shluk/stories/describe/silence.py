"""Who is silent on a story, and of whom that cannot be said."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from shluk.buckets import by_key
from shluk.stories.read.spans import Span, merged_spans
from shluk.stories.records import Article, Coverage, Feed, Story, StoryLink
from shluk.text.addresses import is_web
from shluk.text.languages import UNKNOWN_LANGUAGE

# Saved copies of a feed that lie no further apart than this cover the time between them.
SAVED_GAP = timedelta(hours=1)


@dataclass(frozen=True)
class Volume:
    """The share of all articles that each language and each source group has."""

    languages: Mapping[str, float] = field(default_factory=dict)
    groups: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, articles: Sequence[Article]) -> Self:
        languages = Counter(article.lang for article in articles)
        groups = Counter(group for article in articles for group in article.groups)
        return cls(
            {lang: count / len(articles) for lang, count in languages.items()},
            {group: count / len(articles) for group, count in groups.items()},
        )


class Silence:
    """Tells of each language and source group that a story lacks whether it is silent or unknown.

    It is silent only if every one of its feeds covers the story's start, and no near twin of the
    story has it.
    """

    def __init__(self, feeds: Sequence[Feed], volume: Volume) -> None:
        feeds = _pooled(feeds)
        self.by_language = _feeds_by(feeds, lambda feed: feed.langs)
        self.by_language.pop(UNKNOWN_LANGUAGE, None)
        self.by_group = _feeds_by(feeds, lambda feed: feed.groups)
        self.volume = volume

    def lacks(self, story: Story, name: str = "") -> bool:
        """Whether some language or group, or the named one, has no text in it."""
        absent = self.by_language.keys() - story.languages.counts
        absent |= self.by_group.keys() - story.groups.counts
        return name in absent if name else bool(absent)

    def added_to(
        self,
        story: Story,
        twins: Sequence[Story],
        likely: Sequence[StoryLink],
        pruned: Set[str] = frozenset(),
    ) -> Story:
        """The story with who is silent on it. `twins` come closest first, and it points to the `likely` ones.

        The `pruned` languages and groups had an article there that a library no longer has.
        """
        languages = _coverage(
            story.languages.counts,
            self.by_language,
            story.start,
            {twin.id: twin.languages for twin in twins},
            likely,
            pruned,
        )
        groups = _coverage(
            story.groups.counts,
            self.by_group,
            story.start,
            {twin.id: twin.groups for twin in twins},
            likely,
            pruned,
        )
        # Of two languages, each is all of the other's abroad.
        home = next(iter(languages.counts)) if len(self.volume.languages) > 2 else ""
        return replace(
            story,
            languages=_with_chances(languages, self.volume.languages, home),
            groups=_with_chances(groups, self.volume.groups),
        )


def covering(feeds: Sequence[Feed]) -> Callable[[datetime | None], bool]:
    """A test of whether all these feeds cover a time, so that their silence then means something."""
    pooled = _pooled(feeds)
    return lambda time: bool(time and pooled and all(_covers(feed, time) for feed in pooled))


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
    by_name = by_key((name, feed) for feed in feeds for name in names_of(feed))
    return dict(sorted(by_name.items()))


def _coverage(
    counts: Mapping[str, int],
    feeds_by_name: Mapping[str, list[Feed]],
    time: datetime | None,
    twins: Mapping[str, Coverage],
    likely: Sequence[StoryLink],
    pruned: Set[str],
) -> Coverage:
    silent, unknown, elsewhere = [], [], {}
    for name, feeds in feeds_by_name.items():
        if name in counts:
            continue
        having = {id_ for id_, other in twins.items() if name in other.counts}
        if twin := next((link.id for link in likely if link.id in having), None):
            elsewhere[name] = twin
        elif time and not having and name not in pruned and all(_covers(f, time) for f in feeds):
            silent.append(name)
        else:
            unknown.append(name)
    links = {link.id: link for link in likely if link.id in elsewhere.values()}
    return Coverage(counts, tuple(silent), tuple(unknown), elsewhere, twins=links)


def _with_chances(coverage: Coverage, shares: Mapping[str, float], home: str = "") -> Coverage:
    """With the chance that each silent one gets none of so many texts, given its share of all.

    The texts of the `home` language do not count: however many, they do not make a story travel.
    """
    texts = sum(count for name, count in coverage.counts.items() if name != home)
    abroad = {name: share for name, share in shares.items() if name != home}
    odds = {name: share / sum(abroad.values()) for name, share in abroad.items()}
    chances = {name: round((1 - odds.get(name, 0)) ** texts, 6) for name in coverage.silent}
    return replace(coverage, chances=chances)


def _covers(feed: Feed, time: datetime) -> bool:
    return any(start <= time <= end for start, end in feed.spans)


def are_archives(feeds: Sequence[Feed]) -> bool:
    """Whether all hold just what some search has found, and so show no silence."""
    return bool(feeds) and not any(is_web(one.address) or one.langs for one in feeds)
