"""Serving a library."""

import re
import shutil
from queue import SimpleQueue
from types import SimpleNamespace

from shluk import Article, Library


def test_a_copy_of_the_file_is_whole_while_it_is_served(run, monkeypatch):
    def while_serving():
        with Library("library.db", method="ngrams") as library:
            library.add(Article(title="Dam opens"))
        shutil.copyfile("library.db", "backup.db")

    server = SimpleNamespace(effective_port=1, run=while_serving)
    monkeypatch.setattr("waitress.create_server", lambda *_, **__: server)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    run("serve", "--library", "library.db", "--no-browser")
    with Library("backup.db") as backup:
        assert backup.stories().article_count == 1


def served(run, monkeypatch, *arguments):
    """A client of the app that the command would serve, the address that it prints, and the one that it opens."""
    apps, opened = [], SimpleQueue()
    server = SimpleNamespace(effective_port=1, run=lambda: None)
    monkeypatch.setattr("waitress.create_server", lambda app, **_: apps.append(app) or server)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setenv("BROWSER", "any")
    printed = re.search(r"http://\S+", run(*arguments).stderr)[0]
    return apps[0].test_client, printed, opened.get(timeout=30)


def test_by_default_only_who_has_the_lasting_token_reads_anything(run, monkeypatch):
    new_client, printed, opened = served(run, monkeypatch, "serve")
    stranger, owner = new_client(), new_client()
    rules = stranger.application.url_map.iter_rules()
    paths = {
        rule.build(dict.fromkeys(rule.arguments, 1))[1] for rule in rules if "GET" in rule.methods
    }
    assert {path for path in paths if stranger.get(path).status_code != 401} == {
        "/style.css",
        "/static/1",
        "/health",
        "/api/health",
    }
    # What other accounts can see among the processes works for the browser that was opened, only.
    assert owner.get(opened, follow_redirects=True).status_code == 200
    assert stranger.get(opened).status_code == 401
    assert new_client().get(printed, headers={"Host": "evil.example"}).status_code == 403
    cookie = owner.get_cookie(owner.application.config["SESSION_COOKIE_NAME"], "127.0.0.1")
    assert cookie.expires

    for options, status in (((), 200), (("--new-token",), 401)):
        new_client, *_ = served(run, monkeypatch, "serve", *options)
        assert new_client().get(printed, follow_redirects=True).status_code == status
        returning = new_client()
        returning.set_cookie(cookie.key, cookie.value)
        assert returning.get("/feeds").status_code == status


def test_the_demo_needs_no_token(run, monkeypatch):
    monkeypatch.setattr(Library, "add_demo", lambda _: None)
    _, printed, opened = served(run, monkeypatch, "demo", "--serve")
    assert printed == opened == "http://127.0.0.1:1/"
