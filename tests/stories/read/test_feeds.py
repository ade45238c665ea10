"""Reading feeds. Numbers in test names are rows of the list of known faults."""

import gzip
import json
from datetime import UTC, datetime

import pytest

from shluk.stories.read.documents import read_articles
from shluk.stories.read.ids import with_ids
from shluk.text.dates import parse_date
from tests.samples import FAST, articles, gather, item, rss, write
from tests.server import endless


def test_every_saved_feed_gives_its_count(data):
    for name, expected in json.loads((data / "news/feeds/expected.json").read_text()).items():
        found = read_articles(name, (data / "news/feeds" / name).read_bytes())
        assert len(found.articles or found.listed) == expected.get(
            "items", expected.get("feed_urls")
        ), name
        if len(found.articles) > 1:
            assert expected["lang"] in found.feed.langs, name
            assert not any("Ã" in article.title for article in found.articles), name


def test_emm_items_keep_their_entities_text_and_zone():
    (article,) = articles(
        """<rss xmlns:emm="http://emm.jrc.it" xmlns:iso="http://www.iso.org/3166"><channel><item>
        <title>Povodeň</title><pubDate>2017-03-09 17:50:00 CET</pubDate><iso:language>cs</iso:language>
        <description>Řeka stoupá.</description><emm:text>Řeka stoupá. Mosty jsou zavřené.</emm:text>
        <emm:entity id="1" name="Labe"/><emm:entity id="2">Děčín</emm:entity><emm:entity id="1" name="Labe"/>
        </item></channel></rss>"""
    )
    assert [(e.id, e.name) for e in article.entities] == [("1", "Labe"), ("2", "Děčín")]
    assert (article.text, article.lang) == ("Řeka stoupá. Mosty jsou zavřené.", "cs")
    assert article.date == datetime(2017, 3, 9, 16, 50, tzinfo=UTC)


def test_an_aggregator_credits_the_source_and_a_plain_feed_its_site():
    head = "<title>World news | Harbour Times</title><link>https://harbourtimes.example</link>"
    found = articles(
        rss(item("Dam opens - Ledger", source="Ledger"), item("Own report"), head=head)
    )
    assert [(a.title, a.source) for a in found] == [
        ("Dam opens", "Ledger"),
        ("Own report", "Harbour Times"),
    ]


