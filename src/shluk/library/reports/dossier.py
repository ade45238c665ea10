"""A library's dossier on an affair, a story or the hits of a query."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, time
from functools import cache, partial

from shluk.errors import NotFoundError
from shluk.library.reports.reader import Reader
from shluk.library.store import affairs, articles, coverage, stories
from shluk.library.store.words import with_wording
from shluk.stories.dossier.compose import compose
from shluk.stories.dossier.developments import Timeline
from shluk.stories.dossier.records import Dossier, Material, Subject
from shluk.stories.filters import Selection
from shluk.stories.records import Affair, Line, id_of_story, number_of
from shluk.text.zones import on_readers_clock

LARGE_AFFAIR, LEADING_AMONG = 100, 400
_ID = re.compile(r"[as]\d+", re.IGNORECASE)


def is_id(subject: str) -> bool:
    return bool(_ID.fullmatch(subject.strip()))


def as_subject(query: str) -> str:
    """The subject that stands for this query, even if it reads like an id, as the motorway A3 does."""
    return f"({query})" if is_id(query) else query


def subject_with_id(reader: Reader, given: str) -> tuple[Subject, list[int]]:
    """The affair or story that an id leads to today, and the keys of its articles."""
    file = reader.file
    try:
        if affairs.is_affair_id(given):
            number = affairs.resolve(file, given).number
            numbers, affair = affairs.stories_in(file, [number]), reader.affair_link(number)
            subject = Subject(
                "affair", affair.id, affair.title, affair.lang, reader.origin(numbers)
            )
        else:
            stored = stories.resolve(file, given)
            numbers, story = [stored.number], reader.link(stored)
            subject = Subject("story", story.id, story.title, story.lang)
    except NotFoundError as error:
        raise NotFoundError(f"{error.cause} To search for that word, put it in brackets.") from None
    return subject, list(articles.in_stories(file, numbers))


def make_dossier(reader: Reader, subject: Subject, keys: Sequence[int], top: int | None) -> Dossier:
    """Of those articles with these keys that pass the reader's selection."""
    file, selection = reader.file, reader.selection
    _, pool = articles.pool(file, selection, keys)
    if not (lines := pool.lines):
        raise NotFoundError(_nothing_on(subject, is_filtered=bool(selection.stated)))
    firsts = stories.first_reports(file, list({number_of(line.story) for line in lines}))
    size_of = cache(partial(coverage.language_size, file))
    material = Material(
        subject,
        pool,
        output=coverage.daily_output(file, _whole_days_of(lines, selection)),
        firsts={id_of_story(number): first for number, first in firsts.items()},
        stories=lambda ids: reader.linked(list(map(number_of, ids))),
        usage=lambda word, lang: (len(with_wording(file, {lang: [[word]]}, True)), size_of(lang)),
    )
    dossier = compose(material, reader.langs, top)
    return replace(dossier, filters=selection.stated, inputs=(file.path.resolve(),))


def leading_line(reader: Reader, affair: Affair) -> Line | None:
    """The main development of a large affair's busiest day among those chosen.

    Its main event lies in dozens of small stories, so its broadest story is a side angle.
    """
    if affair.story_count == 1 or (affair.in_window or affair).size < LARGE_AFFAIR:
        return None
    file = reader.file
    numbers = affairs.stories_in(file, [number_of(affair.id)])
    keys = coverage.of_busiest_day(file, reader.selection, numbers)
    _, pool = articles.pool(file, Selection(), keys[:: len(keys) // LEADING_AMONG + 1])
    return Timeline(pool, reader.langs).main_line() if pool.lines else None


def _whole_days_of(lines: Sequence[Line], selection: Selection) -> Selection:
    """The selection, kept to the days from the first of these lines to the last."""
    days = [line.day for line in lines if line.day] or [datetime.now(UTC).date()]
    start = on_readers_clock(datetime.combine(min(days), time.min))
    end = on_readers_clock(datetime.combine(max(days), time.max))
    since, until = max(start, selection.since or start), min(end, selection.until or end)
    return replace(selection, since=since, until=until, undated=False)


def _nothing_on(subject: Subject, is_filtered: bool) -> str:
    if subject.kind != "query":
        return f"No article of “{subject.title}” passes these filters."
    within = " within these filters" if is_filtered else ""
    return f"The library has no article on “{subject.key}”{within}, so there is no dossier."
