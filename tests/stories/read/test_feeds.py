"""Reading RSS and Atom."""

import json
from datetime import UTC, datetime

import pytest

from shluk import find_stories
from shluk.stories.read.documents import read_articles
from shluk.stories.read.ids import with_ids
from tests.samples import FILES, articles, gather, item, rss, write


@pytest.mark.slow
def test_every_saved_feed_gives_its_count(data):
    feeds = json.loads((data / "news/feeds/expected.json").read_text(encoding="utf-8"))
    assert feeds
    for name, expected in feeds.items():
        found = read_articles(name, (data / "news/feeds" / name).read_bytes())
        count = expected.get("items", expected.get("feed_urls"))
        assert len(found.articles or found.listed) == count, name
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
    assert [(entity.id, entity.name) for entity in article.entities] == [
        ("1", "Labe"),
        ("2", "Děčín"),
    ]
    assert article.text == "Řeka stoupá. Mosty jsou zavřené."
    assert article.lang == "cs"
    assert article.date == datetime(2017, 3, 9, 16, 50, tzinfo=UTC)


def test_an_aggregator_credits_the_source_and_a_plain_feed_its_site():
    head = "<title>World news | Harbour Times</title><link>https://harbourtimes.example</link>"
    found = articles(
        rss(item("Dam opens - Ledger", source="Ledger"), item("Own report"), head=head)
    )
    assert [(article.title, article.source) for article in found] == [
        ("Dam opens", "Ledger"),
        ("Own report", "Harbour Times"),
    ]


def test_an_update_time_is_not_an_exact_publication_time():
    entry = "<entry><title>A</title><updated>2024-06-03T09:00:00Z</updated></entry>"
    (article,) = articles(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')
    assert article.date.hour == 9
    assert not article.date_exact


def test_a_repeated_guid_keeps_its_items_apart():
    entries = [item("News", guid=0, link=f"https://example.org/{n}") for n in range(10)]
    found = with_ids(articles(rss(*entries)))
    assert len({article.id for article in found}) == 10


def test_a_missing_or_future_date_is_unknown(caplog):
    found = articles(rss(item("None"), item("Next year", pubDate="Tue, 03 Jun 2025 09:00:00 GMT")))
    assert [article.date for article in found] == [None, None]
    assert "future" in caplog.text


def test_links_resolve_against_xml_base_or_the_address_after_redirects(server):
    based = '<item xml:base="https://example.org/a/"><title>B</title><link>b</link></item>'
    server.serve("/news/feed.xml", rss(item("A", link="world/1"), based))
    (harvest,) = gather(
        server.serve("/old", status=301, location="/news/feed.xml"), allow_private=True
    )
    assert [article.url for article in harvest.articles] == [
        server.url("/news/world/1"),
        "https://example.org/a/b",
    ]


def test_flawed_items_are_recovered():
    titles = ["R&D cuts", "Two&nbsp;words", "Bell\x07 rings", "5 < 6", "Last"]
    url = "https://example.org/?a=1&copy=2"
    found = articles(rss(*(item(title, description="a<br>b", link=url) for title in titles)))
    assert [article.title for article in found] == [
        "R&D cuts",
        "Two words",
        "Bell rings",
        "5 < 6",
        "Last",
    ]
    assert {article.text for article in found} == {"a b"}
    assert {article.url for article in found} == {url}


def test_entities_are_never_expanded():
    secret = write("secret.txt", "hidden").resolve()
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "file://{secret}"><!ENTITY y "boom">]>'
    (article,) = articles(f"{doctype}<rss><channel>{item('&x; &y;')}</channel></rss>")
    assert article.title == "&x; &y;"


def test_the_declared_language_is_only_a_hint():
    english = item("The council voted on Monday to close the old bridge for repairs")
    found = articles(rss(english, item("Tor!"), head="<language>de</language>"))
    assert found[0].lang == "en"
    assert articles(rss(item("Tor!"), head="<language>de</language>"))[0].lang == "de"


def test_short_titles_are_judged_with_the_rest_of_their_source():
    declared = articles((FILES / "wrongly-declared-language.xml").read_text(encoding="utf-8"))
    table = "title\n" + "\n".join(article.title for article in declared)
    assert [article.lang for article in (*declared, *articles(table))] == ["en"] * 16


def test_a_clear_text_keeps_its_language_in_a_source_of_another():
    english = [item(f"The council closes bridge number {n} for repairs") for n in range(8)]
    czech = item("Zastupitelstvo v pondělí rozhodlo o uzavření starého mostu")
    assert articles(rss(*english, czech, head="<language>en</language>"))[-1].lang == "cs"


def test_a_servers_warning_before_a_feed_costs_nothing(caplog):
    assert len(gather(FILES / "notice-before-feed.xml")[0].articles) == 2
    assert "Undefined index" in caplog.text
    assert len(articles("Warning: low disk\n" + rss(item("A")))) == 1


def test_a_page_that_quotes_a_feed_is_no_feed():
    assert articles(f"<html><body><pre>{rss(item('A'))}</pre></body></html>") == []


def test_a_videos_description_is_its_text(model):
    stories = find_stories(FILES / "youtube.xml").stories
    videos = [[member.article.url[-1] for member in story.members] for story in stories]
    assert videos == [["1", "2"], ["3"]]
