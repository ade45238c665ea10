"""Hosts that are never asked."""

import pytest

from shluk import Bookmark, Library, sort_bookmarks
from shluk.errors import UsageError
from shluk.fetch.skipped import skipped_hosts
from tests.fetch.helpers import QUICK, fetched
from tests.samples import page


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


def test_a_skipped_host_is_not_requested(server):
    assert fetched(server.url("/a"), skip=["127.0.0.1"])[0].status == "not fetched"
    assert server.asked == []
