"""A dossier says the same through every interface, and each of its figures is true."""

import html
import json
import random
import re
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

import shluk
from shluk import Article, Filters
from shluk.errors import NotFoundError, UsageError
from shluk.stories.write.dossier import dossier_json
from tests import mornings
from tests.library.helpers import opened
from tests.samples import DEMO_NEWS, read_rows
from tests.web_client import client_of

ANYTHING = "dam OR tram OR comet OR quiz OR choir"


@pytest.fixture
def filled():
    with opened() as library:
        library.add(mornings.articles())
        yield library


def ids(tally):
    return [line.member.article.id for line in tally.lines]


def test_the_demos_flood_is_told_event_by_event(library):
    library.add(DEMO_NEWS)
    library.reading_language = "en"
    flood = library.dossier(library.story(library.search('"Hřenska"')[0].story.id).affair)
    gold = {row["id"]: row["story"] for row in read_rows(DEMO_NEWS)}
    told = [gold[one.line.member.article.id] for one in flood.developments]
    assert sorted(told) == sorted({gold[id_] for id_ in ids(flood.articles)})
    for one, event in zip(flood.developments, told, strict=True):
        assert {gold[id_] for id_ in ids(one.reports)} == {event}
        reporting = {row["lang"] for row in read_rows(DEMO_NEWS) if row["story"] == event}
        assert reporting.isdisjoint(one.skipped)
        assert (one.line.lang == "en") == ("en" in reporting)
    assert any(one.skipped for one in flood.developments)
    assert [step.first.day for step in flood.steps if not step.texts] == [14]
    assert {"Elbe", "Dresden"} <= {name.name for name in flood.names}


def test_a_development_has_its_own_articles_time_and_link(filled):
    made = filled.dossier(ANYTHING, words=True)
    given = {article.id: article for article in mornings.articles()}
    for one in dossier_json(made)["developments"]:
        article = given[one["id"]]
        assert (one["url"], one["date"]) == (article.url, f"{article.date:%Y-%m-%dT%H:%M:%SZ}")
    times = [one.line.member.article.date for one in made.developments]
    assert len(times) > 1
    assert times == sorted(times)
    assert len(filled.dossier(ANYTHING, top=1, words=True).developments) == 1


def test_a_share_is_of_the_languages_own_output(filled):
    made = filled.dossier("dam", words=True)
    shares = [
        {lang: (len(part.texts), part.output) for lang, part in step.languages.items()}
        for step in made.steps
    ]
    assert shares == [
        {"en": (2, 2), "de": (0, 0), "cs": (0, 1)},
        {"en": (1, 4), "de": (2, 4), "cs": (1, 1)},
    ]
    assert made.languages["en"].share == 0.5


@pytest.mark.parametrize(
    ("days", "unit"), [(5, "day"), (300, "week"), (2000, "month"), (9000, "year")]
)
def test_every_article_lies_in_the_timeline_once_and_the_figures_add_up(days, unit):
    chance = random.Random(days)

    def article(number):
        words = chance.sample(["dam", "lock", "weir", "gate", "river", "bank", "silt", "fish"], 4)
        time = mornings.END - timedelta(hours=chance.randrange(24 * days))
        return Article(
            id=f"n{number}",
            title=f"Orlik {' '.join(words)}",
            lang=chance.choice(["en", "de"]),
            source=chance.choice(["Post", "Times", ""]),
            url=f"https://a.example/{number}",
            date=time if number % 7 else None,
        )

    with opened() as library:
        library.add(map(article, range(40)))
        made = library.dossier("Orlik", words=True)
        assert client_of(library.path).get("/dossier?q=Orlik&words=1").status_code == 200
    texts = [line for line in made.articles.lines if not line.member.copy_of]
    listed = [line for part in made.stretches for _, told in part.rest for line in told.lines]
    listed += [one.line for part in made.stretches for one in part.developments]
    assert Counter(listed) == Counter(texts)
    assert (made.unit, len(made.articles)) == (unit, 40)
    assert sum(len(portion.texts) for portion in made.languages.values()) == len(texts)
    assert sum(len(step.texts) for step in made.steps) == sum(bool(line.day) for line in texts)
    assert all(later.first - step.last == timedelta(1) for step, later in pairwise(made.steps))
    assert all(len(p.texts) == p.output for step in made.steps for p in step.languages.values())
    reports = [id_ for one in made.developments for id_ in ids(one.reports)]
    assert len(reports) == len(set(reports))
    keys = [tally.key for tally in made.tallies()]
    assert len(keys) == len(set(keys))


