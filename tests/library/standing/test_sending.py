"""Standing briefings, from a feed on loopback to a real mail server and a chat's hook."""

import json
import os
import re
import threading
import time
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import pytest

from shluk import Article, ShlukError, brief, find_stories
from shluk.library import watching
from shluk.library.alerts import rounds
from shluk.library.alerts.targets import targets_at
from shluk.library.standing.messages import chat_message
from tests.library.helpers import opened
from tests.library.standing.conftest import COMET, DAM, HOOK, START, TRAM
from tests.mail_server import PASSWORD, MailServer, part_of
from tests.samples import SAMPLE_NEWS
from tests.web_client import client_of


def told(message):
    text = message["message"] if isinstance(message, dict) else part_of(message, "plain")
    return [headline for headline in (DAM, TRAM, COMET) if headline in text]


def test_it_is_mailed_once_a_day_with_the_news_since_the_last(desk, mail):
    assert "3 Jun 2024 07:00 CEST" in desk.save("--notify", mail.url()).stderr
    desk.watch(after_hours=1.9)
    assert mail.received == []
    desk.watch(after_hours=0.2)
    desk.publish(TRAM)
    desk.watch(after_hours=1)
    desk.watch(after_hours=23)
    assert list(map(told, mail.mails_to())) == [[DAM], [TRAM]]
    first = mail.mails_to()[0]
    assert first["Subject"] == "Morning · Briefing, 2 Jun 2024 05:00 – 3 Jun 2024 05:00 CEST"
    assert first.get_content_type() == "multipart/alternative"
    link = re.search(rf'<a href="([^"]+)"[^>]*lang="en"[^>]*>{DAM}', part_of(first, "html"))[1]
    assert link in part_of(first, "plain")


def test_nobodys_reading_moves_its_mark_and_it_moves_no_other(desk):
    desk.save("--notify", desk.hook)
    desk.save("--notify", desk.hook, "--at", "08:00", name="Later")
    desk.watch(after_hours=2.5)
    desk.publish(TRAM)
    desk.watch(after_hours=1)
    assert DAM in desk.shluk("brief").stdout
    assert client_of("library.db").post("/api/brief/read").status_code == 200
    assert told({"message": desk.shluk("brief", "--saved", "Morning").stdout}) == [TRAM]
    desk.shluk("brief", "--saved", "Morning", "--test")
    desk.watch(after_hours=23)
    assert [(one["title"].split(" · ")[0], told(one)) for one in desk.chat] == [
        ("Morning", [DAM]),
        ("Later", [DAM, TRAM]),
        ("Test: Morning", [TRAM]),
        ("Morning", [TRAM]),
    ]


def test_it_says_in_its_language_that_nothing_is_new_and_that_a_feed_failed(desk):
    desk.save("--notify", desk.hook, "--lang", "cs")
    desk.watch(after_hours=3)
    desk.server.serve("/feed", status=404)
    desk.watch(after_hours=24)
    assert desk.chat[1] == desk.chat[1] | {
        "title": "Morning · Přehled zpráv, 3. 6. 2024 05:00 – 4. 6. 2024 08:00 CEST · Nepodařilo se načíst: 1 zdroj.",
        "message": "0 článků. Nepodařilo se načíst: 1 zdroj. Za toto období není co hlásit.",
    }


def test_a_lone_report_after_quiet_days_is_told_once(desk):
    desk.publish(TRAM)
    desk.save("--notify", desk.hook)
    desk.watch(after_hours=3)
    desk.clock.shift(timedelta(days=5))
    desk.publish(COMET)
    desk.watch()
    desk.watch(after_hours=24)
    assert list(map(told, desk.chat)) == [[DAM, TRAM], [COMET], []]


def test_waking_just_before_its_hour_brings_one_briefing(desk):
    desk.save("--notify", desk.hook)
    desk.watch(after_hours=25.8)
    desk.watch(after_hours=0.3)
    assert len(desk.chat) == 1
    desk.watch(after_hours=24)
    assert desk.chat[1]["title"].endswith("Nothing to report in this time.")


def test_one_that_is_owed_stays_so_when_its_time_is_changed(desk):
    desk.save("--notify", desk.hook, "--notify", f"{desk.hook}/gone")
    assert "http://127.0.0.1… no. 2: HTTP 404" in desk.watch(after_hours=3, status=1).stderr
    desk.server.routes[f"{HOOK}/gone"] = desk.server.routes[HOOK]
    desk.save("--at", "06:00", "--replace")
    desk.watch()
    assert list(map(told, desk.chat)) == [[DAM], [DAM]]


