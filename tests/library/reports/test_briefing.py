"""A briefing says the same from a library as from one run, and all that it says is true."""

import json
import random
import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

import shluk
from shluk import Article, Filters
from tests import mornings
from tests.library.helpers import later, opened
from tests.samples import NO_MODEL_OFFLINE, SAMPLE_NEWS, gather, news
from tests.web_client import client_of


@pytest.fixture
def filled():
    with opened() as library:
        library.add(mornings.articles())
        yield library


def of_one_run(articles, **options):
    return shluk.brief(shluk.find_stories(articles, method="ngrams"), **options)


def story_of(item):
    return item.links[0].member.article.id.partition("-")[0]


def facts(briefing):
    return [
        (i.title, i.trend, i.languages, i.latest.member.article.id, i.activity)
        for i in briefing.items
    ]


def test_each_item_is_marked_by_its_counts(filled):
    briefing = filled.brief()
    trends = {
        story_of(i): (i.trend.status, i.trend.now.size, i.trend.before.size) for i in briefing.items
    }
    assert trends == {
        "dam": ("growing", 5, 1),
        "comet": ("new", 4, 0),
        "closing": ("new", 1, 0),
        "tram": ("fading", 1, 4),
    }
    assert {*list(trends)[:2]} == {"dam", "comet"}
    assert (briefing.volumes.now, briefing.volumes.before) == (11, 6)
    (dam,) = (item for item in briefing.items if story_of(item) == "dam")
    assert dam.latest.member.article.id == "dam-Herald"
    assert len(dam.links) == 1  # its other reports say the same
    assert (sum(dam.activity[:12]), sum(dam.activity[12:])) == (1, 5)


def test_one_run_in_any_order_agrees_with_the_library(filled):
    shuffled = random.Random(0).sample(mornings.articles(), len(mornings.articles()))
    assert facts(of_one_run(shuffled)) == facts(filled.brief())


def test_headlines_are_in_the_first_reading_language_that_has_one(filled, run):
    printed = run("brief", "--json", "--lang", "cs,de", "--library", filled.path).stdout
    served = client_of(filled.path).get("/api/brief?since=24h&read=cs,de").json
    for items in (json.loads(printed)["items"], served["items"]):
        heads = {
            item["links"][0]["id"].partition("-")[0]: item["links"][0]["lang"] for item in items
        }
        assert heads == {"dam": "cs", "comet": "de", "closing": "en", "tram": "cs"}
    stories = shluk.find_stories(mornings.articles(), method="ngrams", lang="Czech, de").stories
    assert [story.title_lang for story in stories[:3]] == ["cs", "cs", "de"]


def test_the_next_briefing_starts_where_the_last_ended(filled, run):
    def stories(*options):
        items = json.loads(run("brief", "--json", "--library", filled.path, *options).stdout)[
            "items"
        ]
        return [item["links"][0]["id"].partition("-")[0] for item in items]

    first = stories()
    assert stories() == []
    assert stories("--again") == first
    filled.add([*later(mornings.articles("opening"), 2), *later(mornings.articles("closing"), 0.5)])
    assert stories("--since", "1h") == stories("--source", "Post") == ["closing"]
    assert sorted(stories("--section", "all")) == ["closing", "opening"]


def test_the_web_page_moves_on_only_when_it_is_marked_read(filled):
    client = client_of(filled.path)
    page = client.get("/brief").text
    shown = dict(re.findall(r'name="(since|until)" value="(\d[^"]+)"', page))
    filled.add(later(mornings.articles("opening"), 2))
    assert len(client.get("/api/brief").json["items"]) > 1
    client.post("/api/brief/read", data=shown)
    assert [item["latest"]["id"] for item in client.get("/api/brief").json["items"]] == [
        "opening-Listy+2"
    ]


def test_undated_articles_are_counted_as_left_out_unless_all_are(filled):
    filled.add(Article("x", "Undated gossip", lang="en"))
    assert (filled.brief().volumes.undated, len(filled.brief().items)) == (1, 4)
    undated = of_one_run([replace(a, date=None) for a in mornings.articles()], section="all")
    assert [item.trend.status for item in undated.items] == ["new"] * 5


def test_a_past_time_leaves_out_what_came_later(filled):
    until = (mornings.END - timedelta(hours=24)).isoformat()
    items = filled.brief(Filters(until=until, section="all")).items
    sizes = {story_of(item): item.trend.now.size for item in items}
    assert sizes == {"tram": 4, "dam": 1, "opening": 1}


def test_the_html_needs_nothing_that_mail_strips(filled):
    shluk.write_briefing(filled.brief(), "brief.html")
    page = Path("brief.html").read_text(encoding="utf-8")
    assert not re.search(r"<(style|script|svg|img|link|b>)|var\(", page)
    assert "&lt;b&gt;comet" in page


def test_ten_items_from_a_file_fit_on_a_page(model, run):
    run("brief", SAMPLE_NEWS, "--since", "all", "--out", "brief.md")
    lines = Path("brief.md").read_text(encoding="utf-8").splitlines()
    assert sum(bool(re.match(r"## \d", line)) for line in lines) == 10
    assert len(lines) < 150


def test_a_briefing_in_a_folder_of_inputs_is_not_read_as_news(run):
    Path("news").mkdir()
    Path("news/demo.jsonl").write_bytes(SAMPLE_NEWS.read_bytes())
    for name in ("b.md", "b.json", "b.html", "b.md"):
        run("brief", "news", "--out", f"news/{name}", *NO_MODEL_OFFLINE)
    assert [len(harvest.articles) for harvest in gather("news")] == [len(news())]


def test_articles_that_come_late_are_in_the_next_briefing():
    with opened() as library:
        library.add(mornings.articles("dam", "closing"))
        library.mark_briefed(library.brief())
        library.add(mornings.articles("comet"))
        assert story_of(library.brief().items[0]) == "comet"


def test_a_filter_chooses_items_and_changes_no_count(filled):
    whole = {item.affair: item.trend for item in filled.brief().items}
    chosen = filled.brief(Filters(source="Listy")).items
    assert [story_of(item) for item in chosen] == ["dam", "tram"]
    assert all(item.trend == whole[item.affair] for item in chosen)
