"""Coverage in steps of time, by language and as a share of each language's output."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from shluk.buckets import by_key
from shluk.stories.dossier.records import Development, Portion, Step, Tally
from shluk.stories.records import Line
from shluk.text.dates import day_text
from shluk.text.languages import language_name

MOST_STEPS = 92


class _Unit(NamedTuple):
    name: str
    # No step is longer, and two are.
    days: int
    start_of: Callable[[date], date]
    label: Callable[[date], str]


_UNITS = (
    _Unit("day", 1, lambda day: day, day_text),
    _Unit(
        "week",
        7,
        lambda day: day - timedelta(day.weekday()),
        lambda day: f"Week of {day_text(day)}",
    ),
    _Unit("month", 31, lambda day: day.replace(day=1), lambda day: f"{day:%b %Y}"),
    _Unit("year", 366, lambda day: day.replace(month=1, day=1), lambda day: str(day.year)),
)


def steps_of(
    lines: Sequence[Line],
    langs: Sequence[str],
    output: Mapping[tuple[date, str], int],
    developments: Sequence[Development],
) -> tuple[str, tuple[Step, ...]]:
    """The unit, and a step for each from the first article to the last, the empty ones too."""
    days = sorted(line.day for line in lines if line.day)
    if not days:
        return _UNITS[0].name, ()
    unit = next((u for u in _UNITS if (days[-1] - days[0]).days < MOST_STEPS * u.days), _UNITS[-1])
    texts = by_key((unit.start_of(line.day), line) for line in lines if line.day)
    marks = by_key((unit.start_of(d.line.day), d.number) for d in developments if d.line.day)
    totals = Counter[tuple[date, str]]()
    for (day, lang), count in output.items():
        totals[unit.start_of(day), lang] += count
    steps, first = [], unit.start_of(days[0])
    while first <= days[-1]:
        key, label, own = f"{unit.name}:{first}", unit.label(first), texts.get(first, [])
        languages = {}
        for lang in langs:
            its = tuple(line for line in own if line.lang == lang)
            tally = Tally(f"{key}:{lang}", f"{label}, in {language_name(lang)}", its)
            # A copy of a text that lies outside the dossier counts here, but not in the output.
            languages[lang] = Portion(tally, max(totals[first, lang], len(its)))
        following = unit.start_of(first + timedelta(unit.days))
        whole, numbers = Tally(key, label, tuple(own)), tuple(marks.get(first, ()))
        steps.append(Step(first, following - timedelta(1), label, whole, languages, numbers))
        first = following
    return unit.name, tuple(steps)
