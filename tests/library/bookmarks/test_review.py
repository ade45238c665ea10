"""Settling duplicates and dead links."""

import json
import re
from dataclasses import asdict, replace
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest

from shluk import Bookmark, Library, sort_bookmarks
from shluk.errors import UsageError
from tests.library.helpers import opened
from tests.samples import FAST, page
from tests.web_client import client_of, finished

THEN = datetime(2020, 5, 17, tzinfo=UTC)


def ticked(client):
    return re.findall(r'aria-label="Choose: ([^"]+)" checked', client.get("/bookmarks/review").text)


@pytest.fixture
def soups(server):
    """Two spellings of one address, and a mirror with the same content."""
    address = server.serve("/soup", page("Soup"))
    links = [
        Bookmark(address, "Soup", tags=("lunch",)),
        Bookmark(
            server.serve("/soup?utm_source=a", page("Soup")),
            "Dal",
            note="Add cumin",
            tags=("vegan",),
        ),
        Bookmark(server.serve("/mirror", page("Soup")), "Mirror"),
    ]
    with opened(allow_private=True) as library:
        library.bookmarks.add(links)
        yield library.bookmarks, links


@pytest.mark.parametrize(
    ("card", "binned"), [(0, ["Dal"]), (1, ["Dal", "Mirror"]), (None, ["Dal"])]
)
def test_keeping_one_bins_only_what_its_card_shows_and_keeps_their_notes_and_tags(
    soups, card, binned
):
    bookmarks, links = soups
    client = client_of("library.db")
    cards = client.get("/bookmarks/review").text.split('action="/bookmarks/keep-one"')[1:]
    among = [] if card is None else re.findall(r'name="among" value="(\w+)"', cards[card])
    client.post("/bookmarks/keep-one", data={"link": 0, "among": among})
    result = bookmarks.add(links)  # the browser knows nothing of it yet
    assert [link.title for link in result.links if link.binned] == binned
    kept = result.links[0].bookmark
    assert (kept.note, kept.tags) == ("Add cumin", ("lunch", "vegan"))


@pytest.mark.parametrize(
    ("fragments", "are_duplicates"),
    [(("#inbox", "#starred"), False), (("#gid=0", "#gid=77"), False), (("", "#xtor=RSS-3"), True)],
)
def test_different_fragments_are_different_addresses(server, fragments, are_duplicates):
    address = server.serve("/old", status=301, location=server.serve("/app", page("App")))
    links = [Bookmark(address + fragment) for fragment in fragments]
    result = sort_bookmarks(links, method="ngrams", allow_private=True, fetch=FAST)
    assert bool(result.duplicates) == are_duplicates


@pytest.fixture
def dead(server):
    """A library of three dead links and a private one, whose Wayback Machine is the test's server."""
    links = [Bookmark(server.url(f"/{name}"), name, added=THEN) for name in ("a", "b", "c")]
    fetch = FAST | {"wayback_address": server.url("/available"), "retries": 0}
    with Library("library.db", method="ngrams", allow_private=True, fetch=fetch) as library:
        library.bookmarks.add([*links, replace(links[0], url=server.url("/mine"), private=True)])
        yield library


@pytest.mark.parametrize("action", [("keep", {}), ("move", {"new": "Dead", "keep": "1"})])
def test_a_dead_link_that_was_kept_is_not_ticked_again(dead, action):
    client = client_of("library.db")
    assert ticked(client) == ["a", "b", "c"]
    client.post(f"/bookmarks/{action[0]}", data={"link": 0, **action[1]})
    client.post("/bookmarks/remove", data={"link": 1})
    dead.bookmarks.check(refresh=True)
    assert ticked(client) == ["c"]
    assert [link["title"] for link in client.get("/api/bookmarks/review").json["links"]] == ["c"]


def test_the_ticks_of_an_outdated_review_are_refused(dead):
    client = client_of("library.db")
    (seen,) = re.findall(r'name="after_edit" value="(\d+)"', client.get("/bookmarks/review").text)
    ticks = {"link": [0, 1, 2], "after_edit": seen}
    assert client.post("/bookmarks/keep", data=ticks | {"link": 0}).status_code == 303
    assert client.post("/bookmarks/remove", data=ticks).status_code == 400
    assert ticked(client) == ["b", "c"]


def test_only_an_address_that_the_wayback_machine_has_is_replaced(dead, server):
    def answer(name, body, status=200):
        query = urlencode({"url": server.url(f"/{name}"), "timestamp": "20200517"})
        server.serve(f"/available?{query}", json.dumps({"archived_snapshots": body}), status)

    answer("a", {"closest": {"available": True, "status": "200", "timestamp": "20200601120000"}})
    answer("b", {})
    answer("c", {}, status=503)
    client = client_of("library.db", settings=dead.settings)
    client.post("/bookmarks/archive", data={"link": [0, 1, 2, 3]})
    (said,) = finished(client)
    assert all(
        part in said for part in ("no copy of 1 link", "1 link (HTTP 503)", "not asked for: 1 link")
    )
    assert "mine" not in "".join(server.paths)
    result = dead.bookmarks.add(dead.bookmarks.result().tree, download=False)
    assert [link.url for link in result.links] == [
        f"https://web.archive.org/web/20200601120000/{server.url('/a')}",
        *map(server.url, ("/b", "/c", "/mine")),
    ]
    asked = len(server.asked)
    with Library("library.db", fetch=asdict(dead.settings.fetch)) as careful:
        assert "not asked for: 1 link" in careful.bookmarks.archive([1])
    assert len(server.asked) == asked
    with opened(offline=True) as offline, pytest.raises(UsageError, match="offline"):
        offline.bookmarks.archive([1])


def test_a_private_links_note_passes_on_as_private():
    link = Bookmark("https://a.example/")
    with opened(offline=True) as library:
        library.bookmarks.add(
            [link, replace(link, url="http://a.example", note="Mine", private=True)]
        )
        library.bookmarks.keep_one([0])
        (kept,) = library.bookmarks.result().tree.bookmarks
    assert (kept.url, kept.note, kept.private) == (link.url, "Mine", True)
