"""Alerts, from a feed on loopback to a hook on loopback."""

import json
import sys
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import pytest

from shluk.library.alerts import rounds, wording
from shluk.library.alerts.spread import unusual_bursts
from tests.conftest import required_module
from tests.library.helpers import opened, story_ids
from tests.samples import item, read_rows, rss
from tests.web_client import client_of

required_module("apprise")
START = datetime(2024, 6, 3, tzinfo=UTC)


def running(code):
    """A command for the shell of any system."""
    return f'"{sys.executable}" -c "{code}"'


RECORDING = running("import sys; open('ran.jsonl', 'ab').write(sys.stdin.buffer.read())")
PLANT, RECALL = "Volkswagen closes its plant in Dresden", "Brakes fail, so Volkswagen recalls vans"


class Newsroom:
    """A feed that grows, and a hook that keeps what it gets. Each poll is a new start of shluk."""

    def __init__(self, server, run):
        self.server, self.run, self.items, self.received, self.status = server, run, [], [], 200
        self.hook = server.serve("/hook", self.receive)
        self.publish(
            "Orchestra thanks its patrons: city, region, Volkswagen and many donors",
            "Floods reach the old town",
        )
        with opened(threshold=0.5) as library:
            library.add(server.url("/feed"))
            library.save_search("VW", "Volkswagen", words=True)

    def receive(self, request):
        message = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        if self.status == 200:
            self.received.append(message)
        return self.status, {}, ""

    def publish(self, *titles, source="Wire"):
        for title in titles:
            number = len(self.items)
            date = format_datetime(START + timedelta(minutes=number))
            fields = {"guid": number, "link": f"https://example.org/{number}", "source": source}
            self.items.append(item(title, pubDate=date, **fields))
        self.server.serve(
            "/feed", rss(*self.items, head="<title>Wire</title><language>en</language>")
        )

    def poll(self, *options, status=0):
        options = options or ("--notify", self.hook)
        return self.run("watch", "--once", "--library", "library.db", *options, status=status)

    @property
    def titles(self):
        return [message["title"] for message in self.received]


@pytest.fixture
def room(server, run):
    return Newsroom(server, run)


def test_a_gained_story_alerts_once_however_it_grows(room):
    room.publish(PLANT, "Bees return to the valley")
    room.poll()
    room.publish(f"{PLANT} for good", source="Post")
    room.poll()
    room.poll()
    assert room.titles == [f"Watch list VW: {PLANT}"]
    assert "https://example.org/2" in room.received[0]["message"]
    assert "has: Volkswagen" in room.received[0]["message"]


def test_a_merge_or_split_alerts_to_nothing_again(room):
    room.publish(PLANT, "Carmaker gives up a factory")
    room.poll()
    with opened() as library:
        stories = story_ids(library)
        library.merge(stories["3"], stories["2"])
    room.publish(f"{PLANT} for good", source="Post")
    room.poll()
    with opened() as library:
        library.split(story_ids(library)["2"], ["2"])
    room.poll()
    assert len(room.received) == 1


def test_a_story_that_was_first_taken_for_an_old_one_alerts_when_it_parts(room):
    title = "Orchestra thanks its patrons: city, region, Volkswagen and other donors"
    room.publish(title)
    room.poll()
    assert room.received == []
    with opened() as library:
        library.split(story_ids(library)["0"], ["2"])
    room.poll()
    assert room.titles == [f"Watch list VW: {title}"]


def test_a_corrected_command_gets_what_only_a_service_has_had(room):
    room.publish(PLANT)
    room.poll("--notify", room.hook, "--run", "exit 127", status=1)
    room.poll("--notify", room.hook, "--run", RECORDING)
    assert len(room.received) == len(read_rows("ran.jsonl")) == 1


