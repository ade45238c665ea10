"""Pages from a real server. Numbers in test names are rows of the list of known faults."""

import socket
from datetime import UTC, datetime

import pytest

from benchmarks.datasets import read_rows
from shluk import Bookmark, load_settings
from shluk.bookmarks.check import check_links
from shluk.fetch import pages, worker
from shluk.fetch.cache import PageCache
from shluk.fetch.network import is_public_ip
from shluk.fetch.response import Response, retry_delay
from shluk.text.addresses import request_form
from shluk.text.secrets import archive_address, why_sensitive
from shluk.workers import open_workers
from tests.samples import FAST, PROSE, page
from tests.server import endless

PDF = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 99]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 44>>stream
BT /F 12 Tf 9 50 Td (Glacier melt) Tj ET
endstream endobj
trailer<</Root 1 0 R>>"""


@pytest.fixture(autouse=True)
def warm_workers(monkeypatch):
    """Starting an extractor for each test would take most of the suite's time."""
    monkeypatch.setattr(pages, "stop_workers", lambda: None)


def fetched(*links, fetch=(), **options):
    settings = load_settings(**{"allow_private": True, **options}, fetch=FAST | dict(fetch))
    with open_workers(settings) as workers:
        return check_links(
            [each if isinstance(each, Bookmark) else Bookmark(each) for each in links],
            settings,
            workers,
        )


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
def test_11_14_15_only_a_real_page_keeps_its_text(server, code, body, status):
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
def test_12_14_a_redirect_is_judged_by_where_it_leads(server, target, status):
    home, moved = fetched(
        server.serve(target, page("Bread")), server.serve("/old-post", status=302, location=target)
    )
    assert (home.status, moved.status, bool(moved.text)) == ("ok", status, status == "moved")


def test_one_text_behind_many_links_decides_nothing(server):
    found = fetched(
        *(Bookmark(server.serve(f"/{n}", page("Portal")), f"Title {n}") for n in range(4))
    )
    assert [(each.status, each.text) for each in found] == [("ok", "")] * 4


def test_13_a_host_is_paced_and_paused_as_it_asks(server):
    answers = iter([(429, {"Retry-After": "1"}, ""), (200, {}, page("Bread"))])
    server.serve("/other", page("Soup"))
    busy, other = fetched(
        server.serve("/busy", lambda _: next(answers)), server.url("/other", "localhost")
    )
    times = [time for path, _, time in server.asked if path == "/busy"]
    assert (busy.status, other.status, server.paths[-1]) == ("ok", "ok", "/busy")
    assert times[1] - times[0] >= 1
    fetched(*(server.url(f"/{n}") for n in range(4)), fetch={"host_interval_seconds": 0.1})
    assert server.asked[-1][2] - server.asked[-4][2] > 0.2


def test_13_a_long_wait_is_left_for_a_later_run(server):
    found = fetched(*(server.serve(f"/{n}", status=429, retry_after="3600") for n in range(300)))
    assert len(server.asked) <= 2 and all(each.temporary and not each.status.dead for each in found)
    by_date = Response("", 429, headers={"retry-after": "Mon, 03 Jun 2024 09:01:00 GMT"})
    assert retry_delay(by_date, datetime(2024, 6, 3, 9, tzinfo=UTC)) == 60


@pytest.mark.parametrize(
    ("pause", "limit", "cause"),
    [(0, {"page_megabytes": 0.1}, "size limit"), (0.05, {"request_seconds": 0.3}, "time limit")],
)
def test_16_an_endless_page_is_cut_off(server, pause, limit, cause):
    assert cause in fetched(server.serve("/radio", endless(pause)), fetch=limit)[0].detail


def test_17_cookies_last_for_one_chain_and_loops_end(server):
    def wants_cookie(request):
        return (
            (200, {}, page("Bread"))
            if request.headers["Cookie"] == "a=1"
            else (302, {"Location": "/a", "Set-Cookie": "a=1"}, "")
        )

    server.serve("/c", status=302, location="/b")
    assert fetched(server.serve("/a", wants_cookie))[0].status == "ok"
    assert "loop" in fetched(server.serve("/b", status=302, location="/c"))[0].detail
    assert "Cookie" not in server.asked[-1][1]


