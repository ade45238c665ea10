"""Who may ask the web app, and from where."""

import io

import pytest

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
    for rule in client.application.url_map.iter_rules():
        if "POST" in rule.methods:
            path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
            assert client.post(path, headers=headers).status_code == 403, path


def test_the_host_is_checked_and_the_policy_is_strict():
    client = client_of("library.db")
    refused = client.get("/", headers={"Host": "127.0.0.1.evil.example"})
    assert (
        refused.status_code == 403 and client.application.config["FORM_TOKEN"] not in refused.text
    )
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_another_address_needs_a_token(run):
    assert "needs a --token" in run("serve", "--host", "0.0.0.0", status=2).stderr
    client = client_of("library.db", "a long enough secret")
    assert [client.get(path).status_code for path in ("/", "/api/feeds", "/?token=wrong")] == [
        401
    ] * 3
    assert (
        client.get(
            "/api/feeds", headers={"Authorization": "Bearer a long enough secret"}
        ).status_code
        == 200
    )
    assert client.get("/feeds?token=a long enough secret").location == "/feeds"
    assert client.get("/feeds").status_code == 200


def test_uploads_have_a_limit_and_an_address_is_never_a_path():
    client = client_of("library.db")
    client.application.config["MAX_CONTENT_LENGTH"] = 1000
    refused = client.post(
        "/api/bookmarks/upload", data={"file": (io.BytesIO(bytes(2000)), "big.html")}
    )
    assert refused.status_code == 413 and "200 MB" in refused.json["error"]
    assert client.post("/api/feeds/add", data={"address": __file__}).status_code == 400
