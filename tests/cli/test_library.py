"""The commands that work on a library."""

import json
import signal
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
import time_machine

from shluk import Library, evaluate
from shluk.paths import default_library
from tests.library.helpers import ids
from tests.samples import FAST, NEWS, SAMPLE_NEWS, item, read_rows, rss, write, write_rows
from tests.web_client import client_of


@pytest.fixture
def library():
    with Library("library.db", method="ngrams", fetch=FAST) as opened:
        yield opened


def test_a_missing_library_is_named(run):
    assert "no library" in run("show", "s1", status=1).stderr


def test_add_fills_the_default_library(model, run):
    rows = write_rows("in.jsonl", [row for row in NEWS if row["story"] == "ariane"])
    assert "5 new articles" in run("add", rows).stdout
    assert "Ariane" in run("show", "s1").stdout
    assert "Ariane" in run("show", "s1", "--library", "default-library.db").stdout


def test_without_a_variable_the_library_is_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("SHLUK_LIBRARY")
    monkeypatch.setattr("platformdirs.user_data_dir", lambda name: str(tmp_path / "data" / name))
    assert default_library() == tmp_path / "data/shluk/library.db"


@pytest.fixture
def run_on_news(run, news_library):
    return lambda *arguments: run(*arguments, "--library", news_library.path)


def test_corrections_are_shown_listed_and_exported_as_gold(run_on_news):
    hits = json.loads(run_on_news("search", "Ariane", "--json").stdout)["articles"]
    rocket = hits[0]["story"]["id"]
    run_on_news("move", *ids("bees"), rocket)
    run_on_news("rename", rocket, "Things", "that", "fly")
    assert "Things that fly" in run_on_news("show", rocket).stdout
    assert "Moved “Bees can learn" in run_on_news("undo", "--list").stdout
    run_on_news("export", "--out", "all.jsonl")
    run_on_news("export", "--gold", "--out", "gold.csv")
    metrics = evaluate("all.jsonl", "gold.csv")
    assert metrics["items"] == 6
    assert metrics["bcubed_f1"] == 1


def test_an_export_has_the_whole_stories_that_its_filters_choose(run_on_news):
    run_on_news("export", "--since", "2026-03-11T17:20", "--match", "ariane", "--out", "late.jsonl")
    assert sorted(row["lang"] for row in read_rows("late.jsonl")) == ["cs", "de", "en", "fr", "it"]


def test_a_saved_search_is_written_as_a_feed_of_what_it_finds(run_on_news):
    run_on_news("search", "zemětřesení", "--save", "quakes")
    run_on_news("search", "--saved", "quakes", "--out", "quakes.atom")
    feed = Path("quakes.atom").read_text(encoding="utf-8")
    assert "Erdbeben" in feed
    assert "Ariane" not in feed


def test_a_library_without_a_model_stays_without(run, monkeypatch):
    monkeypatch.setattr(
        "onnxruntime.InferenceSession", lambda *_, **__: pytest.fail("loaded a model")
    )
    more = write_rows("more.jsonl", [{"title": "Ariane 6 flies again"}])
    run("add", SAMPLE_NEWS, "--method", "ngrams", "--library", "plain.db")
    run("add", more, "--library", "plain.db")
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
    assert watcher.returncode == 0
    assert "1 new article" in rounds[0]
    assert "0 new" in rounds[1]


def test_a_briefing_says_when_nothing_has_read_the_feeds(library, run, server):
    def feed(title, day):
        news = item(title, link=f"https://example.org/{day}", pubDate=f"2026-03-{day}T06:00:00Z")
        return server.serve("/feed", rss(news))

    brief = ["brief", "--library", library.path, "--lang", "en"]
    with time_machine.travel(datetime(2026, 3, 10, 7, tzinfo=UTC)):
        library.add(feed("Ferry crews strike over pay", 10))
        assert "last read" not in run(*brief).stdout
    with time_machine.travel(datetime(2026, 3, 11, 7, tzinfo=UTC)):
        feed("Ferry crews return to work", 11)
        stale, told = run(*brief), "The feeds were last read on 10 Mar 2026 07:00."
        assert told in stale.stdout
        assert "shluk watch --once" in stale.stderr
        assert told in client_of(library.path).get("/brief?read=en").text
        assert json.loads(run(*brief, "--json").stdout)["unread_since"] == "2026-03-10T07:00:00Z"
        assert "last read" not in run(*brief, "--until", "2026-03-10T06:30Z").stdout
        run("watch", "--once", "--library", library.path)
        fresh = run(*brief).stdout
    assert "return to work" in fresh
    assert "last read" not in fresh


@pytest.mark.parametrize("name", ["search", "dossier"])
def test_a_minus_outside_quotation_marks_is_explained(run, name):
    assert "quotation marks" in run(name, "Elbe", "-Dresden", status=2).stderr
    assert "quotation marks" not in run(name, "Elbe", "--wrods", status=2).stderr


def test_a_search_with_the_settings_of_another_method_names_that_cause(news_library, run):
    config = write("mine.toml", 'method = "ngrams"')
    said = run("search", "Crete", "--library", news_library.path, "--config", config).stderr
    assert "method or encoder is not the library's" in said
