"""A server for several people: the read-only token, the health address and backups."""

import os
import re
import threading
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine

from shluk import Article, Library
from shluk.web.app import create_app
from tests import mornings
from tests.library.helpers import dump, opened
from tests.samples import item, rss, write

FULL, READ = "the-full-token", "the-read-only-token"
FEED = rss(item("Orlik dam bursts", link="https://post.example/1", pubDate="2024-06-04T07:00Z"))


def served(read_token=READ):
    with opened() as library:
        return create_app(library, FULL, any_host=True, read_token=read_token)


@pytest.fixture
def app(server):
    with opened() as library:
        library.add([*mornings.articles(), server.serve("/feed?key=Xk29fQ7zLm", FEED)])
        library.save_search("dams", "dam", words=True)
    return served()


def test_a_reader_can_change_nothing(app):
    client = app.test_client()
    headers = {"Authorization": f"Bearer {READ}", "X-Form-Token": app.config["FORM_TOKEN"]}
    changes = [rule.rule for rule in app.url_map.iter_rules() if "POST" in rule.methods]
    assert len(changes) > 50
    with opened() as library:
        before = dump(library)
        for rule in set(changes) - {"/reading"}:
            answer = client.post(re.sub("<.*?>", "1", rule), headers=headers)
            assert answer.status_code in (401, 403), rule
        assert dump(library) == before
    assert client.post("/reading", data={"zone": "UTC"}, headers=headers).status_code == 303


def test_a_reader_sees_the_news_but_no_key_target_or_form(app):
    client = app.test_client()
    assert client.get(f"/?token={READ}").location == "/"
    for path in (
        "/",
        "/brief",
        "/stories/s1",
        "/affairs/a1",
        "/search?q=dam",
        "/feeds",
        "/watch-lists",
        "/bookmarks",
    ):
        page = client.get(path)
        assert page.status_code == 200
        assert set(re.findall(r'<form method="post" action="([^"]+)', page.text)) <= {"/reading"}
        assert not re.search(f"{FULL}|Xk29fQ7zLm", page.text)
    for path in ("/export/feeds.opml", "/briefings", "/api/briefings", "/extension", "/api/job"):
        assert client.get(path).status_code == 403
    client.get(f"/?token={FULL}")
    client.get(f"/?token={READ}")
    assert "Xk29fQ7zLm" in client.get("/export/feeds.opml").text


def test_what_the_owner_has_read_is_still_in_a_readers_briefing(app, run):
    run("brief", "--library", "library.db")
    for token, has_news in ((FULL, False), (READ, True)):
        assert bool(app.test_client().get(f"/api/brief?token={token}").json["items"]) == has_news


def test_a_new_read_only_token_locks_out_the_readers_alone(app):
    cookies, feeds = {}, {}
    for token in (FULL, READ):
        client = app.test_client()
        client.get(f"/?token={token}")
        cookies[token] = client.get_cookie(app.config["SESSION_COOKIE_NAME"])
        feeds[token] = re.search(r'"(/watch-lists/feed[^"]+)', client.get("/watch-lists").text)[
            1
        ].replace("&amp;", "&")
        assert app.test_client().get(feeds[token]).status_code == 200
    for read_token in ("another-read-only-token", ""):
        for token, status in ((FULL, 200), (READ, 401)):
            client = served(read_token).test_client()
            assert client.get(feeds[token]).status_code == status
            client.set_cookie(cookies[token].key, cookies[token].value)
            assert client.get("/").status_code == status


def test_a_cookie_that_came_over_tls_is_kept_to_that(app):
    for scheme in ("http", "https"):
        answer = app.test_client().get(f"{scheme}://news.example/?token={READ}")
        assert ("Secure" in answer.headers["Set-Cookie"]) == (scheme == "https")


@pytest.mark.parametrize("read_token", ["short", FULL])
def test_a_weak_read_only_token_is_refused(run, read_token):
    assert (
        "--read-token needs"
        in run("serve", "--token", FULL, "--read-token", read_token, status=2).stderr
    )


def test_health_needs_no_token_and_fails_while_no_feed_is_read(app, server):
    def health():
        answer = app.test_client().get("/health")
        return answer.status_code, answer.json

    assert health() == (200, {"status": "ok"})
    with time_machine.travel(timedelta(minutes=46)), opened() as library:
        assert health() == (503, {"status": "stalled"})
        server.serve("/feed?key=Xk29fQ7zLm", status=404)
        library.poll()
        assert health()[0] == 503
        server.serve("/feed?key=Xk29fQ7zLm", FEED)
        library.poll()
        assert health()[0] == 200
    write("library.db", "overwritten" * 1000)
    assert health() == (503, {"status": "unreadable"})


def test_a_backup_is_whole_and_private_while_another_writes(run):
    stop = threading.Event()

    def keep_adding(library):
        for number in range(0, 1000, 2):
            library.add(
                [Article(id=str(n), title=f"Report {n}", lang="en") for n in (number, number + 1)]
            )
            if stop.is_set():
                return

    with opened() as library:
        library.add(mornings.articles())
        writer = threading.Thread(target=keep_adding, args=[library])
        writer.start()
        try:
            for _ in range(4):
                run("backup", "copy.db", "--library", "library.db")
                assert [path.name for path in Path().glob("*copy.db*")] == ["copy.db"]
                with Library("copy.db") as copy:
                    added = copy.stories().article_count - len(mornings.articles())
                assert (added >= 0, added % 2) == (True, 0)
        finally:
            stop.set()
            writer.join()
        library.backup("copy.db")
        with Library("copy.db") as copy:
            assert dump(copy) == dump(library)
    assert os.name == "nt" or Path("copy.db").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "target", ["library.db", "library.db-wal", "other.db", "notes.txt", "open.db", "no/copy.db"]
)
def test_a_backup_replaces_nothing_but_an_earlier_one(run, target):
    write("notes.txt", "mine")
    opened("other.db").close()
    with opened() as library:
        library.backup("open.db")
        with opened("open.db"):
            before = {
                path: path.read_bytes() for path in Path().glob("*.*") if "-shm" not in path.name
            }
            said = run("backup", target, "--library", "library.db", status=2).stderr
            assert str(Path(target)) in said
            assert {path: path.read_bytes() for path in before} == before


def test_a_backup_given_as_the_library_does_not_replace_the_newer_one(run):
    with opened() as library:
        library.backup("copy.db")
        library.add(mornings.articles("dam"))
    assert (
        "no earlier backup" in run("backup", "library.db", "--library", "copy.db", status=2).stderr
    )
    with opened() as library:
        assert library.has_articles
