"""Who may ask the web app, and from where."""

import html
import io
import re

import pytest

from tests.samples import item, rss, write
from tests.web_client import client_of


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Form-Token": "wrong"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "evil.example"},
    ],
)
def test_no_change_comes_from_another_site(headers):
    client = client_of("library.db")
    rules = [rule for rule in client.application.url_map.iter_rules() if "POST" in rule.methods]
    paths = [rule.build(dict.fromkeys(rule.arguments, 1))[1] for rule in rules]
    assert "/api/stories/1/merge" in paths
    # Without these headers the request is admitted, and fails only for its empty form.
    assert client.post("/api/stories/1/merge").status_code == 400
    for path in paths:
        # The extension's calls want a pairing token in place of the form's.
        refusals = (401, 403) if path.startswith("/api/extension/") else (403,)
        assert client.post(path, headers=headers).status_code in refusals, path


def test_another_host_name_is_refused_and_shown_no_form_token():
    client = client_of("library.db")
    form_token = client.application.config["FORM_TOKEN"]
    assert form_token in client.get("/").text
    refused = client.get("/", headers={"Host": "127.0.0.1.evil.example"})
    assert refused.status_code == 403
    assert form_token not in refused.text


def test_the_content_policy_is_strict():
    policy = client_of("library.db").get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


TOKEN = "a long enough secret"


def test_another_address_needs_a_token(run):
    assert "needs a --token" in run("serve", "--host", "0.0.0.0", status=2).stderr


@pytest.mark.parametrize("path", ["/", "/api/feeds", "/?token=wrong"])
def test_a_request_without_the_token_is_refused(path):
    assert client_of("library.db", TOKEN).get(path).status_code == 401


def test_the_token_is_taken_from_a_header():
    client = client_of("library.db", TOKEN)
    assert client.get("/api/feeds", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_a_token_in_the_address_is_exchanged_for_a_cookie():
    client = client_of("library.db", TOKEN)
    assert client.get(f"/feeds?token={TOKEN}").location == "/feeds"
    assert client.get("/feeds").status_code == 200
    assert (
        client.get("/%09/a.example?token=&lang=en&lang=de").location
        == "/%09/a.example?lang=en&lang=de"
    )


def test_a_wrong_token_is_called_so_and_the_printed_address_may_be_pasted():
    client = client_of("library.db", TOKEN)
    assert "not this library" in client.get("/?token=wrong").text
    assert "not this library" not in client.get("/").text
    pasted = {"token": f"http://127.0.0.1:8750/?token={TOKEN}"}
    assert client.get("/", query_string=pasted).status_code == 302


def test_uploads_have_a_limit():
    client = client_of("library.db")
    assert client.application.config["MAX_CONTENT_LENGTH"] == 200 * 2**20
    client.application.config["MAX_CONTENT_LENGTH"] = 1000
    upload = (io.BytesIO(bytes(2000)), "big.html")
    refused = client.post("/api/bookmarks/upload", data={"file": upload})
    assert refused.status_code == 413
    assert "200 MB" in refused.json["error"]


def test_a_feeds_address_is_never_a_path():
    feed = write("feed.xml", rss(item("Dam opens"))).resolve()
    refused = client_of("library.db").post("/api/feeds/add", data={"address": str(feed)})
    assert refused.status_code == 400
    assert "http" in refused.json["error"]


def test_a_watch_lists_feed_has_a_key_that_opens_nothing_else():
    owner = client_of("library.db", TOKEN)
    owner.get(f"/?token={TOKEN}")
    for name in ("cars", "trams"):
        owner.post("/watch-lists", data={"name": name, "q": name, "words": "1"})
    address, _ = map(
        html.unescape,
        re.findall(r'href="(/watch-lists/feed[^"]+)"', owner.get("/watch-lists").text),
    )
    key, reader = address.partition("key=")[2], client_of("library.db", TOKEN)
    assert TOKEN not in address
    assert reader.get(address).status_code == 200
    for other in (
        address.replace("cars", "trams"),
        f"/?token={key}",
        f"/api/feeds?name=cars&key={key}",
    ):
        assert reader.get(other).status_code == 401