def test_an_update_time_is_not_an_exact_publication_time():
    entry = "<entry><title>A</title><updated>2024-06-03T09:00:00Z</updated></entry>"
    (article,) = articles(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')
    assert article.date.hour == 9 and not article.date_exact


@pytest.mark.parametrize(
    ("pause", "limit", "cause"),
    [(0, {"feed_megabytes": 0.1}, "size limit"), (0.05, {"request_seconds": 0.3}, "time limit")],
)
def test_16_an_endless_feed_is_cut_off(server, pause, limit, cause):
    (delivery,) = gather(server.serve("/radio", endless(pause)), fetch=FAST | limit)
    assert cause in delivery.feed.error


def test_22_a_repeated_guid_keeps_its_items_apart():
    found = with_ids(
        articles(rss(*(item("News", guid=0, link=f"https://example.org/{n}") for n in range(10))))
    )
    assert len({article.id for article in found}) == 10


def test_23_a_missing_or_future_date_is_unknown(caplog):
    found = articles(rss(item("None"), item("Next year", pubDate="Tue, 03 Jun 2025 09:00:00 GMT")))
    assert [article.date for article in found] == [None, None]
    assert "future" in caplog.text


@pytest.mark.parametrize(
    ("written", "utc", "exact"),
    [
        ("Mon, 03 Jun 2024 09:00:00 CEST", "2024-06-03 07:00", True),
        ("Mon, 03 Jun 2024 09:00:00 MEST", "2024-06-03 07:00", True),
        ("Mon, 03 Jun 2024 09:00:00 IST", "2024-06-03 09:00", False),
        ("Mon, 03 Jun 2024 09:00:00 GMT+2", "2024-06-03 07:00", True),
        ("Mon, 03 Jun 2024 09:00:00 -0330", "2024-06-03 12:30", True),
        ("Mi, 06 Mär 2024 10:00:00 +0100", "2024-03-06 09:00", True),
        ("Mardi, 5 Mars, 2024 - 10:00", "2024-03-05 10:00", False),
        ("mar, 04 giu 2024 10:00:00 +0200", "2024-06-04 08:00", True),
        ("3. června 2024 9:05", "2024-06-03 09:05", False),
        ("03.06.2024", "2024-06-03 00:00", False),
        ("June 3rd, 2024 at 9:05 PM EDT", "2024-06-04 01:05", True),
        ("6/23/2024 9:05 PM", "2024-06-23 21:05", False),
        ("2024/06/03 09:05", "2024-06-03 09:05", False),
        ("10/Oct/2000:13:55:36 +0300", "2000-10-10 10:55", True),
        ("202411191030", "2024-11-19 10:30", False),
        ("20241119103059", "2024-11-19 10:30", False),
        ("1717405500000", "2024-06-03 09:05", True),
        ("1717405500", "2024-06-03 09:05", True),
    ],
)
def test_24_25_dates_are_read_as_utc(written, utc, exact):
    moment = parse_date(written)
    assert (f"{moment.time:%Y-%m-%d %H:%M}", moment.exact) == (utc, exact)


@pytest.mark.parametrize(
    "written",
    ["soon", "June", "10:30", "01/02/2024", "9" * 400, "2024-06-03T09:" + "9" * 400, "2024-13-45"],
)
def test_what_is_no_whole_date_is_refused(written):
    with pytest.raises(ValueError, match=r"date|day or the month"):
        parse_date(written)


def test_26_links_resolve_against_xml_base_or_the_address_after_redirects(server):
    based = '<item xml:base="https://example.org/a/"><title>B</title><link>b</link></item>'
    server.serve("/news/feed.xml", rss(item("A", link="world/1"), based))
    (delivery,) = gather(
        server.serve("/old", status=301, location="/news/feed.xml"), allow_private=True
    )
    assert [a.url for a in delivery.articles] == [
        server.url("/news/world/1"),
        "https://example.org/a/b",
    ]


def test_27_flawed_items_are_recovered():
    titles = ["R&D cuts", "Two&nbsp;words", "Bell\x07 rings", "5 < 6", "Last"]
    feed = rss(
        *(
            item(title, description="a<br>b", link="https://example.org/?a=1&copy=2")
            for title in titles
        )
    )
    found = articles(feed)
    assert [a.title for a in found] == ["R&D cuts", "Two words", "Bell rings", "5 < 6", "Last"]
    assert {(a.text, a.url) for a in found} == {("a b", "https://example.org/?a=1&copy=2")}


def test_entities_are_never_expanded():
    secret = write("secret.txt", "hidden").resolve()
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "file://{secret}"><!ENTITY y "boom">]>'
    assert (
        articles(f"{doctype}<rss><channel>{item('&x; &y;')}</channel></rss>")[0].title == "&x; &y;"
    )


def test_28_the_declared_language_is_only_a_hint():
    english = item("The council voted on Monday to close the old bridge for repairs")
    assert [
        a.lang for a in articles(rss(english, item("Tor!"), head="<language>de</language>"))
    ] == ["en", "de"]


def test_30_what_is_not_a_feed_is_reported_and_the_rest_go_on(server):
    bodies = ["<html><body>Hello</body></html>", "", rss(), gzip.compress(rss(item("A")).encode())]
    page, empty, quiet, good = gather(
        *(server.serve(f"/{n}", body) for n, body in enumerate(bodies))
    )
    assert "not a feed" in page.feed.error and "not a feed" in empty.feed.error
    assert (quiet.feed.error, quiet.articles, len(good.articles)) == ("", [], 1)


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


def test_a_typed_address_may_not_redirect_to_a_private_one(server):
    (delivery,) = gather(server.serve("/typed", status=302, location="/inner"))
    assert "private" in delivery.feed.error and server.paths == ["/typed"]


def test_the_starter_list_covers_five_languages():
    assert {lang for d in gather("starter", offline=True) for lang in d.feed.langs} == {
        "cs",
        "de",
        "en",
        "fr",
        "it",
    }
