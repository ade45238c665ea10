"""Feeds across polls. Numbers in test names are rows of the list of known faults."""

import json
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from shluk import Library
from shluk.library.schedule import UNCONDITIONAL_EVERY, back_off
from tests.samples import FAST, item, rss, write


@pytest.fixture
def library():
    with Library("library.db", method="ngrams", fetch=FAST) as opened:
        yield opened


def stored(library):
    return sorted(
        (m.article for story in library.stories().stories for m in story.members),
        key=lambda a: a.title,
    )


def test_21_a_corrected_headline_updates_its_article(library, server):
    live = [item(f"Live {n}", guid=f"live{n}", link="https://example.org/live") for n in range(2)]
    library.add(
        server.serve(
            "/feed", rss(item("Fire", guid="/7-fire", link="https://example.org/7"), *live)
        )
    )
    server.serve(
        "/feed", rss(item("Big fire", guid="/7-big-fire", link="https://example.org/7"), *live)
    )
    assert (library.poll().updated, library.poll().known) == (1, 3)
    assert [(a.title, a.earlier_titles) for a in stored(library)] == [
        ("Big fire", ("Fire",)),
        ("Live 0", ()),
        ("Live 1", ()),
    ]


def test_a_reused_address_is_a_new_article(library, server):
    for title, month in (("Flood hits Brno", "Jun"), ("Election results", "Sep")):
        entry = item(title, guid=month, link="https://example.org/live", pubDate=f"3 {month} 2024")
        library.add(server.serve("/feed", rss(entry)))
    assert len(stored(library)) == 2


def test_22_a_guid_shared_by_all_items_never_overwrites(library, server):
    def feed(numbers):
        return server.serve(
            "/feed",
            rss(
                *(
                    item(f"News of day {n}", guid=0, link=f"https://example.org/{n}")
                    for n in numbers
                )
            ),
        )

    library.add(feed(range(10)))
    for numbers in (range(5, 12), [12]):
        feed(numbers)
        library.poll()
    assert len(stored(library)) == 13


def test_23_undated_and_future_items_keep_the_time_they_were_first_seen(library, server):
    started = datetime.now(UTC)
    library.add(
        server.serve(
            "/feed", rss(item("None"), item("Next year", pubDate=started + timedelta(days=365)))
        )
    )
    first = stored(library)
    library.poll()
    assert stored(library) == first
    assert all(started <= a.date <= datetime.now(UTC) and not a.date_exact for a in first)


def test_24_to_28_flawed_items_are_stable_across_polls(library, server):
    items = (
        item("R&D cuts", link="/world/1", pubDate="Mi, 06 Mär 2024 10:00:00 CET"),
        item("The council voted to close the old bridge"),
    )
    library.add(server.serve("/news/feed.xml", rss(*items, head="<language>de</language>")))
    assert library.poll().known == 2
    cuts, council = stored(library)
    assert (cuts.title, cuts.url, cuts.date.hour, council.lang) == (
        "R&D cuts",
        server.url("/world/1"),
        9,
        "en",
    )


def test_29_validators_are_sent_updated_and_now_and_then_left_out(library, server):
    def stuck(request):
        if request.headers["If-None-Match"]:
            return 304, {"ETag": "b"}, ""
        return 200, {"ETag": "a", "Last-Modified": "then"}, rss(item(f"Item {len(server.asked)}"))

    library.add(server.serve("/feed", stuck))
    results = [library.poll() for _ in range(UNCONDITIONAL_EVERY)]
    sent = [
        (headers.get("If-None-Match"), headers.get("If-Modified-Since"))
        for _, headers, _ in server.asked
    ]
    assert sent[1:3] == [("a", "then"), ("b", "then")] and sent[-1] == (None, None)
    assert len(stored(library)) == 2 and not any(each.failed_sources for each in results)


def test_30_a_broken_feed_keeps_its_items_and_backs_off(library, server, run):
    library.add(
        [server.serve("/bad", rss(item("Old"))), server.serve("/good", rss()), server.url("/typo")]
    )
    server.serve("/bad", "<html>Sorry</html>")
    server.serve("/good", rss(item("New")))
    assert [library.poll().failed_sources for _ in range(3)] == [1, 1, 0]
    assert [a.title for a in stored(library)] == ["New", "Old"]
    bad, good = json.loads(run("feeds", "--library", library.path, "--json").stdout)
    assert "not a feed" in bad["error"] and (bad["failures"], good["failures"]) == (2, 0)
    assert (
        "/bad" not in run("feeds", "--library", library.path, "--remove", server.url("/bad")).stdout
    )
    assert len(stored(library)) == 2


def test_back_off_doubles_honours_the_host_and_has_a_ceiling():
    waits = [
        back_off(failures, timedelta(minutes=10), asked)
        for failures, asked in [(1, 0), (2, 0), (3, 0), (1, 3600), (999, 1e99)]
    ]
    assert [wait.total_seconds() / 60 for wait in waits] == [0, 10, 30, 60, 1440]


def test_a_feeds_token_stays_out_of_results(library, server, run):
    library.add(server.serve("/feed?token=hush", rss(item("A"))))
    run("export", "--library", library.path, "--out", "out.json")
    assert (
        "hush" not in Path("out.json").read_text() + run("feeds", "--library", library.path).output
    )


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
