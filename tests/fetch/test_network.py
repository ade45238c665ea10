"""Where requests may go: private addresses, proxies and certificates."""

import shutil
import socket
import ssl
import subprocess
import sys
from types import SimpleNamespace

import pytest

from shluk import Bookmark
from shluk.fetch.network import is_public_ip
from tests.conftest import lacking
from tests.fetch.helpers import fetched
from tests.samples import gather, item, page, rss, write
from tests.server import Server


@pytest.fixture
def names(monkeypatch):
    """Answers look-ups of .test names from a table, so that none leaves the machine."""
    table, real = {}, socket.getaddrinfo

    def look_up(host, port, *more, **options):
        if host.endswith(".test") and host not in table:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real(table.get(host, host), port, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return table


@pytest.mark.parametrize(
    "path", ["/unsubscribe?u=1", "/account/logout", "/confirm/abc", "/a?token=x"]
)
def test_a_link_that_could_act_is_not_requested(server, path):
    assert fetched(server.url(path))[0].status == "private"
    assert server.asked == []


def test_a_redirect_to_a_link_that_could_act_is_not_followed(server):
    fetched(server.serve("/hop", status=302, location="/logout"))
    assert server.paths == ["/hop"]


def test_a_link_with_a_password_is_not_requested(server):
    assert fetched(server.url("/x", "me:pw@127.0.0.1"))[0].status == "private"
    assert server.asked == []


def test_a_link_marked_private_is_not_requested_even_for_its_unmarked_twin(server):
    found = fetched(Bookmark(server.url("/mine"), private=True), server.url("/mine"))
    assert [checked.status for checked in found] == ["private", "private"]
    assert server.asked == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_host_is_not_requested(server, host):
    assert fetched(server.url("/a", host), allow_private=False)[0].status == "private"
    assert server.asked == []


@pytest.mark.parametrize(
    "address",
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
def test_local_and_reserved_addresses_are_not_public(address):
    assert not is_public_ip(address)


def test_an_ordinary_address_is_public():
    assert is_public_ip("93.184.216.34")


def test_a_proxy_carries_public_requests_and_no_private_one(server, names, monkeypatch, tmp_path):
    monkeypatch.setenv("http_proxy", server.url("").removeprefix("http://"))
    monkeypatch.setenv("NETRC", str(write("netrc", "default login me password hush").resolve()))
    names["inner.test"] = "127.0.0.1"
    server.serve("http://news.test/a", page("Bread"))
    public, *private = fetched(
        "http://news.test/a", "http://inner.test/", server.url("/"), allow_private=False
    )
    assert public.title == "Bread"
    assert [checked.status for checked in private] == ["private"] * 2
    assert server.paths == ["http://news.test/a"]
    assert "Authorization" not in server.asked[0][1]


def test_https_asks_the_proxy_for_a_tunnel_and_no_proxy_is_obeyed(server, names, monkeypatch):
    for name in ("https_proxy", "http_proxy"):
        monkeypatch.setenv(name, server.url(""))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    refused, direct = gather("https://news.test/feed", server.serve("/feed", rss(item("A"))))
    assert refused.feed.error == "the proxy answered HTTP 501"
    assert len(direct.articles) == 1
    assert server.paths == ["/feed"]


def test_a_proxy_that_cannot_be_used_is_never_bypassed(server, monkeypatch):
    monkeypatch.setenv("all_proxy", server.url("").replace("http", "socks5"))
    assert "not an HTTP proxy" in gather(server.url("/feed"))[0].feed.error
    assert server.asked == []


def test_a_vpn_that_answers_every_name_is_named_as_the_cause(names, caplog):
    names["news.test"] = "198.18.0.7"  # refused before any socket is made
    assert fetched("http://news.test/a", allow_private=False)[0].status == "private"
    assert "No page was requested: its name leads to 198.18.0.0/15" in caplog.text


@pytest.mark.parametrize("platform", ["linux", "another"])
def test_a_root_certificate_in_the_systems_store_is_trusted(monkeypatch, platform):
    if sys.platform != "linux":
        pytest.skip("only on Linux does SSL_CERT_FILE stand in for the system's store")
    if not shutil.which("openssl"):
        lacking("there is no openssl on the PATH")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out root -subj /CN=t"
    subprocess.run(
        ["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("root", "key")
    server = Server()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    monkeypatch.setattr("shluk.fetch.network.sys", SimpleNamespace(platform=platform))
    with server:
        address = server.serve("/feed", rss(item("A"))).replace("http", "https")
        assert "certificate" in gather(address)[0].feed.error
        monkeypatch.setenv("SSL_CERT_FILE", "root")
        assert len(gather(address)[0].articles) == 1
