"""People read and type times in their own zone, while data stays in UTC."""

import json
import os
import re
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shluk
from shluk import Article, Filters
from shluk.stories.filters import parse_time
from shluk.text.dates import zoned_text
from shluk.text.zones import checked_zone, in_zone
from tests.library.helpers import opened
from tests.samples import NOW, write_rows
from tests.web_client import client_of

ZONES = ["Europe/Prague", "America/New_York", "Asia/Kathmandu", "America/Santiago", "UTC"]
# By id. The last three have no zone.
DATES = {
    "late": "2024-06-02T22:30:00Z",
    "small": "2024-06-03T02:00:00Z",
    "evening": "2024-06-03T23:00:00Z",
    "bare": "2024-06-03",
    "written": "2024-06-03 23:30",
    "next": "2024-06-04",
}
ROWS = [
    {"id": id_, "title": f"Orlik dam bursts and floods Kamyk {id_}", "date": time, "source": id_, "lang": "en"}
    for id_, time in DATES.items()
]  # fmt: skip
THIRD_OF_JUNE = {
    "UTC": {"small", "evening", "bare", "written"},
    "Europe/Prague": {"late", "small", "bare", "written"},
    "America/New_York": {"evening", "bare", "written"},
}
DAY = {"since": "2024-06-03", "until": "2024-06-03"}


@pytest.fixture
def dam():
    with opened(threshold=0.5) as library:
        library.add(write_rows("dam.jsonl", ROWS))


@pytest.mark.parametrize(("zone", "expected"), THIRD_OF_JUNE.items())
def test_a_typed_date_is_the_readers_day_in_every_interface(dam, run, zone, expected):
    found = shluk.find_stories("dam.jsonl", method="ngrams", zone=zone, **DAY)
    assert {m.article.id for story in found.stories for m in story.members} == expected
    whole = shluk.find_stories("dam.jsonl", method="ngrams", zone=zone)
    assert shluk.brief(whole, **DAY).volumes.now == len(expected)
    with opened(zone=zone) as library:
        assert {hit.article.id for hit in library.search("dam", Filters(**DAY))} == expected
        assert library.brief(Filters(**DAY)).volumes.now == len(expected)
        (step,) = library.dossier("dam", Filters(**DAY)).steps
        assert (step.first, len(step.texts)) == (date(2024, 6, 3), len(expected))
        assert step.languages["en"].output == len(expected)
        shluk.write_stories(library.stories(Filters(**DAY)), "counts.csv", table="counts")
    assert len(Path("counts.csv").read_text(encoding="utf-8").splitlines()) == 1 + len(expected)
    options = ("--since", "3.6.2024", "--until", "3.6.2024", "--zone", zone, "--json")
    printed = json.loads(run("search", "dam", "--library", "library.db", *options).stdout)
    served = client_of("library.db").get(
        "/api/search", query_string={"q": "dam", "zone": zone, **DAY}
    )
    for answer in (printed, served.json):
        assert {article["id"] for article in answer["articles"]} == expected


def test_a_prune_keeps_the_readers_day(dam):
    with opened(zone="America/New_York") as library:
        library.prune("2024-06-03")
        assert {hit.article.id for hit in library.search("dam")} == {
            "next",
            *THIRD_OF_JUNE["America/New_York"],
        }


@pytest.mark.parametrize(
    "command", ["brief --since all", "dossier dam", "show s1", "export", "search dam"]
)
def test_commands_show_the_readers_clock(dam, run, command):
    shown = run(*command.split(), "--library", "library.db", "--zone", "Asia/Tokyo").output
    assert "JST" in shown
    assert re.search("07:30|11:00|08:00", shown)
    assert "UTC" not in shown


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ".csv"])
def test_data_files_are_the_same_in_every_zone(dam, run, suffix):
    for name, zone in (("here", "UTC"), ("there", "Asia/Tokyo")):
        run("export", "--library", "library.db", "--zone", zone, "--out", name + suffix)
    assert Path(f"here{suffix}").read_bytes() == Path(f"there{suffix}").read_bytes()


