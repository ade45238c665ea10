"""Reading RSS and Atom."""

import json
from datetime import UTC, datetime

from shluk import find_stories
from shluk.stories.read.documents import read_articles
from shluk.stories.read.ids import with_ids
from tests.samples import FILES, articles, gather, item, rss, write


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


def test_22_a_repeated_guid_keeps_its_items_apart():
    found = with_ids(
        articles(rss(*(item("News", guid=0, link=f"https://example.org/{n}") for n in range(10))))
    )
    assert len({article.id for article in found}) == 10


def test_23_a_missing_or_future_date_is_unknown(caplog):
    found = articles(rss(item("None"), item("Next year", pubDate="Tue, 03 Jun 2025 09:00:00 GMT")))
    assert [article.date for article in found] == [None, None]
    assert "future" in caplog.text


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


def test_a_servers_warning_before_a_feed_costs_nothing(caplog):
    assert len(gather(FILES / "notice-before-feed.xml")[0].articles) == 2
    assert "Undefined index" in caplog.text
    assert len(articles("Warning: low disk\n" + rss(item("A")))) == 1
    assert articles(f"<html><body><pre>{rss(item('A'))}</pre></body></html>") == []


def test_a_videos_description_is_its_text(model):
    stories = find_stories(FILES / "youtube.xml").stories
    assert [[m.article.url[-1] for m in story.members] for story in stories] == [["1", "2"], ["3"]]
