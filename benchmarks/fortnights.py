"""Fortnights of headlines that are labelled by affair, and which of them are for what."""

from datetime import date, timedelta
from functools import cache

from benchmarks import datasets, news_days

FOLDER = datasets.LABELS / "fortnights"
# Each is named by its first day.
FITTING = ("2023-03-15", "2023-03-28", "2023-04-10", "2023-04-23", "2023-05-06")
# Its headlines are in `news/fortnight`.
OCTOBER = "2023-10-02"
FITTING += (OCTOBER, "2024-10-14", "2024-11-09")
# Nothing that groups or names is fitted to this one.
MAY = "2023-05-19"


def days_of(name):
    length = 13 if name < OCTOBER else 14
    return [str(date.fromisoformat(name) + timedelta(later)) for later in range(length)]


def is_held_out(day):
    """Whether a day is in a scored window or the scored fortnight."""
    return day in datasets.SCORING_DAYS or datasets.ITALIAN_WINDOW <= day < OCTOBER


def is_sampled(row):
    """Two in five of the stream's headlines were labelled."""
    return row["date"] < "2024" or int(row["id"], 16) % 5 < 2


@cache
def affairs(data, name):
    """By its English name, the ids of each affair's headlines."""
    return {title: ids.split() for title, _, ids in _lines(name)}


def origins(name):
    """By an affair's name, that of the one that it grew out of."""
    return {title: origin for title, origin, _ in _lines(name) if origin}


def _lines(name):
    text = (FOLDER / f"{name}.tsv").read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]


def rows_of(data, name):
    """Each with its `affair`, which is empty if it is in none."""
    affair_of = {id_: title for title, ids in affairs(data, name).items() for id_ in ids}
    rows = (row for day in days_of(name) for row in news_days.rows_by_day(data)[day])
    return [{**row, "affair": affair_of.get(row["id"], "")} for row in rows if is_sampled(row)]
