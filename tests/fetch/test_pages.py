"""How often and how fast a host is asked."""

from datetime import UTC, datetime

from shluk.fetch.response import Response, retry_delay
from tests.fetch.helpers import fetched
from tests.samples import page


def test_a_busy_host_is_paused_as_it_asks_while_others_go_on(server):
    answers = iter([(429, {"Retry-After": "1"}, ""), (200, {}, page("Bread"))])
    server.serve("/other", page("Soup"))
    busy, other = fetched(
        server.serve("/busy", lambda _: next(answers)), server.url("/other", "localhost")
    )
    assert busy.status == "ok"
    assert other.status == "ok"
    assert server.paths[-1] == "/busy"
    refused_at, answered_at = [time for path, _, time in server.asked if path == "/busy"]
    assert answered_at - refused_at >= 1


def test_requests_to_one_host_are_paced(server):
    fetched(*(server.url(f"/{n}") for n in range(4)), fetch={"host_interval_seconds": 0.1})
    first, _, _, last = [time for _, _, time in server.asked]
    assert last - first > 0.2


def test_a_long_wait_is_left_for_a_later_run(server):
    found = fetched(*(server.serve(f"/{n}", status=429, retry_after="3600") for n in range(300)))
    assert 1 <= len(server.asked) <= 2
    assert [checked.temporary for checked in found] == [True] * 300
    assert not any(checked.status.dead for checked in found)


def test_a_wait_may_be_given_as_a_date():
    busy = Response("", 429, headers={"retry-after": "Mon, 03 Jun 2024 09:01:00 GMT"})
    assert retry_delay(busy, datetime(2024, 6, 3, 9, tzinfo=UTC)) == 60


def test_spellings_of_one_address_are_asked_for_once(server):
    server.serve("/caf%C3%A9", page("Café"))
    found = fetched(*map(server.url, ["/caf%C3%A9", "/café", "/café#top"]))
    assert [checked.title for checked in found] == ["Café"] * 3
    assert len(server.asked) == 1
