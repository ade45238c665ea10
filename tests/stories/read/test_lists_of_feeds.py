"""OPML files and plain lists of feeds."""

from pathlib import Path

import pytest

from tests.samples import FILES, gather, item, rss, write


@pytest.fixture
def opml(server):
    """A list in a folder of its own, of a feed on the server and of a local file."""
    address = server.serve("/feed", rss(item("A")))
    write("feed.xml", rss(item("Local")))
    outline = f'<outline text="Czechia"><outline xmlUrl="{address}"/><outline xmlUrl="feed.xml"/></outline>'
    Path("in").mkdir()
    return write("in/list.opml", f"<opml><body>{outline}</body></opml>")


def test_opml_is_followed_to_addresses_and_never_to_files(opml):
    followed, local = gather(opml, allow_private=True)
    assert followed.articles[0].groups == ("Czechia",)
    assert local.feed.error
    assert local.articles == []


def test_opml_that_merely_lies_in_a_folder_is_not_followed(opml, server):
    assert gather(opml.parent, allow_private=True) == []
    assert server.asked == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [({}, "private"), ({"offline": True, "allow_private": True}, "work offline")],
)
def test_opml_is_not_followed_to_a_private_address_or_offline(opml, server, options, cause):
    assert cause in gather(opml, **options)[0].feed.error
    assert server.asked == []


def test_the_starter_list_covers_five_languages():
    langs = {lang for harvest in gather("starter", offline=True) for lang in harvest.feed.langs}
    assert langs == {"cs", "de", "en", "fr", "it"}


def test_a_plain_list_of_feeds_is_followed_when_named(site):
    text = (
        (FILES / "feed-list.txt").read_text(encoding="utf-8").replace("8765", str(site.server_port))
    )
    Path("in").mkdir()
    write("in/feeds.txt", f"# mine\n{text}")
    assert gather("in", allow_private=True) == []
    harvests = gather("in/feeds.txt", allow_private=True)
    assert [len(harvest.articles) for harvest in harvests] == [2, 1]


def test_a_table_with_an_unknown_header_is_no_list_of_feeds(server):
    (harvest,) = gather(
        write("in.csv", f"Kde;Co\n{server.url('/1')};Dam opens"), allow_private=True
    )
    assert "no header" in harvest.feed.error
    assert server.asked == []
