"""One request: its address, redirects, cookies, encodings and limits."""

import gzip

import brotli
import cramjam
import pytest

from tests.fetch.helpers import fetched
from tests.samples import page
from tests.server import endless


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


@pytest.mark.parametrize(
    ("pause", "limit", "cause"),
    [(0, {"page_megabytes": 0.1}, "size limit"), (0.05, {"request_seconds": 0.3}, "time limit")],
)
def test_an_endless_page_is_cut_off(server, pause, limit, cause):
    assert cause in fetched(server.serve("/radio", endless(pause)), fetch=limit)[0].detail


def test_cookies_last_for_one_chain_of_redirects(server):
    def wants_cookie(request):
        if request.headers["Cookie"] == "a=1":
            return 200, {}, page("Bread")
        return 302, {"Location": "/a", "Set-Cookie": "a=1"}, ""

    links = [server.serve("/a", wants_cookie), server.serve("/b", page("Soup"))]
    # One at a time, so that a cookie which outlived its chain would reach the second link.
    found = fetched(*links, fetch={"host_interval_seconds": 0, "workers": 1})
    assert [checked.status for checked in found] == ["ok", "ok"]
    sent = [(path, headers.get("Cookie")) for path, headers, _ in server.asked]
    assert sent == [("/a", None), ("/a", "a=1"), ("/b", None)]


def test_a_loop_of_redirects_ends(server):
    server.serve("/b", status=302, location="/a")
    assert "loop" in fetched(server.serve("/a", status=302, location="/b"))[0].detail
