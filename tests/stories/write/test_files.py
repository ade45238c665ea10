"""The files that stories are written to."""

import csv
import json
from pathlib import Path

import pytest
from lxml import etree, html

from shluk import Article, find_stories, write_stories
from shluk.paths import DEMO_NEWS
from shluk.stories.write.files import COLUMNS
from tests.samples import news, read_rows, write_rows
from tests.stories.reports import NOON

HOSTILE = '=1+1 <script>alert("x")</script> \x1b[31m [a](b)'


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
