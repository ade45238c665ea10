"""How often and how fast a host is asked."""

from datetime import UTC, datetime

from shluk.fetch.response import Response, retry_delay
from shluk.text.addresses import request_form
from tests.fetch.helpers import fetched
from tests.samples import page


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


def test_8_20_spellings_of_one_address_are_asked_for_once(server):
    found = fetched(
        server.serve("/caf%C3%A9", page("Café")), server.url("/café"), server.url("/café#top")
    )
    assert [each.title for each in found] == ["Café"] * 3 and len(server.asked) == 1
    assert (
        request_form("https://bücher.example.org/café")
        == "https://xn--bcher-kva.example.org/caf%C3%A9"
    )