def test_the_order_of_adding_changes_nothing(filled):
    with opened("other.db") as other:
        other.add(reversed(mornings.articles()))
        one, two = (dossier_json(each.dossier(ANYTHING, words=True)) for each in (filled, other))
    assert one == two


def test_filters_choose_the_articles_and_are_stated(filled, run):
    made = filled.dossier("dam", Filters(until="2024-06-03"), words=True)
    assert ids(made.articles) == ["dam-Post", "dam-Times"]
    assert [step.first for step in made.steps] == [date(2024, 6, 3)]
    printed = run("dossier", "dam", "--words", "--source", "Bote", "--library", filled.path).stdout
    assert "Filter: publisher Bote." in printed
    assert "Herald" not in printed


def test_a_language_skips_what_it_did_not_report_and_not_what_a_filter_hides(filled):
    def skipped(query, **filters):
        made = filled.dossier(query, Filters(**filters), words=True)
        return {lang for one in made.developments for lang in one.skipped}

    assert (skipped("comet"), skipped("dam", lang="en,de")) == ({"cs"}, set())


@pytest.mark.parametrize("day", [None, mornings.END])
def test_one_article_is_a_dossier_in_every_format(day):
    with opened() as library:
        library.add(Article(title="Dam opens?", date=day))
        made = library.dossier("S1")
    for name in 2 * ("d.md", "d.html", "d.json"):
        shluk.write_dossier(made, name)
        assert "Dam opens?" in Path(name).read_text(encoding="utf-8")
    assert len(made.developments) == 1


@pytest.mark.parametrize(
    ("subject", "since", "error", "message"),
    [
        ("", "", UsageError, "needs a subject"),
        ("a99", "", NotFoundError, "no affair a99"),
        ("s99", "", NotFoundError, "no story s99"),
        ('"zebra"', "", NotFoundError, "no article on"),
        ('"zebra', "", UsageError, "not closed"),
        ("s1", "2030-01-01", NotFoundError, "passes these filters"),
    ],
)
def test_an_empty_or_unknown_subject_is_explained_everywhere(
    filled, run, subject, since, error, message
):
    with pytest.raises(error, match=message):
        filled.dossier(subject, Filters(since))
    options, status = ("--since", since, "--library", filled.path), 1 + (error is UsageError)
    assert message in run("dossier", subject, *options, status=status).output
    client, asked = client_of(filled.path), {"q": subject, "since": since}
    assert message in client.get("/api/dossier", query_string=asked).json["error"]
    page = client.get("/dossier", query_string=asked).text
    assert message in page
    assert "That did not work" not in page


def test_every_interface_gives_the_same_dossier(filled, run):
    filled.save_search("Water", "dam", words=True)
    expected = json.loads(json.dumps(dossier_json(filled.dossier("dam", words=True))))
    client, library = client_of(filled.path), ("--library", filled.path)
    run("dossier", "dam", "--words", "--out", "d.json", *library)
    assert json.loads(Path("d.json").read_bytes()) == expected
    assert json.loads(run("dossier", "--saved", "Water", "--json", *library).stdout) == expected
    assert client.get("/api/dossier?q=dam&words=1").json == expected
    assert client.get("/export/dossier.json?q=dam&words=1").json == expected
    for page in ("/watch-lists", "/search?q=dam&words=1"):
        assert 'href="/dossier?q=dam&amp;words=1"' in client.get(page).text


def test_a_search_for_what_reads_like_an_id_opens_the_dossier_of_that_search(filled):
    filled.add(Article(title="Jam on the A1", lang="en"))
    client = client_of(filled.path)
    address = re.search(r'href="(/dossier\?[^"]+)"', client.get("/search?q=A1&words=1").text)[1]
    (article,) = client.get(f"/api{html.unescape(address)}").json["articles"]
    assert article["title"] == "Jam on the A1"


def test_each_figure_on_the_page_opens_that_many_articles(filled):
    client = client_of(filled.path)
    page = client.get("/dossier", query_string={"q": ANYTHING, "words": 1, "since": "45h"}).text
    figures = re.findall(r'class="figure" href="([^"]+)"[^>]*>(\d+)', page)
    assert len(figures) > 10
    for address, count in figures:
        assert client.get(html.unescape(address)).text.count('href="/stories/') == int(count)
    assert "<b>comet</b>" not in page


