"""A library's briefing, and where the next one starts."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from shluk.errors import UsageError
from shluk.library.records import Mark
from shluk.library.reports import choices
from shluk.library.reports.reader import Reader
from shluk.library.store import articles, facts
from shluk.library.store.file import LibraryFile
from shluk.stories.appraise.value import Pool
from shluk.stories.briefing.compose import check_top, compose, watched
from shluk.stories.briefing.period import Period, period_of
from shluk.stories.briefing.records import Briefing, News, Volumes
from shluk.stories.filters import Filters, Selection
from shluk.stories.records import number_of

# Dates have whole seconds, so the next briefing misses nothing by starting this much later.
INSTANT = timedelta(milliseconds=1)
# If more than this share of the new articles that pass are dated before the last briefing's end, as after a
# feed's outage, the next one reaches back for them, but no further than this.
LATE_SHARE = 0.1
LONGEST_DELAY = timedelta(hours=72)


def make_briefing(
    file: LibraryFile,
    lang: str,
    filters: Filters,
    top: int,
    hits: Mapping[str, Container[int]],
    last: Mark | None,
    again: bool = False,
) -> Briefing:
    """`hits` has the keys of the articles that each watch list matches."""
    check_top(top)
    period = _period(file, filters, last, again)
    reader = Reader(file, lang, _selection_for(period, choices.selection(file, filters)))
    chosen = reader.selection
    keys, now = articles.pool(file, Selection(chosen.since, chosen.until, undated=chosen.undated))
    passing = articles.selected(file, keys, chosen)
    positions = [n for n, key in enumerate(keys) if key in passing]
    if last and not (again or filters.since or filters.until):
        positions = _untold(positions, keys, now, last)
    news = _news(reader, period, now, positions)
    volumes = _volumes(file, news, chosen, last)
    lists = (
        watched(name, [now.lines[n] for n in news.passing if keys[n] in found], reader.langs)
        for name, found in hits.items()
    )
    return replace(
        compose(news, volumes, reader.langs, top, any_section=bool(filters.section.strip())),
        watched=tuple(lists),
        filters={
            name: value for name, value in chosen.stated.items() if name not in ("since", "until")
        },
        failed_sources=sum(bool(feed.error) for feed in reader.feeds),
        last_article=articles.last_key(file),
        inputs=(file.path.resolve(),),
    )


def _period(file: LibraryFile, filters: Filters, last: Mark | None, again: bool) -> Period:
    """The time that the filters ask for or, without one, that since the last briefing."""
    period = period_of(filters, facts.CLOCK.of(file), articles.oldest_date(file))
    has_time = bool(filters.since or filters.until)
    if again and (has_time or not last):
        raise UsageError("Repeating a briefing needs an earlier one, and no time of its own.")
    if has_time or not last or not period.end:
        return period
    start = last.start if again else last.end + INSTANT
    arrived = articles.dates_after(file, last.last_article, choices.selection(file, filters))
    if recent := [time for time in arrived if time > last.end - LONGEST_DELAY]:
        start = min(start, recent[int(LATE_SHARE * len(recent))])
    return Period(start, max(start, period.end))


def _untold(positions: Sequence[int], keys: Sequence[int], pool: Pool, last: Mark) -> list[int]:
    """Of the time that it reaches back into, only the stories that the last briefing had hardly seen."""
    earlier = [n for n in positions if Selection(until=last.end).has(pool.lines[n].member.article)]
    late = {n for n in earlier if keys[n] > last.last_article}
    lead_of_late = Counter[str]()
    for n in earlier:
        lead_of_late[pool.lines[n].story] += 1 if n in late else -1
    told = {n for n in earlier if lead_of_late[pool.lines[n].story] <= 0}
    return [n for n in positions if n not in told]


def record_briefing(file: LibraryFile, briefing: Briefing) -> None:
    """Let the next briefing start after this one, unless that would pass over some news."""
    mark, last = mark_after(briefing), facts.BRIEFED.of(file)
    is_whole = not (briefing.period.is_closed or briefing.filters)
    if mark and is_whole and (not last or mark.start <= last.end + INSTANT):
        facts.BRIEFED.set(file, mark)


def mark_after(briefing: Briefing) -> Mark | None:
    """None if it has no dated news, and so moves no mark."""
    start, end = briefing.period.start, briefing.period.end
    if not (start and end and briefing.volumes.now):
        return None
    # A feed with a wrong time zone can put the library's clock ahead.
    return Mark(start, min(end, datetime.now(UTC)), briefing.last_article)


def _selection_for(period: Period, chosen: Selection) -> Selection:
    """Where no article has a date, the chosen times hold for when each was added."""
    if not period.start:
        return chosen
    return replace(chosen, since=period.start, until=period.selection.until, undated=False)


def _news(reader: Reader, period: Period, now: Pool, passing: list[int]) -> News:
    before, older = now.only([]), Counter[str]()
    if period.start and (start := period.earlier_start):
        # What a prune has left of that time would make everything look new or growing.
        if (facts.PRUNED_BEFORE.of(reader.file) or start) <= start:
            _, before = articles.pool(
                reader.file, Selection(start, period.start - INSTANT / 2, undated=False)
            )
        affairs = list({number_of(line.affair) for line in now.lines})
        older = articles.counts_before(reader.file, period.start, affairs)
    return News(
        period,
        now,
        before,
        passing,
        older,
        stories=lambda ids: reader.wholes(list(map(number_of, ids))),
        silence=reader.silence,
        owners_names=reader.owners_names(),
    )


def _volumes(file: LibraryFile, news: News, chosen: Selection, last: Mark | None) -> Volumes:
    now, start = len(news.now.lines), news.period.start
    undated = articles.count(file, Selection(chosen.since, chosen.until)) - now
    late = 0
    if start and last and start <= last.end + INSTANT:
        late = sum(
            time < start for time in articles.dates_after(file, last.last_article, Selection())
        )
    return Volumes(now, len(news.before.lines), undated, late)
