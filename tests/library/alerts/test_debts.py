"""An alert is owed to each target until that has it, whatever fails, hangs or changes."""

import hashlib
import itertools
import json
import shlex
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from shluk import Article, Library
from shluk.library import watching
from shluk.library.alerts import rounds
from shluk.library.alerts.targets import TOO_SLOW
from tests.conftest import posix_only
from tests.library.alerts.test_alerts import PLANT, RECALL, RECORDING, START, Newsroom
from tests.library.helpers import opened
from tests.samples import read_rows, write_rows
from tests.web_client import client_of, finished

SUBJECTS = [
    "hybrid engines",
    "union talks",
    "Chinese sales",
    "diesel lawsuit",
    "battery site",
    "board chief",
    "museum wing",
]


@pytest.fixture
def room(server, run):
    return Newsroom(server, run)


def raise_alerts(room, count, tail=""):
    """Without a round of `watch`, so that they are only owed."""
    with opened(threshold=0.99) as library:
        titles = [f"Volkswagen: {subject}{tail}" for subject in SUBJECTS[:count]]
        room.publish(*titles)
        assert len(library.poll().alerts) == count
    return titles


def owed():
    with opened() as library:
        return [bool(alert.failures) for alert in library.alerts()]


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGKILL"])
def test_alerts_outlast_a_stop_during_their_delivery_and_a_corrected_command(room, stop):
    raise_alerts(room, 3)
    hanging = "echo $$ > started; exec sleep 20"
    command = [sys.executable, "-m", "shluk", "watch", "--library", "library.db", "--run", hanging]
    with subprocess.Popen([*command, "--notify", room.hook], stderr=subprocess.DEVNULL) as process:
        while (
            not Path("started").exists()
            or len(room.received) < 3
            or "http" in room.run("alerts", "--library", "library.db").stdout
        ):
            assert process.poll() is None
            time.sleep(0.05)
        assert "another process" in room.poll("--run", hanging, status=1).stderr
        process.send_signal(signal.Signals[stop])
    assert owed() == [True] * 3
    room.poll("--run", RECORDING, "--notify", room.hook)
    assert [alert["id"] for alert in read_rows("ran.jsonl")] == [1, 2, 3]
    assert (len(room.received), owed()) == (3, [False] * 3)


def test_a_corrected_address_gets_what_it_missed_although_a_second_one_worked(room):
    room.publish(PLANT)
    room.poll("--notify", room.hook, "--notify", room.server.url("/hoook"), status=1)
    room.poll("--notify", room.hook, "--notify", room.server.serve("/second", room.receive))
    assert room.server.paths.count("/second") == room.server.paths.count("/hook") == 1
    assert owed() == [False]


@pytest.mark.parametrize("way", ["Poll now", "feeds --poll", "add a feed", "add a file"])
def test_every_way_of_adding_fresh_articles_raises_alerts(room, run, way):
    room.publish(PLANT)
    if way == "Poll now":
        client = client_of("library.db")
        client.post("/feeds/poll")
        assert "1 alert raised" in finished(client)[-1]
    elif way == "feeds --poll":
        run("feeds", "--poll", "--library", "library.db")
    elif way == "add a feed":
        run("add", room.server.url("/feed"), "--library", "library.db")
    else:
        old = {"title": RECALL, "date": (START - timedelta(days=30)).isoformat()}
        run(
            "add",
            write_rows("a.jsonl", [{"title": PLANT, "date": START.isoformat()}, old]),
            "--library",
            "library.db",
        )
    assert PLANT in run("alerts", "--library", "library.db").stdout
    room.poll()
    assert room.titles == [f"Watch list VW: {PLANT}"]


def test_a_first_target_gets_no_flood_of_old_alerts(room):
    titles = raise_alerts(room, 2)
    with closing(sqlite3.connect("library.db")) as db, db:
        db.execute("UPDATE alerts SET made = made - 8 * 86400 WHERE id = 1")
    room.poll()
    assert room.titles == [f"Watch list VW: {titles[1]}"]


