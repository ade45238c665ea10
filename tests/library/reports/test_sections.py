"""A library's sections, headlines of a chosen time, and the parts of a briefing that only a library has."""

import json
import re
import shutil
from datetime import timedelta

import pytest

import shluk
from shluk import Filters, Library
from shluk.stories.write.briefing import briefing_json
from tests import newsroom
from tests.newsroom import START, heads, story_of
from tests.samples import FIXTURES
from tests.web_client import client_of


@pytest.fixture
def library(model):
    with Library("news.db", lang="en") as opened:
        opened.add(newsroom.articles())
        yield opened


def test_it_files_and_briefs_as_one_run_does(library):
    result = shluk.find_stories(newsroom.articles(), lang="en")

    def filed(stories):
        return [(story.title, story.section) for story in stories]

    assert filed(library.stories().stories) == filed(result.stories)
    of_library, of_run = library.brief(), shluk.brief(result)
    assert [item.title for item in of_library.items] == [item.title for item in of_run.items]
    assert heads(of_library.also) == heads(of_run.also)


def test_the_section_filters_every_interface(library, run):
    sport, client = Filters(section="sport"), client_of(library.path)
    (story,) = library.stories(sport).stories
    assert [affair.id for affair in library.affairs(sport)] == [story.affair]
    assert {hit.story.id for hit in library.search("Lyon", sport, words=True)} == {story.id}
    assert len({hit.story.id for hit in library.search("Lyon", words=True)}) == 2
    assert [row["id"] for row in client.get("/api/stories?section=sport").json["stories"]] == [
        story.id
    ]
    printed = run("brief", "--json", "--section", "sport", "--library", library.path).stdout
    assert [item["id"] for item in json.loads(printed)["items"]] == [story.affair]
    assert not library.has_briefed
    page = client.get("/?section=sport").text
    assert re.findall(r'section=(\w+)" aria-current', page.partition("Sections")[2]) == ["sport"]
    assert len(set(re.findall(r'href="/\?section=(\w+)', page))) == 8
    assert ("Sparta" in page, "Crete" in page) == (True, False)
    assert client.get("/api/stories?section=gossip").status_code == 400


def test_a_watch_list_alerts_only_within_its_section(model):
    with Library("news.db") as library:
        library.add(newsroom.articles("rates"))
        library.save_search("Lyon", "Lyon", Filters(section="sport"), words=True)
        alerts = library.add(newsroom.articles("arrest", "final")).alerts
    assert [alert.content["story"]["section"] for alert in alerts] == ["sport"]


def test_a_storys_headline_is_of_the_time_asked_for(library):
    early = Filters(until=(START + timedelta(hours=2)).isoformat())
    assert library.headlines()[0].title == "Strong earthquake on Crete kills 40 people"
    titles = [story.title for story in library.headlines(early)]
    assert "Strong earthquake on Crete kills 12 people" in titles
    assert not any("40" in text for s in library.headlines(early) for text in s.headlines.values())
    assert not any("40" in affair.title for affair in library.affairs(early))


def test_a_briefing_has_each_watch_lists_hits_of_its_time(library):
    library.save_search("Stars", "horoscope", words=True)
    library.save_search("Moon", "eclipse", words=True)
    moon, stars = library.brief().watched
    assert (moon.count, moon.links) == (0, ())
    assert (stars.count, [story_of(line) for line in stars.links]) == (2, ["stars"])
    assert stars.links[0].lang == "en"
    later = library.brief(Filters(since=(START + timedelta(hours=4)).isoformat()))
    assert [found["count"] for found in briefing_json(later)["watch_lists"]] == [0, 0]


def test_the_owners_name_labels_an_item(library):
    library.rename(library.brief().items[0].affair, "Our quake file")
    assert library.brief().items[0].label == "Our quake file"


def test_the_download_has_the_order_and_the_drops_of_the_page(library):
    client, briefing = client_of(library.path), library.brief()
    first, second, third, fourth = (item.key for item in briefing.items)
    query = f"order={third}&order={first}&drop={second}&drop={briefing.also[0].key}"
    (address,) = re.findall(
        r'href="(/export/briefing.json[^"]+)"', client.get(f"/brief?{query}").text
    )
    downloaded = json.loads(client.get(address.replace("&amp;", "&")).data)
    assert [item["links"][0]["id"] for item in downloaded["items"]] == [third, first, fourth]
    assert [item["id"] for item in downloaded["also"]] == [briefing.also[1].affair]


def test_an_older_library_gets_sections_and_keeps_what_its_watch_lists_know():
    with Library(shutil.copy(FIXTURES / "format-4/library.db", "old.db"), offline=True) as library:
        sport = library.stories(Filters(section="sport")).stories
        assert any("Sparta" in headline for story in sport for headline in story.headlines.values())
        topics = library._file.column("SELECT id FROM alert_topics")
        library.save_search("Another", "Kamyk", words=True)
        assert len(topics) > 1
        assert set(topics) < set(library._file.column("SELECT id FROM alert_topics"))
        assert library.brief(Filters("all")).items


def test_the_download_is_the_page_that_was_shown_whatever_comes_later(model):
    with Library("news.db", lang="en") as library:
        library.add(newsroom.articles("rates", "final"))
        client = client_of(library.path)
        (address,) = re.findall(r'href="(/export/briefing.md[^"]+)"', client.get("/brief").text)
        library.add(newsroom.articles("quake"))
    page = client.get(address).text
    assert ("Norway" in page, "Crete" in page) == (True, False)
    assert "Norway" in client.get(f"/brief?{address.partition('?')[2]}").text
    assert "Crete" in client.get("/export/briefing.md").text
    assert client.get("/export/briefing.md?edition=gone").status_code == 404


def test_a_partly_pruned_time_is_not_compared_with(library):
    period = Filters(since=(START + timedelta(hours=4)).isoformat())
    assert library.brief(period).volumes.before
    library.prune(START + timedelta(hours=3))
    assert not library.brief(period).volumes.before
