"""The library and the web app on streams."""

import itertools
import random
import tempfile
from pathlib import Path

import numpy as np

import shluk
from benchmarks import datasets, story_quality
from benchmarks.measure import timed
from benchmarks.tables import table
from shluk.text.words import TOKEN
from shluk.web.app import create_app


def story_ids(library):
    return {m.article.id: story.id for story in library.stories().stories for m in story.members}


def add(library, rows):
    source = datasets.write_rows(library.path.with_name("batch.jsonl"), datasets.unlabelled(rows))
    return timed(lambda: library.add(source))


def in_batches(rows):
    """B-cubed against one run's, and the mean and least share of articles that keep their id."""
    ordered, kept, before = sorted(rows, key=lambda row: row["date"]), [], {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        shluk.Library(Path(scratch) / "library.db") as library,
    ):
        for part in np.array_split(np.arange(len(rows)), 8):
            add(library, [ordered[n] for n in part])
            now = story_ids(library)
            if before:
                kept.append(np.mean([now[id_] == story for id_, story in before.items()]))
            before = now
    ratio = (
        story_quality.scored(rows, now)[0]
        / story_quality.scored(rows, story_quality.stories(rows))[0]
    )
    return ratio, np.mean(kept), min(kept)


def in_small_polls(data):
    """B-cubed against one run's, where a window's last 300 come ten articles at a time."""
    ratios = []
    for rows in datasets.test_windows(data):
        ordered = sorted(rows, key=lambda row: row["date"])
        with (
            tempfile.TemporaryDirectory() as scratch,
            shluk.Library(Path(scratch) / "library.db") as library,
        ):
            for start, end in itertools.pairwise([0, *range(800, len(rows) + 1, 10)]):
                add(library, ordered[start:end])
            polled = story_ids(library)
        # A library takes an article that comes again under another tracking link for the same.
        kept, at_once = [row for row in rows if row["id"] in polled], story_quality.stories(rows)
        ratios.append(
            story_quality.scored(kept, polled)[0] / story_quality.scored(kept, at_once)[0]
        )
    return min(ratios)


def page_seconds(path):
    with shluk.Library(path) as library:
        client = create_app(library).test_client()
    top = client.get("/api/stories").json["stories"][0]["id"]
    return [
        np.median([timed(lambda page=page: client.get(page)) for _ in range(40)])
        for page in ("/", f"/stories/{top}")
    ]


def report(data):
    windows = np.array([in_batches(rows) for rows in datasets.test_windows(data)])
    stream = datasets.stream(data)
    days = [list(rows) for _, rows in itertools.groupby(stream, lambda row: row["date"][:10])]
    with tempfile.TemporaryDirectory() as scratch:
        large, small = Path(scratch) / "large.db", Path(scratch) / "small.db"
        with shluk.Library(large) as library:
            seconds = []
            for number, rows in enumerate(days):
                # The two days that are compared pay for their encoding.
                with shluk.Library(large, cache=number not in (4, len(days) - 1)) as adding:
                    seconds.append(add(adding, rows))
            queries = [
                " ".join(TOKEN.findall(row["title"])[:4]).lower()
                for row in random.Random(0).sample(stream, 101)
            ]
            first, *searches = [
                timed(lambda query=query: library.search(query)) for query in queries
            ]
        with shluk.Library(small) as library:
            add(library, datasets.test_windows(data)[-1])
        (front, story), (small_front, small_story) = page_seconds(large), page_seconds(small)
        megabytes = large.stat().st_size >> 20
    quality, kept_ids, least_kept_ids = windows.T
    median_ms, slow_ms = 1000 * np.percentile(searches, [50, 95])
    search_times = f"{median_ms:.0f} ms, {slow_ms:.0f} ms"
    last_day, fifth_day = seconds[-1], seconds[4]
    figures = {
        "Eight batches: B-cubed against one run, worst window": quality.min(),
        "The same where the last 300 come in polls of ten": in_small_polls(data),
        "Articles that keep their story id from batch to batch, mean": kept_ids.mean(),
        "The same, worst single batch": least_kept_ids.min(),
        f"Adding the last day ({last_day:.1f} s) against the fifth ({fifth_day:.1f} s)": last_day
        / fifth_day,
        f"Search in {len(stream):,} articles, median and 95th percentile": search_times,
        "The first search of a process, which loads the vectors": f"{first:.1f} s",
        f"Front page ({1000 * front:.0f} ms) against one of 1,100 articles": front / small_front,
        f"Leading story's page ({1000 * story:.0f} ms), likewise": story / small_story,
        "Size of the file": f"{megabytes} MB",
    }
    return table(("Measure", "shluk"), figures.items())
