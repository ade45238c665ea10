"""The commands that work on a library."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from shluk import Library, evaluate
from shluk.paths import DEMO_NEWS
from tests.library.helpers import ids
from tests.samples import FAST, item, read_rows, rss, write, write_rows


@pytest.fixture
def library():
    with Library("library.db", method="ngrams", fetch=FAST) as opened:
        yield opened


def test_the_commands_work_together(model, run):
    assert "no library" in run("show", "s1", status=1).stderr
    assert "60 new articles" in run("add", DEMO_NEWS).stdout
    found = json.loads(run("search", "Ariane", "--json").stdout)["articles"][0]["story"]["id"]
    run("move", *ids("bees"), found)
    run("rename", found, "Things", "that", "fly")
    assert (
        "Things that fly" in run("show", found).stdout
        and "Moved 1 article" in run("undo", "--list").stdout
    )
    run("export", "--out", "all.jsonl")
    run("export", "--gold", "--out", "gold.csv")
    assert (
        evaluate("all.jsonl", "gold.csv")["items"],
        evaluate("all.jsonl", "gold.csv")["bcubed_f1"],
    ) == (6, 1)
    run("export", "--since", "2026-03-11T17:20", "--match", "ariane", "--out", "late.jsonl")
    assert sorted(row["lang"] for row in read_rows("late.jsonl")) == ["cs", "de", "it"]
    run("search", "zemětřesení", "--save", "quakes")
    run("search", "--saved", "quakes", "--out", "quakes.atom")
    assert "Erdbeben" in Path("quakes.atom").read_text()


def test_a_library_without_a_model_stays_without(run):
    run("add", DEMO_NEWS, "--method", "ngrams", "--library", "plain.db")
    run(
        "add",
        write_rows("more.jsonl", [{"title": "Ariane 6 flies again"}]),
        "--library",
        "plain.db",
    )
    assert "Ariane 6 flies again" in run("search", "ariane", "--library", "plain.db").stdout


@pytest.mark.slow
def test_watch_polls_until_a_signal_stops_it(library, server):
    library.add(server.serve("/feed", rss(item("Old"))))
    server.serve("/feed", rss(item("New")))
    config = write("fast.toml", "[fetch]\npoll_minutes = 0.001")
    command = [
        sys.executable,
        "-m",
        "shluk",
        "watch",
        "--library",
        library.path,
        "--config",
        config,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as watcher:
        rounds = [watcher.stderr.readline() for _ in range(2)]
        watcher.send_signal(signal.SIGTERM)
        assert "Stopped" in watcher.stderr.read()
    assert watcher.returncode == 0 and "1 new article" in rounds[0] and "0 new" in rounds[1]
