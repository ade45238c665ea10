"""What is said about a story, and that it does not mislead."""

import csv
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from lxml import etree, html

from shluk import Article, find_stories, write_stories
from shluk.paths import DEMO_NEWS
from shluk.stories.describe.story import Candidate, describe
from shluk.stories.write.files import COLUMNS
from tests.samples import FAST, PROSE, item, news, page, read_rows, rss, write, write_rows

NOON = datetime(2024, 6, 3, 12, tzinfo=UTC)
HOSTILE = '=1+1 <script>alert("x")</script> \x1b[31m [a](b)'


def story_of(*articles, lang="en"):
    return describe(
        "s1", [Candidate(replace(a, id=str(n)), 1, 1) for n, a in enumerate(articles)], lang
    )


def report(source, hours=0, **fields):
    return Article(
        **{"title": f"By {source}", "lang": "en", **fields},
        source=source,
        date=NOON + timedelta(hours=hours),
    )


@pytest.mark.parametrize(
    ("articles", "first"),
    [
        ([report("A", 1), report("B")], "B"),
        ([report("A", 1), report("B", -12, date_exact=False)], "A"),
        ([report("A", 1), report("B", -90, date_exact=False)], None),
        ([report("A"), report("B")], None),
        ([report("A", date_exact=False)], None),
    ],
)
def test_first_rests_on_exact_times(articles, first):
    assert getattr(story_of(*articles).first, "source", None) == first


def test_copies_of_a_wire_text_count_once():
    story = story_of(
        report("A", text=PROSE),
        report("B", 1, text=f"(wire) {PROSE} More."),
        report("C", 2, text="Own words."),
    )
    assert (story.size, story.languages.counts, story.publishers) == (
        3,
        {"en": 2},
        {"A": 1, "C": 1},
    )
    assert [member.copy_of for member in story.members] == ["", "0", ""]


def test_35_names_and_words_are_in_the_readers_language_without_repeats():
    story = story_of(*news("elbe-flood", "fire-brno"), lang="de")
    assert story.title.startswith("Elbe-Hochwasser")
    quake = story_of(*news("quake-crete"))
    assert "Heraklion" in quake.names and "earthquake" in quake.words
    assert not {"Erdbeben", "séisme", "earthquakes", "Crete"} & set(quake.words)


def test_37_japanese_and_arabic_stories_get_short_words():
    japanese = story_of(
        *(
            Article(title=t, lang="ja")
            for t in ["北海道で強い地震、津波の心配なし", "地震で新幹線が停止"]
        ),
        lang="ja",
    )
    arabic = story_of(
        *(
            Article(title=t, lang="ar")
            for t in ["زلزال قوي يضرب المغرب 2024", "ضحايا زلزال المغرب"]
        ),
        lang="ar",
    )
    assert japanese.words[0] == "地震" and set(arabic.words[:2]) == {"زلزال", "المغرب"}


def test_only_a_healthy_feed_that_reaches_back_is_silent(server):
    def feed(lang, title, day):
        body = rss(
            item(title, pubDate=f"0{day} Jun 2024 09:00 GMT"), head=f"<language>{lang}</language>"
        )
        return server.serve(f"/{lang}", body)

    addresses = {
        "en": feed("en", "Dam opens", 3),
        "de": feed("de", "Spargel", 2),
        "fr": feed("fr", "Baguette", 4),
        "it": server.url("/gone"),
    }
    outlines = "".join(
        f'<outline text="G{lang}"><outline language="{lang}" xmlUrl="{url}"/></outline>'
        for lang, url in addresses.items()
    )
    (story,) = find_stories(
        write("all.opml", f"<opml><body>{outlines}</body></opml>"),
        method="ngrams",
        allow_private=True,
        fetch=FAST,
        match="DAM",
    ).stories
    assert (story.languages.silent, story.languages.unknown) == (("de",), ("fr", "it"))
    assert (story.groups.counts, story.groups.silent, story.groups.unknown) == (
        {"Gen": 1},
        ("Gde",),
        ("Gfr", "Git"),
    )


def test_the_json_says_why_and_ranks_by_breadth(model, run):
    run("stories", DEMO_NEWS, "--lang", "cs", "--out", "out.json")
    stories = json.loads(Path("out.json").read_text())["stories"]
    assert stories[0]["title"].startswith("Krétu") and stories[-1]["size"] == 1
    ids = {article["id"] for article in stories[0]["articles"]}
    assert all(
        a["why"]["nearest"] in ids and a["why"]["hours_apart"] > 0 for a in stories[0]["articles"]
    )
    assert any("Heraklion" in a["why"]["shared_names"] for a in stories[0]["articles"])
    assert any(story["related"] for story in stories)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.json"])
def test_results_read_back(name):
    articles = [*news("ariane"), Article("x", '\'=2, "so"', lang="en", date=NOON, date_exact=False)]
    write_stories(find_stories(articles, method="ngrams"), name)
    back = [m.article for s in find_stories(name, method="ngrams").stories for m in s.members]
    facts = [
        {(a.id, a.title, a.lang, a.date, a.date_exact, a.url, a.source) for a in some}
        for some in (articles, back)
    ]
    assert facts[0] == facts[1]


def test_rows_have_the_contracts_keys_and_ignore_the_gold(run):
    rows = [
        {"id": "a", "title": "Dam opens", "story": "1"},
        {"id": "a", "text": "Chess record", "story": "1"},
        {},
    ]
    run(
        "stories",
        "-",
        "--method",
        "ngrams",
        "--out",
        "out.jsonl",
        stdin=write_rows("in", rows).read_text(),
    )
    found = read_rows("out.jsonl")
    assert [tuple(row) for row in found] == [COLUMNS] * 3
    assert len({row["id"] for row in found}) == len({row["story"] for row in found}) == 3


def test_hostile_text_stays_text(run):
    result = find_stories(
        [
            Article(f"h{n}", HOSTILE, url="javascript:alert(1)", source=HOSTILE, lang="en")
            for n in range(2)
        ],
        method="ngrams",
    )
    for suffix in ("html", "csv", "md", "atom"):
        write_stories(result, f"out.{suffix}")
        assert "\x1b" not in Path(f"out.{suffix}").read_text()
    report_page = html.parse("out.html")
    assert not report_page.xpath("//script | //*[starts-with(@href, 'javascript')] | //*[@src]")
    assert next(csv.DictReader(Path("out.csv").read_text().splitlines()))["title"].startswith(
        "'=1+1"
    )
    assert r"\<script\>" in Path("out.md").read_text() and r"\[a\](b)" in Path("out.md").read_text()
    assert "<script>" not in etree.parse("out.atom").findtext(".//{*}content")
    assert (
        "\x1b"
        not in run(
            "stories", write_rows("in.jsonl", [{"title": HOSTILE}]), "--method", "ngrams"
        ).output
    )


def test_time_filters_keep_undated_articles():
    articles = [
        report("A", -48),
        report("B"),
        report("C", 48),
        Article(title="Undated", source="D"),
    ]
    result = find_stories(articles, method="ngrams", since="2024-06-03", until="2024-06-03")
    assert {m.article.source for s in result.stories for m in s.members} == {"B", "D"}


def test_full_text_replaces_a_thin_lead(server):
    article = Article("a", "Bread", url=server.serve("/a", page("Bread")))
    (story,) = find_stories(article, method="ngrams", full_text=True, allow_private=True).stories
    assert "Feed the starter" in story.members[0].article.text
