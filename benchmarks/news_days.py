"""Whole days of headlines with their main events, and which of those days are for what."""

from datetime import date, timedelta
from functools import cache

from benchmarks import datasets
from shluk.buckets import by_key

# The first so many events of a day are its main ones.
MAIN_EVENTS = 5
# Nothing of the editor is fitted to these days, nor to those of the scoring windows.
HELD_OUT_MAY = tuple(f"2023-05-{day:02}" for day in (8, 9, 10, 29, 30, 31))
HELD_OUT_CZECH = ("2021-06-17", "2021-06-18", "2021-08-24", "2021-08-25")


def is_held_out(day):
    return day in (*HELD_OUT_MAY, *HELD_OUT_CZECH, *datasets.SCORING_DAYS)


@cache
def rows_by_day(data):
    sets = [datasets.more(data, "czech_2021"), datasets.more(data, "headlines_2023")]
    sets += [datasets.stream(data), datasets.read_rows(data / "news/fortnight/headlines.jsonl.gz")]
    return by_key((datasets.day_of(row), row) for rows in sets for row in rows)


def rows_up_to(data, day, days):
    """Those of so many days, of which that one is the last."""
    wanted = (str(date.fromisoformat(day) - timedelta(back)) for back in range(days))
    return [row for each in wanted for row in rows_by_day(data).get(each, [])]


@cache
def own_events():
    """By day, for each event in order of importance, the ids of the headlines that tell it."""
    paths = sorted((datasets.LABELS / "events").glob("*.txt"))
    lines = {path.stem: path.read_text(encoding="utf-8").splitlines() for path in paths}
    return {day: [set(line.split()) for line in events] for day, events in lines.items()}


@cache
def headline_labels():
    """By id, a headline's section and kind."""
    lines = (datasets.LABELS / "headlines.tsv").read_text(encoding="utf-8").splitlines()
    return {id_: (section, kind) for id_, section, kind in map(str.split, lines)}
