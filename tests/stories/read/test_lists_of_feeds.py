"""OPML files and plain lists of feeds."""

from pathlib import Path

from tests.samples import FILES, gather, item, rss, write


def test_opml_is_followed_when_named_and_only_to_public_addresses(server, tmp_path):
    address = server.serve("/feed", rss(item("A")))
    (tmp_path / "in").mkdir()
    outline = f'<outline text="Czechia"><outline xmlUrl="{address}"/><outline xmlUrl="feed.xml"/></outline>'
    listing = write("in/list.opml", f"<opml><body>{outline}</body></opml>")
    write("feed.xml", rss(item("Local")))
    assert gather("in") == []
    assert "private" in gather(listing)[0].feed.error
    assert "--offline" in gather(listing, offline=True, allow_private=True)[0].feed.error
    assert server.asked == []
    followed, local = gather(listing, allow_private=True)
    assert followed.articles[0].groups == ("Czechia",)
    assert local.feed.error and not local.articles


def test_the_starter_list_covers_five_languages():
    assert {lang for d in gather("starter", offline=True) for lang in d.feed.langs} == {
        "cs",
        "de",
        "en",
        "fr",
        "it",
    }


def test_a_plain_list_of_feeds_is_followed_when_named(site):
    text = (FILES / "feed-list.txt").read_text().replace("8765", str(site.server_port))
    Path("in").mkdir()
    write("in/feeds.txt", f"# mine\n{text}")
    assert gather("in", allow_private=True) == []
    assert [len(d.articles) for d in gather("in/feeds.txt", allow_private=True)] == [2, 1]


def test_a_table_with_an_unknown_header_is_no_list_of_feeds(server):
    (delivery,) = gather(
        write("in.csv", f"Kde;Co\n{server.url('/1')};Dam opens"), allow_private=True
    )
    assert "no header" in delivery.feed.error
    assert server.asked == []
