"""A briefing: the leading affairs of a period, and how they have changed since the one before."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from typing import Literal

from shluk.errors import UsageError
from shluk.stories.describe.blind_spots import BIG_STORY, surprising_blind_spots
from shluk.stories.describe.first import OUTLIER_SCORE
from shluk.stories.describe.ranking import rank_key
from shluk.stories.describe.story import ranked_counts
from shluk.stories.filters import Filters
from shluk.stories.records import Affair, Member, Share, Story
from shluk.text.spelling import fold

ITEMS = 10
MOST_ITEMS = 200
LINKS = 3
BLIND_SPOTS = 3
# The bars of a chart, in the period and in the one before it.
STEPS = 12
# So few older articles, such as previews, do not make a matter old.
OUTLIER_SHARE = 0.2
# A name fits a period if one of its words begins alike in this share of the readable headlines.
NAME_SHARE = 0.2
NAME_LETTERS = 4
DEFAULT_LENGTH = timedelta(hours=24)

Status = Literal["new", "growing", "fading"]


@dataclass(frozen=True)
class Period:
    """A briefing's time. It has neither start nor end only if no article has a date."""

    start: datetime | None = None
    end: datetime | None = None
    # Unless an end was asked for, an article that is dated ahead of the rest still counts.
    is_closed: bool = False

    @property
    def earlier_start(self) -> datetime | None:
        """The start of the equally long period that this one is compared with."""
        return self.start - (self.end - self.start) if self.start and self.end else None

    def holds(self, time: datetime | None) -> bool:
        if not (self.start and self.end):
            return True
        return bool(time and time >= self.start and (time <= self.end or not self.is_closed))

    def follows(self, time: datetime | None) -> bool:
        """Whether a time lies in the period before."""
        earlier = self.earlier_start
        return bool(time and earlier and self.start and earlier <= time < self.start)


@dataclass(frozen=True)
class Trend:
    status: Status
    now: Share
    before: Share


@dataclass(frozen=True)
class Lead:
    """An article to read. The first of each story carries that story's trend."""

    member: Member
    story: str
    trend: Trend | None = None


@dataclass(frozen=True)
class BriefItem:
    affair: str
    title: str
    trend: Trend
    # Articles of the period by language.
    languages: dict[str, int]
    story_count: int
    new_story_count: int
    latest: Member
    links: tuple[Lead, ...]
    # Articles in equal steps of time, through the period before and then this one.
    activity: tuple[int, ...]
    invented: bool


@dataclass(frozen=True)
class BlindSpot:
    story: Story
    link: Member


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
    items: tuple[BriefItem, ...]
    blind_spots: tuple[BlindSpot, ...]
    # Beside the time: lang, source, group or match.
    filters: dict[str, str] = field(default_factory=dict)
    # The number of sources that could not be read.
    failed_sources: int = 0
    # In a library: the key of the newest article then.
    last_article: int = field(default=0, compare=False, repr=False)
    # The files that it was made from, which are never written over.
    inputs: tuple[Path, ...] = field(default=(), compare=False, repr=False)


def period_of(filters: Filters, clock: datetime | None, oldest: datetime | None) -> Period:
    """The time that the filters ask for, given the dates of the newest and the oldest article."""
    selection = filters.parsed(spans_from=clock or datetime.now(UTC))
    if not clock or not oldest:
        return Period()
    end = min(selection.until or clock, clock)
    start = selection.since or (oldest if filters.since.strip() else end - DEFAULT_LENGTH)
    start = min(start, selection.until or start)
    return Period(start, max(start, end), is_closed=bool(selection.until))


def check_top(top: int) -> None:
    if not 1 <= top <= MOST_ITEMS:
        raise UsageError(f"A briefing has from 1 to {MOST_ITEMS} items, not {top}.")


def leading_items(
    affairs: Iterable[Affair], period: Period, langs: Sequence[str], top: int
) -> tuple[BriefItem, ...]:
    """An affair needs only those of its stories that have articles in the two periods, and its main one."""
    shares = ((_share(_within(affair.stories, period)), affair) for affair in affairs)
    active = [(share, affair) for share, affair in shares if share.size]
    active.sort(key=lambda entry: (rank_key(entry[0]), entry[1].title))
    return tuple(_item(affair, period, langs) for _, affair in active[:top])


def leading_blind_spots(
    stories: Iterable[Story], period: Period, langs: Sequence[str]
) -> tuple[BlindSpot, ...]:
    """The most surprising among the stories that were big in the period itself."""
    big = (story for story in stories if _share(_within([story], period)).publishers >= BIG_STORY)
    return tuple(
        BlindSpot(story, _best_to_read(story, period, langs)[0])
        for story in surprising_blind_spots(big, BLIND_SPOTS)
    )


def _item(affair: Affair, period: Period, langs: Sequence[str]) -> BriefItem:
    trends = {story.id: _trend(story, [story], period) for story in affair.stories}
    active = sorted(
        (story for story in affair.stories if trends[story.id].now.size),
        key=lambda story: (rank_key(trends[story.id].now), story.title),
    )
    # A lone article is the likeliest outlier of an affair, so it speaks for none that has more.
    telling = [story for story in active if trends[story.id].now.size > 1] or active
    leading = telling[:LINKS]
    title, latest = _title(affair, leading[0], period, langs), _latest(leading, period, langs)
    return BriefItem(
        affair=affair.id,
        title=title,
        trend=_trend(affair, affair.stories, period),
        languages=ranked_counts(member.article.lang for member in _within(active, period)),
        story_count=len(active),
        new_story_count=sum(trends[story.id].status == "new" for story in active),
        latest=latest,
        links=_leads(leading, trends, period, langs, said={title, latest.article.headline}),
        activity=_activity(affair.stories, period),
        invented=any(story.invented for story in active),
    )


