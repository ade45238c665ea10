"""What becomes of a feed's address."""

import pytest

from tests.library.helpers import opened
from tests.samples import item, rss, write
from tests.server import Server


def listing(*addresses):
    return write("feeds.txt", "\n".join(addresses))


def addresses(library):
    return [source.feed.address for source in library.feeds()]


def test_a_home_page_stands_for_the_feed_that_it_advertises(site, run):
    result = run("add", site.url("/"), "--library", "library.db", "--method", "ngrams")
    assert "2 new articles" in result.stdout
    assert f"its feed {site.url('/feed.xml')} is read" in result.stderr
    with opened() as library:
        assert addresses(library) == [site.url("/feed.xml")]
        assert library.poll().known == 2


def test_permission_for_private_addresses_covers_only_the_hosts_it_was_given_for(server):
    with opened(allow_private=True) as library:
        library.add(listing(server.serve("/feed", rss(item("A")))))
    with opened() as library, Server() as other:
        server.serve("/feed", status=302, location=server.serve("/today", rss(item("B"))))
        assert library.poll().new == 1
        server.serve("/feed", status=302, location=other.serve("/inner", rss(item("C"))))
        assert library.poll().failed_sources == 1
        assert other.asked == []


@pytest.mark.parametrize(("status", "stored"), [(301, "/new"), (308, "/new"), (302, "/old")])
def test_a_feed_that_moved_for_good_is_stored_at_its_new_address(server, status, stored):
    with opened(allow_private=True) as library:
        library.add(server.serve("/old", rss(item("Fire", link="https://example.org/7"))))
    server.serve("/old", status=status, location="/new")
    server.serve("/new", rss(item("Big fire", link="https://example.org/7")))
    with opened() as library:
        assert library.poll().updated == 1
        assert addresses(library) == [server.url(stored)]
        assert library.poll().known == 1


def test_a_move_to_nowhere_is_not_stored(server):
    with opened(allow_private=True) as library:
        library.add(server.serve("/feed", rss(item("A"))))
        server.serve("/feed", status=301, location="/nowhere")
        assert library.poll().failed_sources == 1
        assert addresses(library) == [server.url("/feed")]


def test_two_feeds_that_meet_become_one(server):
    with opened(allow_private=True) as library:
        library.add([server.serve(path, rss(item(path))) for path in ("/a", "/b")])
        server.serve("/a", status=301, location="/b")
        library.poll()
        assert addresses(library) == [server.url("/b")]


def test_a_gone_feed_is_shown_as_gone_and_polled_only_when_added_again(server, run):
    with opened() as library:
        library.add(server.serve("/feed", rss(item("A"))))
        server.serve("/feed", status=410)
        assert [library.poll().failed_sources for _ in range(3)] == [1, 0, 0]
        assert len(server.asked) == 2
        assert "gone" in run("feeds", "--library", library.path).stdout
        library.add(server.serve("/feed", rss(item("A"))))
        assert library.poll().known == 1


def test_a_table_at_an_address_keeps_its_chosen_columns(server):
    with opened(columns={"title": "Co"}) as library:
        library.add(server.serve("/table", "Co\nDam opens"))
    server.serve("/table", "Co\nBees dance")
    with opened() as library:
        assert library.poll().new == 1


def test_a_site_that_was_added_offline_becomes_its_feed_at_the_first_poll(site):
    with opened(offline=True) as library:
        library.add(site.url("/"))
    with opened() as library:
        assert library.poll().new == 2
        assert addresses(library) == [site.url("/feed.xml")]


def test_a_skipped_feed_is_not_asked_and_does_not_count_as_failing(server):
    with opened() as library:
        library.add(server.serve("/feed", rss(item("A"))))
        library.skip("127.0.0.1")
        for _ in range(3):
            library.poll()
        library.unskip("127.0.0.1")
        assert library.poll().known == 1
        assert len(server.asked) == 2
