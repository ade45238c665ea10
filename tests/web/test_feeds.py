"""Subscribing to feeds in the web app."""

import io

from tests.samples import item, rss
from tests.web_client import client_of, finished


def test_the_web_app_takes_what_people_type(model, site):
    client = client_of("library.db")
    client.post("/feeds/add", data={"address": site.url("/").replace("http", "feed")})
    assert "2 new articles" in finished(client)[-1]


def test_feeds_are_subscribed_imported_and_removed(model, server):
    client, address = client_of("library.db"), server.serve("/feed", rss(item("Dam opens")))
    client.post("/feeds/add", data={"address": address})
    assert "1 new article" in finished(client)[-1]
    listing = client.get("/export/feeds.opml").data
    client.post("/feeds/remove", data={"address": address})
    assert client.get("/api/feeds").json == {"feeds": []}
    client.post("/feeds/upload", data={"file": (io.BytesIO(listing), "feeds.opml")})
    finished(client)
    assert "private" in client.get("/api/feeds").json["feeds"][0]["error"]