def test_the_file_stands_alone_and_each_figure_leads_to_that_many_articles(filled):
    shluk.write_dossier(filled.dossier(ANYTHING, words=True), "d.html")
    page = Path("d.html").read_text(encoding="utf-8")
    listed = Counter(" ".join(re.findall(r'<li class="(f[^"]+)"', page)).split())
    figures = re.findall(r'class="figure" href="#(\w+)"[^>]*>(\d+)', page)
    assert len(figures) > 10
    assert all(listed[anchor] == int(count) for anchor, count in figures)
    assert not re.search(r'<script|<link|src=|href="/|<b>comet', page)


def test_an_old_id_leads_to_the_merged_affairs_dossier(filled):
    kept, gone = (affair.id for affair in filled.affairs()[:2])
    filled.merge(kept, gone)
    assert filled.dossier(gone).subject.key == kept
    answer = client_of(filled.path).get(f"/affairs/{gone}?since=24h")
    assert answer.location == f"/affairs/{kept}?since=24h"


def test_markdown_has_at_most_25_headlines_of_a_long_matter():
    chance = random.Random(0)

    def reports(day):
        words = " ".join("".join(chance.choices("bcdfgklmaeiou", k=7)) for _ in range(5))
        for one in mornings.articles("comet"):
            title, time = f"Orlik court fines {words} {one.source}", one.date - timedelta(2 * day)
            yield replace(one, id=f"{day}{one.id}", url=f"{one.url}{day}", title=title, date=time)

    with opened() as library:
        library.add(one for day in range(40) for one in reports(day))
        made = library.dossier("Orlik", words=True)
    shluk.write_dossier(made, "d.md")
    links = Path("d.md").read_text(encoding="utf-8").count("](https://")
    assert 15 <= len(made.developments) < links <= 25


def test_a_large_affair_is_led_by_one_of_its_articles_in_the_chosen_time(filled, monkeypatch):
    filled.merge(*(affair.id for affair in filled.affairs()))
    (affair,) = filled.affairs()
    assert filled.leading_line(affair) is None
    monkeypatch.setattr("shluk.library.reports.dossier.LARGE_AFFAIR", 3)
    line = filled.leading_line(affair, Filters(until="2024-06-02"))
    assert line.member.article.id.startswith("tram-")
    assert line.member.article.headline in client_of(filled.path).get("/?until=2024-06-02").text


def test_an_opinion_piece_is_counted_but_is_no_development(library):
    reports = [
        ("Kestrel recalls baby formula after salmonella is found", "news"),
        ("Inspectors shut the Kestrel factory in Alderby", "news"),
        ("Opinion: Kestrel has lost the trust of parents", "news"),
        ("Kestrel betrays a whole generation of families", "commentisfree"),
    ]
    library.add(
        {
            "title": title,
            "lang": "en",
            "date": f"2025-0{month}-03",
            "url": f"https://post.example/{part}/{month}",
        }
        for month, (title, part) in enumerate(reports, 1)
    )
    made = library.dossier("Kestrel")
    assert len(made.articles) == 4
    assert [one.line.member.article.title for one in made.developments] == [
        t for t, _ in reports[:2]
    ]


def test_the_table_of_coverage_folds_empty_weeks_and_has_no_shares_of_nothing_else(run):
    def table():
        text = run("dossier", "Kestrel", "--library", library.path).stdout
        return [
            re.split(r"  +", row)[:2] for row in re.findall(r"(?m)^(?:Week of|The next).*", text)
        ]

    with opened() as library:
        library.add(
            {"title": title, "lang": "en", "date": day}
            for title, day in (
                ("Kestrel recalls formula", "2025-02-03"),
                ("Kestrel is fined", "2025-06-09"),
            )
        )
        assert table() == [
            ["Week of 3 Feb 2025", "1"],
            ["The next 17 weeks", "0"],
            ["Week of 9 Jun 2025", "1"],
        ]
        library.add([{"title": "United win the cup", "lang": "en", "date": "2025-06-09"}])
        assert [count for _, count in table()] == ["1 (100%)", "0", "1 (50%)"]


def test_a_file_in_place_of_a_subject_is_told_where_to_go(run):
    Path("export.csv").write_bytes(b"title")
    assert "`shluk add export.csv`" in run("dossier", "export.csv", status=2).stderr