def test_18_pages_are_decoded_from_their_bytes(server):
    japanese = server.serve(
        "/ja", page("日本の料理", head='<meta charset="Shift_JIS">').encode("shift_jis")
    )
    czech = server.serve(
        "/cs",
        page("Žluťoučký kůň").encode("cp1250"),
        content_type="text/html; charset=windows-1250",
    )
    assert [
        each.title for each in fetched(japanese, czech, server.serve("/de", page("Über Brot")))
    ] == ["日本の料理", "Žluťoučký kůň", "Über Brot"]


def test_19_a_pdf_is_read_as_a_pdf(server):
    good, broken = fetched(
        server.serve("/paper", PDF),
        server.serve("/broken", b"%PDF-1.4 junk", content_type="application/pdf"),
    )
    assert (good.text, broken.status, broken.text) == ("Glacier melt", "not text", "")


def test_8_20_spellings_of_one_address_are_asked_for_once(server):
    found = fetched(
        server.serve("/caf%C3%A9", page("Café")), server.url("/café"), server.url("/café#top")
    )
    assert [each.title for each in found] == ["Café"] * 3 and len(server.asked) == 1
    assert (
        request_form("https://bücher.example.org/café")
        == "https://xn--bcher-kva.example.org/caf%C3%A9"
    )


def test_a_second_run_asks_only_for_what_failed_in_passing_or_expired(server):
    links = [
        server.serve("/ok", page("Bread")),
        server.url("/gone"),
        server.serve("/flaky", status=500),
    ]
    fetched(*links)
    for options, expected in [
        ({}, {"/flaky"}),
        ({"offline": True}, set()),
        ({"refresh": True}, {"/ok", "/gone", "/flaky"}),
        ({"fetch": {"keep_days": 0}}, {"/ok", "/gone", "/flaky"}),
    ]:
        server.asked.clear()
        assert fetched(*links, **options)[0].title == "Bread"
        assert set(server.paths) == expected


def test_links_that_could_act_or_are_private_are_not_requested(server):
    acting = ["/unsubscribe?u=1", "/account/logout", "/confirm/abc", "/a?token=x"]
    links = [
        *map(server.url, acting),
        server.url("/x", "me:pw@127.0.0.1"),
        Bookmark(server.url("/mine"), private=True),
        server.url("/mine"),
    ]
    assert {each.status for each in fetched(*links)} == {"private"}
    assert fetched(server.url("/a"), allow_private=False)[0].status == "private"
    assert fetched(server.url("/a", "localhost"), allow_private=False)[0].status == "private"
    assert fetched(server.url("/a"), skip=["127.0.0.1"])[0].status == "not fetched"
    assert server.asked == []
    fetched(server.serve("/hop", status=302, location="/logout"))
    assert server.paths == ["/hop"]
    assert not archive_address("https://example.org/logout") and not why_sensitive(
        "https://example.org/how-to-verify-a-backup"
    )


def test_which_addresses_are_public():
    assert not any(
        map(
            is_public_ip,
            [
                "127.0.0.1",
                "10.1.2.3",
                "169.254.0.9",
                "100.64.0.1",
                "::1",
                "::ffff:10.0.0.1",
                "64:ff9b::a00:1",
                "0.0.0.0",
            ],
        )
    )
    assert is_public_ip("93.184.216.34")


def test_an_offline_machine_calls_no_link_dead(monkeypatch, caplog):
    def no_names(*_, **__):
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    monkeypatch.setattr(socket, "getaddrinfo", no_names)
    assert {each.status for each in fetched("http://localhost/a", "http://localhost/b")} == {
        "not fetched"
    }
    assert "seems to be offline" in caplog.text


def test_a_page_that_takes_too_long_costs_only_itself():
    slow = page("Slow", f"<p>{PROSE}</p>" * 30_000).encode()
    assert "took over" in worker.extract_in_worker(slow, "text/html", None, 0.01).problem
    assert worker.extract_in_worker(page("Bread").encode(), "text/html", None, 30).title == "Bread"


@pytest.mark.slow
def test_real_pages_give_their_main_text(server, data):
    rows = read_rows(data / "bookmarks/pages/pages.jsonl")
    links = [
        server.serve(f"/{row['file']}", (data / "bookmarks/pages" / row["file"]).read_bytes())
        for row in rows
    ]
    assert {each.status for each in fetched(*links)} == {"ok"}
    with PageCache() as cache:
        texts = [cache.get(url)[0].text for url in links]

    def share(key):
        found = [
            " ".join(phrase.split()) in text
            for row, text in zip(rows, texts, strict=True)
            for phrase in row[key]
        ]
        return sum(found) / len(found)

    assert share("with") > 0.91
    assert share("without") < 0.13