def test_a_result_is_written_in_the_zone_that_it_was_made_for(dam):
    result = shluk.find_stories("dam.jsonl", method="ngrams", zone="Asia/Tokyo")
    shluk.write_stories(result, "stories.html")
    shluk.write_briefing(shluk.brief(result, since="all"), "briefing.md")
    with opened(zone="Asia/Tokyo") as library:
        shluk.write_dossier(library.dossier("dam"), "dossier.md")
    for name in ("stories.html", "briefing.md", "dossier.md"):
        assert {"JST"} == set(re.findall("JST|UTC", Path(name).read_text(encoding="utf-8"))), name


def test_a_visitor_keeps_a_zone_of_her_own(dam):
    settings = shluk.load_settings(zone="Europe/Prague")
    hers, his = (
        client_of("library.db", settings=settings),
        client_of("library.db", settings=settings),
    )
    hers.post("/reading", data={"zone": "asia/tokyo"})
    for path in ("/stories/s1", "/brief?since=all", "/dossier?q=dam", "/?since=24h"):
        assert set(re.findall("JST|CEST|UTC", hers.get(path).text)) == {"JST"}, path
        assert set(re.findall("JST|CEST|UTC", his.get(path).text)) == {"CEST"}, path
    assert "is no time zone" in hers.get("/?zone=Mars").text


def test_keeping_a_zone_keeps_a_language_that_has_no_articles(dam):
    client = client_of("library.db", settings=shluk.load_settings(lang="cs,en"))
    client.post("/reading", data={"read": "cs", "otherwise": "en", "zone": "UTC"})
    assert "Přehled zpráv" in client.get("/brief").text


def test_a_bare_day_stays_its_day_west_of_greenwich(run):
    write_rows("days.jsonl", [ROWS[3], ROWS[5]])
    shown = run("stories", "days.jsonl", "--method", "ngrams", "--zone", "America/New_York").stdout
    assert "3 Jun" in shown
    assert "2 Jun" not in shown


@pytest.mark.slow
@pytest.mark.parametrize("variable", ["Europe/Prague", "CET-1CEST,M3.5.0,M10.5.0/3"])
def test_the_default_is_the_machines_zone(dam, variable):
    command = [sys.executable, "-m", "shluk", "dossier", "dam", "--library", "library.db", "--json"]
    shown = subprocess.check_output(command, env={**os.environ, "TZ": variable})
    assert [step["first"] for step in json.loads(shown)["coverage"]] == ["2024-06-03", "2024-06-04"]


@given(st.sampled_from(ZONES), st.dates(date(2024, 3, 25), date(2024, 11, 5)), st.integers(-30, 54))
def test_days_follow_each_other_without_gap_or_overlap(zone, day, hours):
    with in_zone(zone):
        end = parse_time(str(day), NOW, is_end=True)
        assert parse_time(str(day + timedelta(1)), NOW) - end == timedelta(microseconds=1)
        selection = Filters(str(day), str(day)).parsed(NOW)
    time = datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(hours=hours)
    assert selection.has(Article(date=time)) == (time.astimezone(ZoneInfo(zone)).date() == day)
    assert selection.has(Article(date=time, date_exact=False)) == (time.date() == day)


def test_a_time_with_its_own_zone_is_not_moved():
    with in_zone("Asia/Tokyo"):
        assert parse_time("2025-01-01T00:00Z", NOW) == NOW
        assert parse_time("9999-12-31", NOW, is_end=True).year == 9999


def test_a_zone_without_an_abbreviation_is_shown_as_an_offset():
    with in_zone("Asia/Kathmandu"):
        assert zoned_text(NOW) == "1 Jan 2025 05:45 UTC+05:45"


@pytest.mark.parametrize(
    "typed", ["Europe", "../etc/passwd", "+01:00", "__init__/x", "a/" * 400, "a" * 5000, "\0"]
)
def test_what_is_no_zone_is_refused(typed):
    assert checked_zone(" america/new york") == "America/New_York"
    with pytest.raises(shluk.ShlukError, match="is no time zone"):
        checked_zone(typed)
