"""A library's briefing, which loads only the stories that it will show."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from shluk.errors import UsageError
from shluk.library.reports import choices
from shluk.library.reports.reader import Reader
from shluk.library.store import affairs, articles, facts
from shluk.library.store.coverage import shares
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.blind_spots import BIG_STORY, surprising_blind_spots
from shluk.stories.describe.briefing import (
    BLIND_SPOTS,
    Briefing,
    Period,
    Volumes,
    check_top,
    leading_blind_spots,
    leading_items,
    period_of,
)
from shluk.stories.filters import Filters, Selection
from shluk.stories.records import Affair, Story, number_of

# Dates have whole seconds, so the next briefing misses nothing by starting this much later.
INSTANT = timedelta(milliseconds=1)
# If more than this share of the new articles are dated before the last briefing's end, as after a
# feed's outage, the next one reaches back for them, but no further than this.
LATE_SHARE = 0.1
LONGEST_DELAY = timedelta(hours=72)


def make_briefing(
    file: LibraryFile, lang: str, filters: Filters, top: int, again: bool
) -> Briefing:
    check_top(top)
    period = _period(file, filters, again)
    reader = Reader(file, lang, _selection_for(period, choices.selection(file, filters)))
    missed = (story for story in reader.blind_spots("") if _is_big_in_time(story))
    numbers = [number_of(story.id) for story in surprising_blind_spots(missed, BLIND_SPOTS)]
    stated = reader.selection.stated
    return Briefing(
        period,
        _volumes(file, period, reader.selection),
        leading_items(_leading_affairs(file, reader, period, top), period, reader.langs, top),
        leading_blind_spots(reader.wholes(numbers), period, reader.langs),
        filters={name: stated[name] for name in stated if name not in ("since", "until")},
        failed_sources=sum(bool(feed.error) for feed in reader.feeds),
        last_article=articles.last_key(file),
        inputs=(file.path.resolve(),),
    )


def _period(file: LibraryFile, filters: Filters, again: bool) -> Period:
    """The time that the filters ask for or, without one, that since the last briefing."""
    period = period_of(filters, facts.CLOCK.of(file), articles.oldest_date(file))
    last, has_time = facts.BRIEFED.of(file), bool(filters.since or filters.until)
    if again and (has_time or not last):
        raise UsageError("Repeating a briefing needs an earlier one, and no time of its own.")
    if has_time or not last or not period.end:
        return period
    start = last.start if again else last.end + INSTANT
    arrived = articles.dates_after(file, last.last_article)
    if recent := [time for time in arrived if time > last.end - LONGEST_DELAY]:
        start = min(start, recent[int(LATE_SHARE * len(recent))])
    return Period(start, max(start, period.end))


def record_briefing(file: LibraryFile, briefing: Briefing) -> None:
    """Let the next briefing start after this one, unless that would pass over some news."""
    period, last = briefing.period, facts.BRIEFED.of(file)
    if not (period.start and period.end and briefing.items) or period.is_closed or briefing.filters:
        return
    if not last or period.start <= last.end + INSTANT:
        # A feed with a wrong time zone can put the library's clock ahead.
        end = min(period.end, datetime.now(UTC))
        facts.BRIEFED.set(file, facts.Briefed(period.start, end, briefing.last_article))


def _selection_for(period: Period, chosen: Selection) -> Selection:
    """Where no article has a date, the chosen times hold for when each was added."""
    if not period.start:
        return chosen
    until = period.end if period.is_closed else None
    return replace(chosen, since=period.start, until=until, undated=False)


def _is_big_in_time(story: Story) -> bool:
    return bool(story.in_window and story.in_window.publishers >= BIG_STORY)


def _leading_affairs(file: LibraryFile, reader: Reader, period: Period, top: int) -> list[Affair]:
    """Each with its stories of both periods. A filter only chooses among the affairs."""
    both = shares(
        file, replace(_selection_for(period, Selection()), since=period.earlier_start), "story"
    )
    leading = []
    for affair in reader.affairs(top, offset=0, most_stories=0):
        stored = affairs.resolve(file, affair.id)
        numbers = affairs.stories_in(file, [stored.number])
        shown = [number for number in numbers if number in both or number == stored.main_story]
        leading.append(replace(affair, stories=tuple(reader.wholes(shown, linked=False))))
    return leading


def _volumes(file: LibraryFile, period: Period, chosen: Selection) -> Volumes:
    in_time = Selection(chosen.since, chosen.until)
    with_undated = articles.count(file, in_time)
    if not period.start:
        return Volumes(with_undated, before=0)
    now = articles.count(file, replace(in_time, undated=False))
    earlier = Selection(period.earlier_start, period.start - INSTANT / 2, undated=False)
    last, late = facts.BRIEFED.of(file), 0
    if last and period.start <= last.end + INSTANT:
        late = sum(time < period.start for time in articles.dates_after(file, last.last_article))
    return Volumes(now, articles.count(file, earlier), with_undated - now, late)
