"""What a briefing is made from, and what it holds."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from shluk.stories.appraise.value import Pool
from shluk.stories.briefing.period import Period
from shluk.stories.describe.silence import Silence
from shluk.stories.records import Line, Share, Story
from shluk.stories.translate.translations import NO_TRANSLATIONS, Translations

Status = Literal["new", "growing", "steady", "fading"]


@dataclass(frozen=True)
class News:
    """What a run or a library knew at the end of a period."""

    period: Period
    now: Pool
    before: Pool
    # The positions in `now` of the articles that pass the filters.
    passing: Sequence[int]
    # By the id of a story or an affair, how many of its articles are older than the period.
    older: Mapping[str, int]
    # From ids to the whole stories, which may have gone on since.
    stories: Callable[[Sequence[str]], Sequence[Story]]
    silence: Silence
    owners_names: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Trend:
    status: Status
    now: Share
    before: Share


@dataclass(frozen=True)
class BriefItem:
    # What happened, and then any further developments.
    links: tuple[Line, ...]
    # The name of its affair, if that has one which is true of these headlines.
    label: str
    trend: Trend
    # Of the stories of its links, by id.
    story_trends: Mapping[str, Trend]
    # Articles of the period by language.
    languages: dict[str, int]
    story_count: int
    new_story_count: int
    latest: Line
    # Articles in equal steps of time, through the period before and then this one.
    activity: tuple[int, ...]
    invented: bool

    @property
    def affair(self) -> str:
        return self.links[0].affair

    @property
    def key(self) -> str:
        """What tells it from every other item, those of its affair too: the id of its first article."""
        return self.links[0].member.article.id

    @property
    def title(self) -> str:
        return self.links[0].member.article.headline

    @property
    def section(self) -> str:
        return self.links[0].section


@dataclass(frozen=True)
class BlindSpot:
    story: Story
    link: Line


@dataclass(frozen=True)
class Watched:
    """A watch list's hits of the period: how many, and the best."""

    name: str
    count: int
    links: tuple[Line, ...]


@dataclass(frozen=True)
class Volumes:
    """How many articles there are in all: in the period, in the one before, and without a date."""

    now: int
    before: int
    undated: int = 0
    # They came after the last briefing, but are dated before this one.
    late: int = 0


@dataclass(frozen=True)
class Briefing:
    period: Period
    volumes: Volumes
    # The reader's languages, in order of preference.
    langs: tuple[str, ...]
    items: tuple[BriefItem, ...] = ()
    # Sport, culture and technology, which get one line each.
    also: tuple[BriefItem, ...] = ()
    blind_spots: tuple[BlindSpot, ...] = ()
    watched: tuple[Watched, ...] = ()
    # Beside the time: lang, source, group, section or match.
    filters: dict[str, str] = field(default_factory=dict)
    # The number of sources that could not be read.
    failed_sources: int = 0
    # When a feed was last read, if that is so long ago that newer news must be missing.
    unread_since: datetime | None = None
    translations: Translations = NO_TRANSLATIONS
    # The reader's time zone, if it is not the machine's.
    zone: str = ""
    # In a library: the key of the newest article then.
    last_article: int = field(default=0, compare=False, repr=False)
    # The files that it was made from, which are never written over.
    inputs: tuple[Path, ...] = field(default=(), compare=False, repr=False)

    def arranged(self, order: Sequence[str] = (), drop: Collection[str] = ()) -> "Briefing":
        """With these items first, and without the lines that `drop` names.

        Both have the ids of articles. An item goes with its first line.
        """

        def shown(lines: Iterable[Line]) -> tuple[Line, ...]:
            return tuple(line for line in lines if line.member.article.id not in drop)

        def kept(items: Iterable[BriefItem]) -> list[BriefItem]:
            return [
                replace(item, links=shown(item.links)) for item in items if item.key not in drop
            ]

        place = {key: number for number, key in enumerate(order)}
        items = sorted(kept(self.items), key=lambda item: place.get(item.key, len(order)))
        return replace(
            self,
            items=tuple(items),
            also=tuple(kept(self.also)),
            blind_spots=tuple(spot for spot in self.blind_spots if shown([spot.link])),
            watched=tuple(replace(found, links=shown(found.links)) for found in self.watched),
        )
