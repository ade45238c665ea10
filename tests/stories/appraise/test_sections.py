"""Every story has a section, by its headlines and by what its publishers have stated."""

import json
import re
from pathlib import Path

import pytest

import shluk
from shluk import Article, ShlukError
from shluk.stories.appraise.stated import is_stated_opinion, stated_sections
from tests import newsroom
from tests.samples import read_rows, write_rows

VAGUE = "A long evening in Kamyk"


@pytest.mark.parametrize(
    ("given", "sections"),
    [
        ({"url": "https://a.example/Sport/2024/dam"}, "sport"),
        ({"url": "https://sport.a.example/dam"}, "sport"),
        ({"url": "https://a.example/esteri/dam/"}, "politics society"),
        ({"url": "https://a.example/world/business/dam"}, "business"),
        ({"url": "https://a.example/dam/sport?from=/culture/x"}, ""),
        ({"categories": ("Kamyk", "Životní styl")}, "lifestyle"),
        ({"feed": "https://a.example/rss/wirtschaft.xml"}, "business"),
        ({"feed": "https://a.example/rss/sport", "categories": ("Kultur",)}, "culture"),
        ({"feed": "/home/sport/news.xml"}, ""),
        ({"categories": ("News > Business; Markets",)}, "business"),
        ({"groups": ("Tech",)}, "technology"),
    ],
)
def test_an_address_or_a_category_states_a_section(given, sections):
    assert stated_sections(Article(**given)) == set(sections.split())


@pytest.mark.parametrize(
    ("given", "is_opinion"),
    [
        ({"url": "https://a.example/idees/2024/dam"}, True),
        ({"categories": ("News > Komentáře",)}, True),
        ({"title": "Tribune | Il faut sauver le barrage", "source": "Le Matin"}, True),
        ({"title": "The dam must stay - Opinion"}, True),
        ({"title": "Opinion polls favour the dam"}, False),
        ({"url": "https://a.example/news/comment"}, False),
        ({"url": "https://tribune.com.example/story/dam"}, False),
        ({"url": "https://editorial.a.example/article/dam"}, False),
        ({"title": "The dam has burst - Tribune", "source": "TRIBUNE"}, False),
    ],
)
def test_a_label_marks_an_opinion_but_a_publishers_name_does_not(given, is_opinion):
    assert is_stated_opinion(Article(**given)) == is_opinion


@pytest.mark.parametrize("section", ["sport", "business"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.xml",
            "<rss><channel><item><title>T</title><category>S</category></item></channel></rss>",
        ),
        ("a.atom", '<feed><entry><title>T</title><category term="S"/></entry></feed>'),
        ("a.json", '{"version": "jsonfeed", "items": [{"title": "T", "tags": ["S"]}]}'),
        ("a.csv", "Titulek;Rubrika\nT;S"),
        ("a.jsonl", '{"title": "T", "category": ["top", "S"]}'),
    ],
)
def test_a_category_settles_a_vague_headline_in_every_format(name, text, section):
    for mark, value in (("T", VAGUE), ("S", section.title())):
        text = re.sub(rf"\b{mark}\b", value, text)
    Path(name).write_text(text, encoding="utf-8")
    assert [story.section for story in shluk.find_stories(name, method="ngrams").stories] == [
        section
    ]


def test_headlines_alone_give_the_section(model):
    result = shluk.find_stories(newsroom.articles())
    found = {
        story.members[0].article.id.partition("-")[0]: story.section for story in result.stories
    }
    assert found == {
        "quake": "society",
        "cabinet": "politics",
        "arrest": "society",
        "rates": "business",
        "final": "sport",
        "album": "culture",
        "stars": "lifestyle",
    }
    assert result.affairs[0].section == "society"


def test_the_filter_keeps_whole_stories_of_those_sections(model, run):
    rows = [{"id": a.id, "title": a.title, "lang": a.lang} for a in newsroom.articles()]
    run("stories", write_rows("in.jsonl", rows), "--section", "Sport, business", "--out", "o.jsonl")
    kept = {row["id"]: row["section"] for row in read_rows("o.jsonl")}
    assert kept == {a.id: "sport" for a in newsroom.articles("final")} | {
        a.id: "business" for a in newsroom.articles("rates")
    }
    run("stories", "in.jsonl", "--section", "all", "--out", "o.json")
    everything = json.loads(Path("o.json").read_text(encoding="utf-8"))
    assert sum(story["size"] for story in everything["stories"]) == len(rows)


def test_an_unknown_section_is_refused_with_the_known_ones():
    with pytest.raises(ShlukError, match=r"“sports”.*politics, society"):
        shluk.find_stories(newsroom.articles(), section="sports")
