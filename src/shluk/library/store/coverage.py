"""How widely stories and affairs were covered within a selection, and how much each language published."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal

from shluk.buckets import by_key
from shluk.library.store.conditions import condition_for
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.stories.filters import Selection
from shluk.stories.records import Share
from shluk.text.zones import day_of

_DAY = "CAST(julianday(date, 'unixepoch') + 0.5 AS INTEGER)"
# In every zone, a day is made of whole ones.
_QUARTER_HOUR = "CAST(date / 900 + 1e9 AS INTEGER)"
_LEVELS = {
    "story": ("story", "articles"),
    "affair": ("stories.affair", "articles CROSS JOIN stories ON stories.id = story"),
}


def shares(
    file: LibraryFile, selection: Selection, level: Literal["story", "affair"]
) -> dict[int, Share]:
    """By number, those in which some article passes, with all their coverage within the time.

    Of an affair, only the stories in the chosen sections count.
    """
    number, tables = _LEVELS[level]
    counted = Selection(selection.since, selection.until, sections=selection.sections)
    condition, values = condition_for(counted)
    if selection != counted:
        passing, more_values = condition_for(selection)
        condition += f" AND +{number} IN (SELECT {number} FROM {tables} WHERE {passing})"
        values += more_values
    # The plus signs keep SQLite to the index of times.
    rows = file.rows(
        f"""SELECT {number}, count(*), count(DISTINCT lang),
        count(DISTINCT iif(copy_of = '', nullif(publisher, ''), NULL)), max(date)
        FROM {tables} WHERE {condition} GROUP BY +{number}""",
        *values,
    )
    return {
        found: Share(size, languages, publishers, time_of(end))
        for found, size, languages, publishers, end in rows
    }


def daily_output(file: LibraryFile, selection: Selection) -> dict[tuple[date, str], int]:
    """By day and language, the distinct texts that pass."""
    condition, values = condition_for(selection)
    rows = file.rows(
        f"""SELECT min(date), date_exact, lang, count(*) FROM articles WHERE {condition}
        AND copy_of = '' AND date NOT NULL GROUP BY {_QUARTER_HOUR}, date_exact, +lang""",
        *values,
    )
    output = Counter[tuple[date, str]]()
    for seconds, exact, lang, count in rows:
        output[day_of(time_of(seconds), exact), lang] += count
    return dict(output)


def counted_articles(
    file: LibraryFile, selection: Selection
) -> list[tuple[datetime | None, str, str, bool]]:
    """Of the stories in which some article passes, all articles within the time, as counts need them."""
    in_time = Selection(selection.since, selection.until)
    condition, values = condition_for(in_time)
    if selection != in_time:
        passing, more_values = condition_for(selection)
        condition += f" AND +story IN (SELECT story FROM articles WHERE {passing})"
        values += more_values
    query = f"SELECT date, lang, publisher, copy_of != '' FROM articles WHERE {condition}"
    return [(time_of(seconds), *rest) for seconds, *rest in file.rows(query, *values)]


def of_busiest_day(file: LibraryFile, selection: Selection, stories: Sequence[int]) -> list[int]:
    """The keys of these stories' distinct texts that pass, on the day in UTC that has the most."""
    condition, values = condition_for(selection)
    query = f"""SELECT {_DAY}, key FROM articles WHERE story IN {LISTED} AND copy_of = ''
        AND {condition} ORDER BY +date DESC, id"""
    days = by_key((day, key) for day, key in file.rows(query, stories, *values))
    return max(days.values(), key=len, default=[])


def language_size(file: LibraryFile, lang: str) -> int:
    return int(file.value("SELECT count(*) FROM articles WHERE lang = ?", lang))
