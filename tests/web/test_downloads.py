"""The web app contacts people's bookmarked sites only on their word."""

import io
import threading

import pytest

from shluk import Settings
from tests.samples import FAST, link, netscape, page
from tests.web_client import client_of, finished


@pytest.mark.slow
def test_an_upload_contacts_no_site_until_a_click_that_counts_them_and_that_can_be_stopped(server):
    reached, released = threading.Event(), threading.Event()

    def hang(_):
        reached.set()
        released.wait(30)
        return 200, {}, page("Slow")

    slow = [server.serve(f"/slow/{number}", hang) for number in range(9)]
    addresses = [
        server.url("/quick", "localhost"),
        *slow,
        "file:///notes",
        "https://a.example/logout",
    ]
    server.serve("/quick", page("Quick"))
    export = netscape("".join(link(address, "A page") for address in addresses))
    options = {"method": "ngrams", "allow_private": True, "fetch": FAST}
    client = client_of("library.db", settings=Settings().with_options(options))
    assert 'name="fetch"' not in client.get("/bookmarks").text
    client.post("/bookmarks/upload", data={"file": (io.BytesIO(export.encode()), "links.html")})
    finished(client)
    assert "Download pages from 2 sites" in client.get("/bookmarks").text
    assert server.asked == []

    client.post("/bookmarks/check", data={"unchecked": "1"})
    assert reached.wait(30)
    while not client.get("/api/job").json["done"]:
        released.wait(0.05)
    assert "<button>Stop</button>" in client.get("/job").text
    client.post("/job/stop")
    assert "Stopped" in finished(client)[-1]
    released.set()
    assert len(server.asked) == 3
    statuses = [link["status"] for link in client.get("/api/bookmarks").json["links"]]
    assert statuses[:10] == ["ok", *["not fetched"] * 9]
    assert "Download pages from 1 site<" in client.get("/bookmarks").text