def test_watch_sends_what_another_way_has_raised_before_its_next_poll(room, monkeypatch):
    monkeypatch.setattr(watching, "LOOK_SECONDS", 0)

    class Stop(threading.Event):
        def wait(self, _):
            if room.received:
                self.set()
            else:
                raise_alerts(room, 1)

    with opened() as library:
        watching.watch(library, Stop(), notify=[room.hook])
    assert room.server.paths.count("/feed") == 3


@pytest.mark.parametrize("is_limit_known", [True, False])
def test_messages_fit_their_service_and_hold_every_alert(room, monkeypatch, is_limit_known):
    def receive(request):
        message = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        if fits := len(message["title"] + message["message"]) <= 1024:
            room.received.append(message)
        return 200 if fits else 400, {}, ""

    titles, hook = (
        raise_alerts(room, 7, tail=" and so on" * 11),
        room.server.serve("/hook", receive),
    )
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 1024, raising=False)
    room.poll("--notify", hook.replace("http", "json") if is_limit_known else hook)
    assert all(json.dumps(room.received).count(f"VW: {title}") == 1 for title in titles)
    assert (room.server.paths.count("/hook") == len(room.received)) == is_limit_known
    assert 1 < len(room.received) < 7


def test_one_refused_alert_blocks_no_other(room):
    def receive(request):
        message = request.rfile.read(int(request.headers["Content-Length"]))
        return 400 if b"hybrid" in message else 200, {}, ""

    raise_alerts(room, 7)
    room.poll("--notify", room.server.serve("/hook", receive), status=1)
    assert owed() == [*[False] * 6, True]


@pytest.mark.parametrize("between", ["both commands", "only an address"])
def test_a_corrected_command_gets_its_alerts_whatever_came_between(room, between):
    room.publish(PLANT)
    room.poll("--run", "exit 1", status=1)
    if between == "both commands":
        room.poll("--run", "exit 1", "--run", RECORDING, status=1)
    else:
        room.poll("--notify", room.hook)
    for _ in range(2):
        room.poll("--run", RECORDING)
    assert (len(read_rows("ran.jsonl")), owed()) == (1, [False])


@pytest.mark.parametrize(("status", "arrives"), [(301, False), (302, False), (307, True)])
def test_a_redirect_that_drops_the_message_is_no_delivery(room, status, arrives):
    room.publish(PLANT)
    target = room.hook if arrives else room.server.serve("/login", "Log in")
    room.poll(
        "--notify",
        room.server.serve("/old", status=status, location=target),
        status=int(not arrives),
    )
    assert (len(room.received), owed()) == (arrives, [not arrives])


def test_a_webhook_is_requested_as_given(room):
    room.publish(PLANT)
    room.poll("--notify", room.server.serve("/a%2Fb/?token=a+b%26c&format=x&flag", room.receive))
    assert room.titles == [f"Watch list VW: {PLANT}"]


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["http", "json"])
def test_a_slow_service_gets_an_alert_once(room, scheme):
    def slowly(request):
        time.sleep(4.3)  # past Apprise's own patience
        return room.receive(request)

    room.publish(PLANT)
    for _ in range(2):
        room.poll("--notify", room.server.serve("/hook", slowly).replace("http", scheme))
    assert len(room.received) == 1


@pytest.mark.slow
@posix_only
def test_a_command_that_hangs_on_one_alert_has_one_deadline_and_holds_up_nothing(room, monkeypatch):
    monkeypatch.setattr(rounds, "ROUND_SECONDS", 1.5)
    raise_alerts(room, 3)
    picky = shlex.join(["sh", "-c", "echo >> tries; if grep -q '^..id.: *1,'; then sleep 60; fi"])
    options = ("--run", picky, "--notify", room.hook)
    assert TOO_SLOW in room.poll(*options, status=1).stderr
    assert (len(room.received), Path("tries").read_text(encoding="utf-8"), owed()) == (
        3,
        "\n",
        [True] * 3,
    )
    room.poll(*options, status=1)
    assert owed() == [False, False, True]


