"""The command that writes the extension, and the server's side of it."""

import json
from importlib.metadata import version
from pathlib import Path

import pytest

from shluk import Bookmark, Library, Settings
from tests.bookmarks.in_place.pretend import Browser
from tests.web_client import client_of

SERVER_TOKEN = "a-token-of-the-server"


@pytest.fixture
def paired():
    with Library("library.db") as library:
        return {"Authorization": f"Bearer {library.browsers.pair()}"}


def test_it_asks_for_loopback_alone_and_never_overwrites_other_files(run):
    assert "chrome://extensions" in run("extension", "--out", "a/b").output
    run("extension", "--out", "a/b")
    manifest = json.loads(Path("a/b/manifest.json").read_text(encoding="utf-8"))
    assert manifest["host_permissions"] == ["http://127.0.0.1/*"]
    assert not {"tabs", "activeTab", "scripting", "content_scripts"} & {
        *manifest,
        *manifest["permissions"],
    }
    assert manifest["version"] == version("shluk")
    assert "other files" in run("extension", "--out", "a", status=2).output
    assert "Cannot write" in run("extension", "--out", "a/b/sort.js", status=2).output


def test_a_pairing_token_opens_the_bookmark_calls_alone_until_it_is_revoked(paired):
    client = client_of("library.db", SERVER_TOKEN)
    hello = "/api/extension/hello"
    assert client.post(hello, headers=paired).status_code == 200
    for path in ("/api/stories", "/api/job", "/api/bookmarks", "/extension"):
        assert client.get(path, headers=paired).status_code == 401
    assert client.post("/extension/pair", headers=paired).status_code == 401
    owner = {"Authorization": f"Bearer {SERVER_TOKEN}"}
    assert client.post(hello, headers=owner).status_code == 401
    assert paired["Authorization"].split()[1].encode() not in Path("library.db").read_bytes()
    with Library("library.db") as library:
        (pairing,) = library.browsers.pairings()
    client.post("/extension/revoke", data={"pairing": pairing.digest}, headers=owner)
    assert client.post(hello, headers=paired).status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "moz-extension://1234"}, 200),
        ({"Origin": "chrome-extension://abcd"}, 200),
        ({"Origin": "https://a-extension"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "rebound.example"}, 403),
        ({"Authorization": ""}, 401),
    ],
)
def test_web_pages_cannot_call(paired, headers, status):
    answer = client_of("library.db").post("/api/extension/hello", headers=paired | headers)
    assert answer.status_code == status
    assert "Access-Control-Allow-Origin" not in answer.headers


@pytest.mark.parametrize("name", ["sort", "preview", "steps", "offer", "search"])
def test_a_malformed_call_gets_a_message(paired, name):
    client, tree = client_of("library.db"), Browser([], ["a"]).json
    malformed = [[], {}, {"tree": {"id": 1}}]
    if name != "search":
        malformed.append({"tree": tree, "base": tree, "target": tree, "kept": 1, "made": [1]})
    for message in malformed:
        answer = client.post(f"/api/extension/{name}", json=message, headers=paired)
        assert (answer.status_code, list(answer.json)) == (400, ["error"])


def test_pages_are_requested_only_on_request_and_never_private_ones(paired, server):
    settings = Settings(method="ngrams", allow_private=True)
    browser = Browser([], ["open", "secret"])
    for name in ("open", "secret"):
        browser.find(name)[0]["url"] = server.serve(f"/{name}", "<title>A page</title>")
    with Library("library.db", settings) as library:
        library.bookmarks.add(Bookmark(server.url("/secret"), private=True))
    client = client_of("library.db", settings=settings)
    for download, requested in ((False, []), (True, ["/open"])):
        message = {"tree": browser.json, "download": download}
        ticket = client.post("/api/extension/sort", json=message, headers=paired).json
        client.application.config["SORTS"].jobs.wait(60)
        assert client.post("/api/extension/progress", json=ticket, headers=paired).json["proposal"]
        assert server.paths == requested