def test_neither_a_new_source_nor_a_new_list_sends_its_past(room):
    room.poll()
    other = room.server.serve("/other", rss(item(PLANT), item(RECALL)))
    with opened(offline=True) as library:
        library.add(other)
        library.save_search("water", "floods", words=True)
    assert "2 new articles" in room.poll().stdout
    assert room.received == []


def test_a_failed_delivery_is_reported_and_tried_again_where_it_failed(room, run):
    room.status, options = (
        503,
        ("--notify", room.server.serve("/hook?key=hunter2", room.receive), "--run", RECORDING),
    )
    room.publish(PLANT)
    said = room.poll(*options, status=1).stderr
    assert "Failed to deliver 1 alert" in said
    assert "503" in run("alerts", "--library", "library.db").stdout
    assert "Not delivered" in client_of("library.db").get("/alerts").text
    assert "hunter2" not in said + Path("library.db").read_text(errors="ignore")
    room.status = 200
    room.poll(*options)
    assert len(room.received) == len(read_rows("ran.jsonl")) == 1
    assert client_of("library.db").get("/api/alerts").json["alerts"][0]["failures"] == []


def test_a_corrected_address_gets_what_the_mistyped_one_missed(room):
    room.publish(PLANT)
    room.poll("--notify", room.server.url("/hoook"), status=1)
    room.poll()
    assert room.titles == [f"Watch list VW: {PLANT}"]


def test_a_title_reaches_a_command_on_stdin_and_a_chat_without_a_call(room):
    title = "Volkswagen $(touch owned); `touch owned` @everyone"
    room.publish(title)
    room.poll("--run", RECORDING, "--notify", room.hook)
    (alert,) = read_rows("ran.jsonl")
    assert (alert["kind"], alert["watch_list"], alert["story"]["title"]) == (
        "watch_list",
        "VW",
        title,
    )
    assert not Path("owned").exists()
    assert "@everyone" not in json.dumps(room.received)


def test_a_command_that_fails_or_hangs_is_reported(room, monkeypatch):
    room.publish(PLANT)
    assert (
        "exit status 3: full"
        in room.poll(
            "--run", running("import sys; print('full', file=sys.stderr); sys.exit(3)"), status=1
        ).stderr
    )
    monkeypatch.setattr(rounds, "ROUND_SECONDS", 0.1)
    assert (
        "did not end" in room.poll("--run", running("import time; time.sleep(60)"), status=1).stderr
    )


def test_many_alerts_at_once_are_one_message(room, monkeypatch):
    monkeypatch.setattr(wording, "MOST_MESSAGES", 1)
    room.publish(PLANT, RECALL)
    room.poll()
    assert room.titles == ["2 alerts"]
    assert RECALL in room.received[0]["message"]


def test_a_story_that_spreads_fast_alerts_once(room):
    for number in range(7):
        room.publish("Earthquake strikes the island of Crete", source=f"Paper {number}")
        room.poll()
        assert len(room.received) == (number >= 4)
    assert room.titles == ["5 publishers in 3 hours: Earthquake strikes the island of Crete"]


def test_what_is_fast_depends_on_the_library():
    def story(publishers, hours_ago, minutes_apart=1):
        first = START - timedelta(hours=hours_ago)
        return [first + timedelta(minutes=minutes_apart * n) for n in range(publishers)]

    today = {-1: story(6, 2), -2: story(12, 2), -3: story(12, 20, minutes_apart=90)}
    usual = {n: story(8, 50) for n in range(200)}
    assert unusual_bursts(lambda _: today, START, None).keys() == {-1, -2}
    assert unusual_bursts(lambda _: today | usual, START, None).keys() == {-2}
    assert (
        unusual_bursts(lambda _: {1: story(12, 9)}, START, last_checked=START - timedelta(hours=1))
        == {}
    )


def test_an_unusable_address_is_refused_without_being_repeated(room):
    said = room.poll("--notify", "nosuch://user:hunter2@host", status=2).stderr
    assert "cannot use this address" in said
    assert "hunter2" not in said