def test_reaching_back_for_a_late_feed_repeats_no_story(desk):
    desk.save("--notify", desk.hook)
    desk.watch(after_hours=3)
    with opened() as library:
        before = START - timedelta(hours=1)
        library.add(
            Article(title=title, source="Herald", lang="en", date=before) for title in (DAM, COMET)
        )
    desk.watch(after_hours=24)
    assert list(map(told, desk.chat)) == [[DAM], [COMET]]


def test_a_filter_holds_every_day_and_a_start_only_for_the_first(desk):
    desk.save("--notify", desk.hook, "--source", "Times", "--since", "7d")
    desk.watch(after_hours=3)
    desk.publish(TRAM)
    desk.watch(after_hours=24)
    assert list(map(told, desk.chat)) == [[DAM], [TRAM]]
    assert "27 May" in desk.chat[0]["title"]
    assert not any("post.example" in one["message"] for one in desk.chat)


def test_a_mail_server_that_was_down_for_days_gets_one_briefing_that_misses_nothing(desk):
    mail = MailServer()
    desk.save("--notify", mail.url(), "--notify", desk.hook)
    assert "refused" in desk.watch(after_hours=3, status=1).stderr
    desk.publish(TRAM)
    desk.watch(after_hours=24, status=1)
    desk.publish(COMET)
    assert "is still owed" in desk.shluk("brief", "--list").stdout
    with mail:
        desk.watch(after_hours=1)
        desk.watch(after_hours=1)
    assert list(map(told, mail.mails_to())) == [[DAM, TRAM, COMET]]
    assert list(map(told, desk.chat)) == [[DAM], [TRAM]]


def test_a_corrected_password_gets_what_was_owed_and_no_output_holds_either(desk, mail):
    desk.save("--notify", mail.url(password="Wr0ng-guess"), "--notify", desk.hook)
    assert "535" in desk.watch(after_hours=3, status=1).stderr
    desk.shluk("brief", "--saved", "Morning", "--test", status=1)
    assert "--replace" in desk.save("--notify", mail.url(), status=2).stderr
    desk.save("--notify", mail.url(), "--notify", desk.hook, "--replace")
    desk.watch()
    assert list(map(told, mail.mails_to())) == [[DAM]]
    assert len(desk.chat) == 2
    desk.shluk("brief", "--list", "--json")
    desk.shluk("brief", "--saved", "Morning", "--json")
    desk.save("--notify", "nosuch://user:Wr0ng-guess@host", name="Other", status=2)
    client = client_of("library.db")
    paths = ("/briefings", "/api/briefings", "/briefings/preview?name=Morning")
    with opened() as library:
        shown = [*desk.outputs, repr(library.standing.all()), *(client.get(p).text for p in paths)]
    for secret in ("Wr0ng-guess", PASSWORD, "s3cret", "Xk29fQ7zLm"):
        assert secret not in "".join(shown) + mail.mails_to()[0].as_string()


@pytest.mark.parametrize(
    "to", ["desk@example.org,eva@example.org", "eva@example.org&bcc=desk@example.org"]
)
def test_a_refused_mailbox_stays_owed_and_makes_no_other_get_it_twice(desk, mail, to):
    desk.save("--notify", mail.url(to))
    mail.refused = {"eva@example.org"}
    assert "to mailto://… (eva…@example.org): " in desk.watch(after_hours=3, status=1).stderr
    desk.watch(status=1)
    desk.save("--notify", mail.url("desk@example.org,eve@example.com"), "--replace")
    desk.watch()
    assert [boxes for boxes, _ in mail.received] == [["desk@example.org"], ["eve@example.com"]]


def test_an_address_can_be_piped_in_and_makes_the_library_private(desk, run, monkeypatch):
    Path("library.db").chmod(0o644)
    run("brief", "--save", "a", "--notify", "-", "--library", "library.db", stdin=f"{desk.hook}\n")
    assert os.name == "nt" or Path("library.db").stat().st_mode & 0o777 == 0o600
    monkeypatch.setenv("SHLUK_NOTIFY", "json://localhost:1/for-alerts")
    desk.save("--replace", name="a")
    desk.shluk("brief", "--saved", "a", "--test")
    assert len(desk.chat) == 1


@pytest.mark.parametrize(
    "url",
    [
        "mailtos://user:pa@ss.word@example.org",
        "mailtos://user:pa/ss.word@example.org",
        "http://user:pa@ss.word#1@localhost/hook",
        "user:pass.word@localhost/hook?next=http://localhost",
    ],
)
def test_no_part_of_a_password_in_a_mistyped_address_is_shown(url):
    try:
        shown = targets_at(url)[0].label
    except ShlukError as error:
        shown = str(error)
    assert "ss.word" not in shown
    assert "ss…" not in shown


