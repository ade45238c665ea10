"""200,000 different texts within one day, in one run."""

import itertools
import random
import re
from datetime import UTC, datetime, timedelta

import numpy as np

from benchmarks import datasets, story_quality
from benchmarks.measure import shluk_run
from benchmarks.speed import encode
from benchmarks.tables import table

SIZE = 200_000
DAY = datetime(2024, 12, 1, tzinfo=UTC)
LEAD_CHARACTERS = 250
HEADINGS = ("Time", "Peak memory", "Stories' B-cubed F1", "Affairs' B-cubed F1")


def _texts(data):
    """All real headlines, and then the sentences of longer articles."""
    names = ("headlines_2023", "czech_2021", "current_events", "allsides_2021", "slavic_affairs")
    yield from datasets.stream(data)
    for row in itertools.chain(*(datasets.more(data, name) for name in names)):
        yield {**row, "text": (row.get("text") or "")[:LEAD_CHARACTERS]}
    aligned = ("swiss_press", "wmt_newstest", "ntrex")
    articles = [datasets.read_rows(data / f"news/aligned/{name}.jsonl.gz") for name in aligned]
    for row in itertools.chain(*articles):
        for sentence in re.split(r"(?<=[.!?])\s+|\n", row["text"]):
            if 60 < len(sentence) < LEAD_CHARACTERS:
                yield {"title": sentence, "lang": row["lang"]}


def _within_the_day(row, draw):
    """Every two days are pressed into this one, so a labelled window keeps its order."""
    time = datetime.fromisoformat(row["date"]) if row.get("date") else None
    days = time.timestamp() / 86_400 if time else 2 * draw.random()
    first_days = (name for name in datasets.SCORING_WINDOWS if name <= datasets.day_of(row))
    start = datetime.fromisoformat(max(first_days, default="1970-01-01")).replace(tzinfo=UTC)
    share = (days - start.timestamp() / 86_400) % 2 / 2
    return (DAY + timedelta(days=share)).isoformat(timespec="seconds")


def world_day(data, size=SIZE):
    """The four labelled windows among others, in order of time. No text is there twice."""
    draw, labelled = random.Random(0), list(itertools.chain(*datasets.test_windows(data)))
    rows, seen = list(labelled), set(map(datasets.content, labelled))
    for number, row in enumerate(_texts(data)):
        row = {"text": "", **row, "id": f"other-{number}"}
        if len(rows) < SIZE and datasets.content(row) not in seen:
            seen.add(datasets.content(row))
            rows.append(row)
    rows = [*labelled, *draw.sample(rows[len(labelled) :], size - len(labelled))]
    fields = ("id", "title", "text", "lang", "source", "url")
    dated = (
        {name: row.get(name) for name in fields}
        | {"date": _within_the_day(row, random.Random(row["id"]))}
        for row in rows
    )
    return sorted(dated, key=lambda row: row["date"])


def quality(data, written):
    """The windows' mean B-cubed F1, of stories and of affairs."""
    found = {level: {row["id"]: row[level] for row in written} for level in ("story", "affair")}
    return [
        np.mean(
            [
                story_quality.scored(
                    [{**row, "story": row[level]} for row in window], found[level]
                )[0]
                for window in datasets.test_windows(data)
            ]
        )
        for level in found
    ]


def row_of(data, name, cost, written):
    return name, f"{cost.seconds:.0f} s", f"{cost.megabytes} MB", *quality(data, written)


def runs(data):
    whole = world_day(data)
    encode([datasets.content(row) for row in whole], cache=True)
    windows = ({row["id"] for row in window} for window in datasets.test_windows(data))
    small = [
        shluk_run("stories", [row for row in whole if row["id"] in window])[1] for window in windows
    ]
    rows = [("Each window alone", None, None, *quality(data, list(itertools.chain(*small))))]
    for part in (world_day(data, SIZE // 4), whole):
        rows.append(row_of(data, f"{len(part):,} in one run", *shluk_run("stories", part)))
    return table(("With cached vectors", *HEADINGS), rows)
