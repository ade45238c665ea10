"""The files that stories are written to."""

import csv
import json
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import pytest
from lxml import etree, html

import shluk
from shluk import Article, find_stories, write_stories
from tests.contract.keys import ARTICLE_ROW
from tests.samples import SAMPLE_NEWS, news, read_rows, write_rows
from tests.stories.reports import NOON

HOSTILE = '=1+1 <script>alert("x")</script> \x1b[31m [a](b)'


def test_the_json_says_why_and_ranks_by_breadth(model, run):
    run("stories", SAMPLE_NEWS, "--lang", "cs", "--out", "out.json")
    stories = json.loads(Path("out.json").read_text(encoding="utf-8"))["stories"]
    quake = stories[0]
    assert quake["title"].startswith("Krétu")
    assert stories[-1]["size"] == 1
    ids = {article["id"] for article in quake["articles"]}
    assert len(ids) == 6
    for article in quake["articles"]:
        assert article["why"]["nearest"] in ids - {article["id"]}
        assert article["why"]["hours_apart"] > 0
    assert any("Heraklion" in article["why"]["shared_names"] for article in quake["articles"])
    assert any(story["related"] for story in stories)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.json"])
def test_results_read_back(name):
    written_fields = attrgetter("id", "title", "lang", "date", "date_exact", "url", "source")
    articles = [*news("ariane"), Article("x", '\'=2, "so"', lang="en", date=NOON, date_exact=False)]
    write_stories(find_stories(articles, method="ngrams"), name)
    again = find_stories(name, method="ngrams")
    back = [member.article for story in again.stories for member in story.members]
    assert set(map(written_fields, back)) == set(map(written_fields, articles))


def test_rows_have_the_contracts_keys_and_ignore_the_gold(run):
    rows = [
        {"id": "a", "title": "Dam opens", "story": "1"},
        {"id": "a", "text": "Chess record", "story": "1"},
        {},
    ]
    piped = write_rows("in", rows).read_text(encoding="utf-8")
    run("stories", "-", "--method", "ngrams", "--out", "out.jsonl", stdin=piped)
    found = read_rows("out.jsonl")
    assert [list(row) for row in found] == [ARTICLE_ROW] * 3
    assert len({row["id"] for row in found}) == 3
    assert len({row["story"] for row in found}) == 3


def hostile_file(suffix):
    hostile = Article("a", HOSTILE, url="javascript:alert(1)", source=HOSTILE, lang="en")
    result = find_stories([hostile, replace(hostile, id="b")], method="ngrams")
    write_stories(result, f"out.{suffix}")
    return Path(f"out.{suffix}")


@pytest.mark.parametrize("suffix", ["html", "csv", "md", "atom"])
def test_no_file_holds_a_terminals_escape_code(suffix):
    written = hostile_file(suffix).read_text(encoding="utf-8")
    assert "=1+1" in written
    assert "\x1b" not in written


def test_the_terminal_gets_no_escape_code_from_a_title(run):
    # Not a colour code, which click itself takes out of what goes to a pipe.
    rows = write_rows("in.jsonl", [{"title": "=1+1 \x1b]0;a window title\x07"}])
    said = run("stories", rows, "--method", "ngrams").output
    assert "=1+1" in said
    assert "\x1b" not in said


def test_hostile_text_stays_text_in_html():
    report = html.parse(hostile_file("html"))
    assert '<script>alert("x")</script>' in report.getroot().text_content()
    assert not report.xpath("//script | //*[starts-with(@href, 'javascript')] | //*[@src]")


def test_hostile_text_is_no_formula_in_csv():
    row = next(csv.DictReader(hostile_file("csv").read_text(encoding="utf-8").splitlines()))
    assert row["title"].startswith("'=1+1")


def test_hostile_text_is_no_markup_in_markdown():
    written = hostile_file("md").read_text(encoding="utf-8")
    assert r"\<script\>" in written
    assert r"\[a\](b)" in written


def test_hostile_text_stays_text_in_atom():
    content = etree.parse(hostile_file("atom")).findtext(".//{*}content")
    assert "&lt;script&gt;" in content
    assert "<script>" not in content


@pytest.mark.parametrize("suffix", ["md", "html"])
@pytest.mark.parametrize(("source", "is_named"), [("Post", True), ("", False)])
def test_a_first_report_is_shown_only_with_its_publisher(run, suffix, source, is_named):
    rows = [{"title": f"Dam {n}", "date": f"2024-06-03T0{n}:00Z", "source": source} for n in (1, 2)]
    options = ["--method", "ngrams", "--stories", 1, "--out", f"out.{suffix}"]
    run("stories", write_rows("in.jsonl", rows), *options)
    assert ("first: " in Path(f"out.{suffix}").read_text(encoding="utf-8").lower()) == is_named


def test_an_atom_link_is_a_valid_address():
    article = shluk.Article(
        title="Ferry strike", url="https://example.org/a b|c?d=%C3%A9#top", lang="en"
    )
    shluk.write_stories(shluk.find_stories([article], method="ngrams"), "feed.atom")
    assert (
        b'<link href="https://example.org/a%20b%7Cc?d=%C3%A9#top"/>'
        in Path("feed.atom").read_bytes()
    )