def test_a_feed_that_has_failed_for_long_is_asked_before_a_briefing(desk):
    desk.save("--notify", desk.hook)
    desk.server.serve("/feed", status=404)
    for _ in range(5):
        desk.watch(after_hours=0.38)
    desk.publish(TRAM)
    desk.watch(after_hours=0.11)
    assert list(map(told, desk.chat)) == [[DAM, TRAM]]


def test_a_filtered_briefing_reaches_back_for_its_own_late_news(desk):
    desk.save("--notify", desk.hook, "--source", "Herald")
    desk.watch(after_hours=3)
    with opened() as library:
        library.add(
            Article(title=COMET, source="Herald", lang="en", date=START - timedelta(hours=1))
        )
    desk.publish(*(f"{TRAM} {number}" for number in range(8)))
    desk.watch(after_hours=24)
    assert list(map(told, desk.chat)) == [[], [COMET]]


def test_a_change_keeps_targets_and_mark_and_a_forgotten_one_leaves_no_address(desk):
    desk.save("--notify", desk.hook)
    desk.watch(after_hours=3)
    desk.save("--lang", "de", "--replace")
    desk.publish(TRAM)
    desk.watch()
    desk.watch(after_hours=24)
    assert list(map(told, desk.chat)) == [[DAM], [TRAM]]
    assert "Artikel" in desk.chat[1]["message"]
    desk.shluk("brief", "--forget", "Morning")
    desk.watch(after_hours=24)
    assert len(desk.chat) == 2
    assert json.loads(desk.shluk("brief", "--list", "--json").stdout) == {"briefings": []}
    assert b"Xk29fQ7zLm" not in Path("library.db").read_bytes()


def test_two_processes_do_not_both_send_it(desk):
    desk.save("--notify", desk.hook)
    desk.clock.shift(timedelta(hours=3))
    with opened() as other, ExitStack() as locks:
        ((name, digest, _),) = other.standing.owed()
        assert rounds.lock(other._file, f"{name} {digest}", locks)
        desk.watch(status=1)
    assert desk.chat == []
    desk.watch()
    assert len(desk.chat) == 1


def test_a_running_watch_polls_and_sends_as_soon_as_the_laptop_wakes(desk, monkeypatch):
    monkeypatch.setattr(watching, "LOOK_SECONDS", 0.01)
    desk.save("--notify", desk.hook)
    stop, polls = threading.Event(), len(desk.server.asked)

    def until(condition):
        for _ in range(3000):
            if condition():
                return
            time.sleep(0.01)

    with opened() as library:
        thread = threading.Thread(target=watching.watch, args=(library, stop))
        thread.start()
        until(lambda: len(desk.server.asked) > polls)
        time.sleep(0.3)
        desk.publish(TRAM)
        desk.clock.shift(timedelta(hours=6))
        until(lambda: desk.chat)
        stop.set()
        thread.join()
    assert list(map(told, desk.chat)) == [[DAM, TRAM]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--save a --at 25:00", "no time of day"),
        ("--save a --zone Prague", "such as Europe/Prague"),
        ("--save a --until 2024-06-03", "takes no end"),
        ("--save a --section gossip", "gossip"),
        ("--save a --out a.md", "cannot go with --save"),
        ("--save a news.jsonl", "only one of"),
        ("--at 07:00", "needs --save"),
        ("--notify ntfy://topic", "needs --save"),
        ("--saved a --lang cs", "has its own terms"),
        ("--test", "needs --saved"),
    ],
)
def test_what_could_not_work_is_refused_at_once(run, options, message):
    opened().close()
    assert message in run("brief", *options.split(), "--library", "library.db", status=2).stderr
    with opened() as library:
        assert library.standing.all() == []


def test_a_chat_message_fits_and_counts_what_it_leaves_out():
    briefing = brief(find_stories(SAMPLE_NEWS, method="ngrams", lang="en"), since="all")
    whole = chat_message("Subject", briefing, 100_000).body
    assert "Left out" not in whole
    for room in range(500, len(whole.encode()), 97):
        title, body, _ = chat_message("Subject", briefing, room)
        assert len(f"{title}\n\n{body}".encode()) <= room
        assert briefing.items[0].title in body
        left_out = int(re.search(r"Left out for lack of room: (\d+) headline", body)[1])
        assert body.count("https://") + left_out == whole.count("https://")


def test_a_headline_calls_nobody_in_a_chat_and_is_no_markup_in_a_mail(desk, mail):
    desk.publish("Minister tells @everyone that x &lt; 3 &amp; taxes will rise")
    desk.save("--notify", mail.url(), "--notify", desk.hook, name="A\nBcc: eva@example.org")
    desk.watch(after_hours=3)
    assert "@\u200beveryone" in desk.chat[0]["message"]
    ((boxes, message),) = mail.received
    assert (boxes, message["Bcc"]) == (["desk@example.org"], None)
    assert "x &lt; 3 &amp; taxes" in part_of(message, "html")
