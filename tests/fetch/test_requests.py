"""How requests go out: addresses, proxies, certificates, encodings, robots.txt and skipped hosts."""

import gzip
import re
import shutil
import socket
import ssl
import subprocess
import sys
from types import SimpleNamespace

import brotli
import cramjam
import pytest

from shluk import Article, Bookmark, Library, find_stories, sort_bookmarks
from shluk.errors import UsageError
from shluk.fetch.skipped import skipped_hosts
from tests.conftest import lacking
from tests.fetch.test_pages import fetched, warm_workers  # noqa: F401 (a fixture)
from tests.samples import FAST, gather, item, page, rss, write
from tests.server import Server

QUICK = {"method": "ngrams", "allow_private": True, "fetch": FAST}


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
    "path", ["/a?u=a%2Fb%3Ac", "/Rye_%28bread%29", "/a%7Eb?x=%41+b&y", "/a//b;c=d"]
)
def test_an_address_is_sent_as_saved_and_so_is_a_redirects_target(server, path):
    fetched(server.url(path))
    fetched(server.serve("/hop", status=302, location=path))
    assert server.paths == [path, "/hop", path]


def test_only_illegal_characters_are_quoted(server):
    fetched(server.url("/a/../é b%2F?q=100%&r=a|b"))
    assert server.paths == ["/%C3%A9%20b%2F?q=100%25&r=a%7Cb"]


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [("br", brotli.compress), ("zstd", cramjam.zstd.compress), ("x-gzip", gzip.compress)],
)
def test_packed_bodies_are_read_within_the_limit(server, encoding, pack):
    small = server.serve("/a", bytes(pack(page("Bread").encode())), content_encoding=encoding)
    large = server.serve("/b", bytes(pack(b"<p>" * 2**20)), content_encoding=encoding)
    read, cut = fetched(small, large, fetch={"page_megabytes": 1})
    assert read.title == "Bread"
    assert "size limit" in cut.detail


def test_a_page_with_hundreds_of_headers_is_read(server):
    headers = {f"x_{n}": "1" for n in range(300)}
    assert fetched(server.serve("/a", page("Bread"), **headers))[0].title == "Bread"


@pytest.mark.parametrize(
    ("head", "title"),
    [
        ("""<META HTTP-EQUIV="Refresh" CONTENT="0; URL='/new'">""", "New"),
        ('<meta http-equiv="refresh" content="300;url=/new">', "Old"),
        ('<meta http-equiv="refresh" content="0;url=/old">', "Old"),
        ('<meta http-equiv="refresh" content="0; url=">', "Old"),
        ('<meta http-equiv="refresh" content="0;url=app://open">', "Old"),
        ('<noscript><meta http-equiv="refresh" content="0;url=/new"></noscript>', "Old"),
        ('<meta http-equiv="refresh" content="0;url=/logout">', ""),
    ],
)
def test_a_prompt_meta_refresh_is_a_redirect(server, head, title):
    server.serve("/new", page("New"))
    assert fetched(server.serve("/old", page("Old", head=head)))[0].title == title
    assert "/logout" not in server.paths


def test_a_proxy_carries_public_requests_and_no_private_one(server, names, monkeypatch, tmp_path):
    monkeypatch.setenv("http_proxy", server.url("").removeprefix("http://"))
    monkeypatch.setenv("NETRC", str(write("netrc", "default login me password hush").resolve()))
    names["inner.test"] = "127.0.0.1"
    server.serve("http://news.test/a", page("Bread"))
    public, *private = fetched(
        "http://news.test/a", "http://inner.test/", server.url("/"), allow_private=False
    )
    assert (public.title, [each.status for each in private]) == ("Bread", ["private"] * 2)
    assert server.paths == ["http://news.test/a"]
    assert "Authorization" not in server.asked[0][1]


