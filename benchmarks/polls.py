"""What a library's polls cost on a day of the world's news, and how long another writer waits for them."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import shluk
from benchmarks import datasets
from benchmarks.measure import measured, shluk_run, timed
from benchmarks.speed import encode
from benchmarks.tables import table
from benchmarks.world_day import HEADINGS, row_of, world_day
from shluk.web.app import create_app

DAYS = ((24_000, 1200), (200_000, 10_000))
# A poll every five minutes. The morning comes at once, which spares time and has the smallest library.
SMALL_DAY, SMALL_POLL, MORNING = 50_000, 175, 22_000
SECONDS_BETWEEN_WRITES = 3
POLLING = """
import json, pathlib, sys, time, shluk
from shluk.cli.garbage import collecting_rarely
seconds = []
with collecting_rarely(), shluk.Library(sys.argv[1]) as library:
    for name in sys.argv[2:]:
        start = time.perf_counter()
        library.add(name)
        seconds.append(time.perf_counter() - start)
pathlib.Path(sys.argv[1]).with_suffix(".json").write_text(json.dumps(seconds))
"""


@contextmanager
def polling(rows, size, first=0):
    """A new library's path, and the command that adds the rows to it in polls."""
    starts = sorted({0, *range(first, len(rows), size)})
    with tempfile.TemporaryDirectory() as name:
        files = [
            datasets.write_rows(Path(name) / f"{start}.jsonl", rows[start:end])
            for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)
        ]
        library = Path(name) / "library.db"
        yield library, [sys.executable, "-c", POLLING, library, *files]


def day_of(data, size):
    rows = world_day(data, size)
    encode([datasets.content(row) for row in rows], cache=True)
    return rows


def against_one_run(data):
    figures = []
    for size, poll in DAYS:
        rows = day_of(data, size)
        once, written = shluk_run("stories", rows)
        figures.append((*row_of(data, f"{size:,} in one run", once, written), 1.0))
        with polling(rows, poll) as (library, command):
            cost, out = measured(*command), library.with_name("out.jsonl")
            measured(sys.executable, "-m", "shluk", "export", "--library", library, "--out", out)
            polled = row_of(data, f"In polls of {poll:,}", cost, datasets.read_rows(out))
        figures.append((*polled, round(cost.seconds / once.seconds, 1)))
    rows = [(*row[:-1], f"{row[-1]:.1f}") for row in figures]
    return table(("With cached vectors", *HEADINGS, "Against one run"), rows)


def small_poll_seconds(data):
    with polling(day_of(data, SMALL_DAY), SMALL_POLL, MORNING) as (library, command):
        measured(*command)
        return json.loads(library.with_suffix(".json").read_text(encoding="utf-8"))[1:]


def write_seconds(data):
    """Of renaming a story in the web app, again and again while another process polls."""
    (size, poll), seconds = DAYS[0], []
    rows = day_of(data, size)
    with polling(rows[poll:], poll) as (path, command), shluk.Library(path) as library:
        library.add(rows[:poll])
        app, story = create_app(library), library.headlines(limit=1)[0].id
        client = app.test_client()
        client.environ_base["HTTP_X_FORM_TOKEN"] = app.config["FORM_TOKEN"]

        def rename():
            answer = client.post(
                f"/api/stories/{story}/rename", data={"title": f"Name {len(seconds)}"}
            )
            assert answer.status_code == 200, answer.text

        with subprocess.Popen(command) as poller:
            while poller.poll() is None:
                seconds.append(timed(rename))
                time.sleep(SECONDS_BETWEEN_WRITES)
        assert poller.returncode == 0
    return seconds


def waits(data):
    kinds = {
        f"A poll of {SMALL_POLL} on a day of {SMALL_DAY:,}": small_poll_seconds(data),
        f"A write from the web app during polls of {DAYS[0][1]:,}": write_seconds(data),
    }
    rows = [
        (name, len(seconds), f"{np.median(seconds):.2f} s", f"{max(seconds):.2f} s")
        for name, seconds in kinds.items()
    ]
    return table(("With cached vectors", "Times", "Median", "Slowest"), rows)
