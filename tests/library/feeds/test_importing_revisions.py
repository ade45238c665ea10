"""What a library stores when an article, its id or its address comes again."""

from urllib.parse import urlsplit

import pytest

from shluk import Library
from tests.library.helpers import stored
from tests.samples import FAST, FILES, item, rss, write

QUAKE = "Earthquake kills 12 people in Turkey"
FLOOD = "Flood kills 12 people in Spain"


@pytest.fixture
def library():
    with Library("library.db", method="ngrams", fetch=FAST) as opened:
        yield opened


def titles(library):
    return sorted(
        member.article.title for story in library.stories().stories for member in story.members
    )


def table(name, title, url, date):
    return write(
        name, f"id,title,url,date,source\nA-1,{title},{url},{date},{urlsplit(url).hostname or ''}"
    )


@pytest.mark.parametrize("second_name", ["march.csv", "november.csv"])
@pytest.mark.parametrize(
    ("urls", "dates"),
    [
        (["https://example.org/1", "https://example.org/2"], ["2024-03-05", "2024-11-01"]),
        (["https://example.org/1", "https://example.org/2"], ["2024-03-05", "2024-03-05"]),
        (["https://example.org/1", "https://example.org/2"], ["", ""]),
        (
            ["https://a.example/1", "https://b.example/1"],
            ["2024-03-05T09:00Z", "2024-03-05T09:00Z"],
        ),
        (["", ""], ["2024-03-05", "2024-11-01"]),
        (["", ""], ["", ""]),
    ],
)
def test_a_reused_id_overwrites_nothing(library, second_name, urls, dates):
    library.add(table("march.csv", QUAKE, urls[0], dates[0]))
    assert library.add(table(second_name, FLOOD, urls[1], dates[1])).new == 1
    assert titles(library) == [QUAKE, FLOOD]


@pytest.mark.parametrize("url", ["", "https://example.org/1"])
def test_a_row_that_is_corrected_in_its_own_file_is_updated(library, url):
    library.add(table("news.csv", QUAKE, url, "2024-03-05"))
    assert library.add(table("news.csv", QUAKE.replace("12", "20"), url, "2024-03-05")).updated == 1


@pytest.mark.parametrize(("day", "count"), [("5 Mar", 1), ("1 Nov", 2)])
def test_in_a_feed_a_guid_carries_a_new_address_but_not_a_new_day_too(library, server, day, count):
    for title, date in ((QUAKE, "5 Mar"), (f"{QUAKE} today", day)):
        entry = item(
            title,
            guid="7",
            link=f"https://example.org/{len(title)}",
            pubDate=f"{date} 2024 09:00 GMT",
        )
        library.add(server.serve("/feed", rss(entry)))
    assert len(titles(library)) == count


@pytest.mark.parametrize("parameter", [b"utm_campaign", b"visit"])
def test_changed_tracking_makes_no_new_article(library, server, parameter):
    first, second = (
        (FILES / f"tracking-{name}.xml").read_bytes().replace(b"utm_campaign", parameter)
        for name in ("first", "second")
    )
    library.add(server.serve("/feed", first))
    server.serve("/feed", second)
    assert library.poll().new == 0
    assert [story.size for story in library.stories().stories] == [1]


def test_a_correction_is_recognised_though_its_tracking_changed(library, server):
    for title, campaign in (("Fire", "a"), ("Big blaze", "b")):
        added = library.add(
            server.serve("/feed", rss(item(title, link=f"https://example.org/7?utm_id={campaign}")))
        )
    assert added.updated == 1
    assert titles(library) == ["Big blaze"]


def test_a_template_that_shows_only_later_makes_no_duplicates(library):
    entries = [
        item(
            title,
            description=f"{text}. Read the rest on our site",
            pubDate=f"{day} Mar 2024 09:00 GMT",
        )
        for day, (title, text) in enumerate(
            [(QUAKE, "It shook"), (FLOOD, "Rain fell"), ("Bees", "They dance")], 1
        )
    ]
    library.add(write("feed.xml", rss(*entries[:2])))
    assert library.add(write("feed.xml", rss(*entries))).new == 1


def test_a_corrected_headline_updates_its_article(library, server):
    live = [item(f"Live {n}", guid=f"live{n}", link="https://example.org/live") for n in range(2)]
    first = item("Fire", guid="/7-fire", link="https://example.org/7")
    corrected = item("Big fire", guid="/7-big-fire", link="https://example.org/7")
    library.add(server.serve("/feed", rss(first, *live)))
    server.serve("/feed", rss(corrected, *live))
    assert library.poll().updated == 1
    assert library.poll().known == 3
    assert [(article.title, article.earlier_titles) for article in stored(library)] == [
        ("Big fire", ("Fire",)),
        ("Live 0", ()),
        ("Live 1", ()),
    ]


def test_a_reused_address_is_a_new_article(library, server):
    for title, month in (("Flood hits Brno", "Jun"), ("Election results", "Sep")):
        entry = item(title, guid=month, link="https://example.org/live", pubDate=f"3 {month} 2024")
        library.add(server.serve("/feed", rss(entry)))
    assert len(stored(library)) == 2


def test_a_guid_shared_by_all_items_never_overwrites(library, server):
    def serve_days(days):
        entries = [item(f"News of day {n}", guid=0, link=f"https://example.org/{n}") for n in days]
        return server.serve("/feed", rss(*entries))

    library.add(serve_days(range(10)))
    for days in (range(5, 12), [12]):
        serve_days(days)
        library.poll()
    assert len(stored(library)) == 13