def _title(affair: Affair, leading: Story, period: Period, langs: Sequence[str]) -> str:
    """The owner's name, or the affair's if the period bears it out, or else a headline of the period."""
    best = _best_to_read(leading, period, langs)[0].article
    is_headline = any(affair.title in story.headlines.values() for story in affair.stories)
    if affair.renamed or (affair.title == leading.title and not is_headline):
        return affair.title
    articles = (member.article for member in _within(affair.stories, period))
    headlines = [fold(article.headline) for article in articles if article.lang == best.lang]
    counts = (
        sum(word[:NAME_LETTERS] in headline for headline in headlines)
        for word in fold(affair.title).split()
    )
    is_borne_out = not is_headline and max(counts, default=0) >= NAME_SHARE * len(headlines)
    return affair.title if is_borne_out else best.headline


def _trend(whole: Story | Affair, stories: Sequence[Story], period: Period) -> Trend:
    now = _share(_within(stories, period))
    before = _share(
        [m for story in stories for m in story.members if period.follows(m.article.date)]
    )
    has_only_outliers = not before.size and whole.size - now.size <= OUTLIER_SHARE * now.size
    if whole.start is None or period.holds(whole.start) or has_only_outliers:
        return Trend("new", now, before)
    if now.size != before.size:
        return Trend("growing" if now.size > before.size else "fading", now, before)
    steps = _activity(stories, period)[STEPS:]
    is_rising = sum(steps[STEPS // 2 :]) > sum(steps[: STEPS // 2])
    return Trend("growing" if is_rising else "fading", now, before)


def _leads(
    stories: Sequence[Story],
    trends: dict[str, Trend],
    period: Period,
    langs: Sequence[str],
    said: set[str],
) -> tuple[Lead, ...]:
    """An article of each story and then more of the first, each from a publisher of its own.

    Where there is a choice, no headline is `said` twice.
    """
    leads: list[Lead] = []

    def next_of(story: Story) -> Member | None:
        used = {_publisher(lead.member) for lead in leads}
        shown = said | {lead.member.article.headline for lead in leads}
        free = (m for m in _best_to_read(story, period, langs) if _publisher(m) not in used)
        return min(
            free,
            key=lambda m: (_language_rank(m, langs), m.article.headline in shown),
            default=None,
        )

    for story in stories:
        if member := next_of(story):
            leads.append(Lead(member, story.id, trends[story.id]))
    while len(leads) < LINKS and (member := next_of(stories[0])):
        leads.append(Lead(member, stories[0].id))
    order = [story.id for story in stories]
    return tuple(sorted(leads, key=lambda lead: order.index(lead.story)))


def _best_to_read(story: Story, period: Period, langs: Sequence[str]) -> list[Member]:
    def flaws(member: Member) -> tuple[int, bool, bool, bool, float]:
        article = member.article
        is_other = article.headline != story.headlines.get(article.lang)
        rank = _language_rank(member, langs)
        return rank, not article.url, is_other, bool(member.copy_of), -member.score

    return sorted(_within([story], period), key=flaws)


def _latest(stories: Sequence[Story], period: Period, langs: Sequence[str]) -> Member:
    """The newest in the reader's best language. A copy is no news, and an outlier may not belong."""
    members = []
    for story in stories:
        in_period = _within([story], period)
        least = OUTLIER_SCORE * median(member.score for member in in_period)
        members += [member for member in in_period if member.score >= least] or in_period
    best = min(_language_rank(member, langs) for member in members)
    readable = [member for member in members if _language_rank(member, langs) == best]
    return max(readable, key=lambda member: (not member.copy_of, member.article.order))


def _language_rank(member: Member, langs: Sequence[str]) -> int:
    return langs.index(member.article.lang) if member.article.lang in langs else len(langs)


def _publisher(member: Member) -> str:
    """An article without a source is a publisher by itself."""
    return member.publisher or member.article.id


def _within(stories: Iterable[Story], period: Period) -> list[Member]:
    return [m for story in stories for m in story.members if period.holds(m.article.date)]


def _share(members: Sequence[Member]) -> Share:
    return Share(
        size=len(members),
        languages=len({member.article.lang for member in members}),
        publishers=len({member.publisher for member in members if not member.copy_of} - {""}),
        end=max((member.article.date for member in members if member.article.date), default=None),
    )


def _activity(stories: Iterable[Story], period: Period) -> tuple[int, ...]:
    first, last = period.earlier_start, period.end
    if not first or not last or first == last:
        return ()
    times = (member.article.date for story in stories for member in story.members)
    steps = Counter(
        min(int((time - first) / (last - first) * 2 * STEPS), 2 * STEPS - 1)
        for time in times
        if time and (period.holds(time) or period.follows(time))
    )
    return tuple(steps[step] for step in range(2 * STEPS))