class PretendedTarget:
    kind = "run"

    def __init__(self, name):
        self.digest = self.label = name
        self.state, self.got = "works", []

    def batches(self, alerts):
        return [alerts[start : start + 3] for start in range(0, len(alerts), 3)]

    def send(self, alerts, deadline):
        if self.state == "hangs":
            deadline.end_now()
        if self.state != "works":
            return self.state
        self.got += [alert.number for alert in alerts]
        return ""


@pytest.mark.slow
def test_no_sequence_of_failures_changes_and_restarts_loses_or_repeats_an_alert(monkeypatch):
    names = st.sampled_from("ABCD")

    class Rounds(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.path = Path(tempfile.mkdtemp(dir="."), "library.db")
            self.targets = {name: PretendedTarget(name) for name in "ABCD"}
            monkeypatch.setattr(
                "shluk.library.library.targets_of",
                lambda _, run: [self.targets[name] for name in run],
            )
            # By target that was ever used: the alerts that are its due, and those handed on from it.
            self.due, self.handed_on = {}, {}
            self.in_use, self.raised, self.watched = set(), 0, 0
            self.words = (hashlib.sha256(bytes(number)).hexdigest() for number in itertools.count())
            with self.opened() as library:
                library.save_search("all", "alarm", words=True)

        def opened(self):
            return Library(self.path, method="ngrams", threshold=0.99, jobs=1)

        def unpaid(self, name):
            return self.due[name] - set(self.targets[name].got) - self.handed_on[name]

        @rule(count=st.integers(1, 4))
        def add(self, count):
            titles = [f"alarm {next(self.words)}" for _ in range(count)]
            with self.opened() as library:
                added = library.add(
                    [Article(title=title, date=datetime.now(UTC)) for title in titles]
                )
            numbers = [alert.number for alert in added.alerts]
            self.raised += len(numbers)
            for name in self.due:
                self.due[name] |= set(numbers)

        @rule(name=names, state=st.sampled_from(["works", "fails", "hangs"]))
        def change(self, name, state):
            self.targets[name].state = state

        @rule(chosen=st.sets(names, max_size=2))
        def watch(self, chosen):
            new = sorted(chosen - self.due.keys())
            for name in new:
                self.due[name] = set(range(self.watched + 1, self.raised + 1))
            self.handed_on |= {name: set() for name in chosen}
            for giver in (name for name in self.due if name not in chosen):
                owed = self.shown_as_owed(giver)
                for heir in chosen:
                    self.handed_on[giver] |= owed - self.due[heir]
                    self.due[heir] |= owed
            self.in_use, self.watched = chosen, self.raised
            with self.opened() as library:
                failed = library.poll_and_alert(run=sorted(chosen)).failed_deliveries
            assert failed == sum(len(self.unpaid(name)) for name in chosen)
            if all(self.targets[name].state == "works" for name in chosen):
                assert failed == 0

        def shown_as_owed(self, name):
            with self.opened() as library:
                return {
                    alert.number
                    for alert in library.alerts(1000)
                    if any(f[0] == name for f in alert.failures)
                }

        @invariant()
        def each_gets_only_its_due_once_and_the_rest_shows(self):
            for name, due in self.due.items():
                got = self.targets[name].got
                assert len(got) == len(set(got))
                assert set(got) <= due
                shown = self.shown_as_owed(name)
                assert (
                    shown == self.unpaid(name)
                    if name in self.in_use
                    else shown <= self.unpaid(name)
                )

    run_state_machine_as_test(
        Rounds, settings=settings(max_examples=25, stateful_step_count=15, phases=[Phase.generate])
    )