def test_https_asks_the_proxy_for_a_tunnel_and_no_proxy_is_obeyed(server, names, monkeypatch):
    for name in ("https_proxy", "http_proxy"):
        monkeypatch.setenv(name, server.url(""))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    refused, direct = gather("https://news.test/feed", server.serve("/feed", rss(item("A"))))
    assert refused.feed.error == "the proxy answered HTTP 501"
    assert (len(direct.articles), server.paths) == (1, ["/feed"])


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
    if not shutil.which("openssl") or sys.platform != "linux":
        lacking("needs openssl, and a store that SSL_CERT_FILE stands in for")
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


def test_full_text_obeys_robots_txt_and_bookmarks_need_not(server, caplog):
    server.serve("/robots.txt", "User-agent: shluk\nDisallow: /paid/")
    paid, free = server.serve("/paid/a", page("A")), server.serve("/free", page("B"))
    hop = server.serve("/hop", status=302, location="/paid/a")
    find_stories(
        [Article(title="T", url=url) for url in (paid, free, hop)], full_text=True, **QUICK
    )
    assert sorted(server.paths) == ["/free", "/hop", "/robots.txt"]
    assert "robots.txt forbids it (2)" in caplog.text
    assert re.search(r"shluk/\d+\.\d+", server.asked[0][1]["User-Agent"])
    assert fetched(paid)[0].title == "A"


@pytest.mark.parametrize(("status", "requested"), [(404, True), (503, False)])
def test_a_missing_robots_txt_allows_all_and_a_failing_one_nothing(server, status, requested):
    server.serve("/robots.txt", status=status)
    find_stories(Article(title="T", url=server.serve("/a", page("A"))), full_text=True, **QUICK)
    assert ("/a" in server.paths) == requested


@pytest.mark.parametrize(
    ("written", "covered", "spared"),
    [
        ("a.example:8080", "http://a.example:8080/x", "http://a.example/x"),
        ("a.example:443", "https://a.example/", "http://a.example/"),
        ("a.example,b.example", "http://b.example/", "http://c.example/"),
        ("a.example/path", "http://a.example/other", "http://aa.example/path"),
        ("*.example", "http://www.a.example/", "http://example.org/"),
        ("HTTPS://WWW.A.example:1/x", "http://m.a.example./", "http://b.example/"),
        ("bücher.example", "http://xn--bcher-kva.example/", "http://bucher.example/"),
        ("[::1]", "http://[::1]:8/", "http://127.0.0.1/"),
    ],
)
def test_a_skipped_host_is_understood_as_people_type_it(written, covered, spared):
    hosts = skipped_hosts([written])
    assert any(host.covers(covered) for host in hosts)
    assert not any(host.covers(spared) for host in hosts)
    assert skipped_hosts(map(str, hosts)) == hosts


@pytest.mark.parametrize("written", ["", "bank*", "a.*.example", "a.example:http", "/path"])
def test_what_is_no_host_is_refused(written):
    with pytest.raises(UsageError, match="is not a host"):
        sort_bookmarks(
            Bookmark("https://a.example/"), skip=[written], offline=True, method="ngrams"
        )


def test_a_skipped_host_that_matches_no_link_gets_a_notice(server, caplog):
    sort_bookmarks(
        Bookmark(server.url("/a")), skip=f"127.0.0.1:{server.server_port},bnak.example", **QUICK
    )
    assert [line for line in caplog.messages if "--skip" in line] == [
        "--skip bnak.example matches no link."
    ]
    assert server.asked == []


def test_a_library_remembers_skipped_hosts_until_told_otherwise(server, run):
    with Library("library.db", skip="127.0.0.1", **QUICK) as library:
        library.bookmarks.add(Bookmark(server.serve("/a", page("A"))))
    again = ["bookmarks", "--library", "library.db", "--refresh", "--allow-private"]
    run(*again)
    assert server.asked == []
    assert "only these: 127.0.0.1" in run(*again, "--unskip", "a.example", status=2).stderr
    run(*again, "--unskip", "127.0.0.1")
    assert server.paths == ["/a"]
