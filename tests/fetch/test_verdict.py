"""What an answer says about its link."""

import socket

import pytest

from shluk import Bookmark
from tests.fetch.helpers import fetched
from tests.samples import page


@pytest.mark.parametrize(
    ("code", "body", "status"),
    [
        (200, page("Bread"), "ok"),
        (200, page("Why a 404 page not found error appears"), "ok"),
        (200, page("Just a moment...", "Prove you are human to continue."), "blocked"),
        (503, page("Just a moment...", "Checking your browser."), "blocked"),
        (200, page("Example", "We use cookies. Accept all cookies to go on."), "blocked"),
        (200, page("Page not found", "Sorry."), "probably gone"),
        (200, page("Stránka nenalezena | Noviny"), "probably gone"),
        (200, page("Welcome", "example.org is for sale"), "parked"),
        (200, page("Sign in", '<form><input type="password"></form>'), "login needed"),
        (401, page("Bread"), "login needed"),
        (403, page("Bread"), "blocked"),
        (410, page("Bread"), "gone"),
        (500, page("Bread"), "unreachable"),
        (200, b"\x89PNG\r\n" + bytes(99), "not text"),
    ],
)
def test_only_a_real_page_keeps_its_text(server, code, body, status):
    (found,) = fetched(server.serve("/a", body, code))
    assert found.status == status
    assert bool(found.text or found.title) == (status == "ok")


@pytest.mark.parametrize(
    ("target", "status"),
    [
        ("/consent", "blocked"),
        ("/login?next=a", "login needed"),
        ("/", "probably gone"),
        ("/new", "moved"),
        ("/cookie-dough", "moved"),
        ("/docs/oauth2/intro", "moved"),
    ],
)
def test_a_redirect_is_judged_by_where_it_leads(server, target, status):
    home, moved = fetched(
        server.serve(target, page("Bread")), server.serve("/old-post", status=302, location=target)
    )
    assert home.status == "ok"
    assert moved.status == status
    assert bool(moved.text) == (status == "moved")


def test_one_text_behind_many_links_decides_nothing(server):
    found = fetched(
        *(Bookmark(server.serve(f"/{n}", page("Portal")), f"Title {n}") for n in range(4))
    )
    assert [(checked.status, checked.text) for checked in found] == [("ok", "")] * 4


def test_an_offline_machine_calls_no_link_dead(monkeypatch, caplog):
    def no_names(*_, **__):
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    monkeypatch.setattr(socket, "getaddrinfo", no_names)
    found = fetched("http://localhost/a", "http://localhost/b")
    assert [checked.status for checked in found] == ["not fetched"] * 2
    assert "seems to be offline" in caplog.text
