"""Whole processes, timed from outside."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks import datasets

PEERS = Path(__file__).parent.parent / ".peers/bin/python"


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak of resident memory, summed over the process and its children.
    megabytes: int
    cores: float


def measured(*command, environment=None):
    started, before, peak = time.perf_counter(), os.times(), 0
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            list(map(str, command)), stdout=log, stderr=log, env=environment
        ) as process,
    ):
        # A thread waits for its end, so that sampling its memory does not round its time up.
        waiting = threading.Thread(target=process.wait)
        waiting.start()
        while waiting.is_alive():
            with suppress(psutil.Error):
                watched = psutil.Process(process.pid)
                peak = max(
                    peak, sum(part.memory_info().rss for part in [watched, *watched.children(True)])
                )
            waiting.join(0.1)
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(log.read().decode(errors="replace"))
    seconds, after = time.perf_counter() - started, os.times()
    busy = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return Cost(seconds, peak >> 20, busy / seconds)


def shluk_run(job, rows, *options, environment=None):
    """The cost of one command on these rows, and the rows that it wrote."""
    with tempfile.TemporaryDirectory() as scratch:
        source, out = (
            datasets.write_rows(Path(scratch) / "in.jsonl", rows),
            Path(scratch) / "out.jsonl",
        )
        cost = measured(
            sys.executable,
            "-m",
            "shluk",
            job,
            source,
            "--out",
            out,
            *options,
            environment=environment,
        )
        return cost, datasets.read_rows(out)


def peer_run(tool, rows):
    with tempfile.TemporaryDirectory() as scratch:
        source, out = (
            datasets.write_rows(Path(scratch) / "in.jsonl", rows),
            Path(scratch) / "out.json",
        )
        return measured(PEERS, "-m", "benchmarks.peers", tool, source, out), json.loads(
            out.read_text(encoding="utf-8")
        )


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
