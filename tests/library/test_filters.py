"""One filter and one ranking serve the command, the web app and Python."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Article, Filters, Library, find_stories
from shluk.errors import UsageError
from tests.samples import news, partition, read_rows
from tests.web_client import client_of

NOON = datetime(2024, 6, 3, 12, tzinfo=UTC)


def titles(stories):
    return [story.title for story in stories]


@pytest.fixture
def archive():
    with Library("library.db", method="ngrams") as library:
        library.add(news())
        yield library


@pytest.mark.parametrize(
    "typed",
    [
        {"since": "48h"},
        {"since": "6 hours"},
        {"since": "all"},
        {"until": "12h"},
        {"since": "2026-03-10", "source": " abendbote "},
        {"until": "2026-03-10"},
    ],
)
def test_a_filter_chooses_the_same_stories_in_every_interface(archive, run, typed):
    expected = {story.id for story in archive.stories(Filters(**typed)).stories}
    options = [part for name, value in typed.items() for part in (f"--{name}", value)]
    run("export", *options, "--library", "library.db", "--out", "out.jsonl")
    client, query = client_of("library.db"), {"since": "all", **typed}
    pages = [client.get("/api/stories", query_string={**query, "page": n}).json for n in (1, 2)]
    download = client.get("/export/stories.json", query_string=query).json
    assert expected
    assert {row["story"] for row in read_rows("out.jsonl")} == expected
    assert {story["id"] for page in pages for story in page["stories"]} == expected
    assert {story["id"] for story in download["stories"]} == expected


def test_a_span_counts_back_from_the_newest_article_and_the_command_says_so(archive, run):
    start = max(article.date for article in news()) - timedelta(hours=6)
    said = run("export", "--since", "6h", "--library", "library.db", "--out", "out.jsonl").stderr
    assert {row["id"] for row in read_rows("out.jsonl")} == {
        article.id for article in news() if article.date >= start
    }
    assert "newest article: 11 Mar 2026" in said


def test_a_search_takes_a_span_alike_in_every_interface(archive, run):
    expected = [hit.article.id for hit in archive.search("Ariane", Filters(since="48h"))]
    printed = run("search", "Ariane", "--since", "48h", "--json", "--library", "library.db").stdout
    served = client_of("library.db").get("/api/search?q=Ariane&since=48h").json
    assert len(expected) >= 5
    assert [hit["id"] for hit in json.loads(printed)["articles"]] == expected
    assert [hit["id"] for hit in served["articles"]] == expected


def test_all_filters_must_hold_for_one_article():
    early = Article("early", "Dam opens near Brno", lang="en", source="Post", date=NOON)
    late = replace(early, id="late", text="Brno", source="Mail", date=NOON + timedelta(hours=9))
    with Library("library.db", method="ngrams") as library:
        library.add([early, late])
        assert [story.size for story in library.headlines(Filters("1h", source="Mail"))] == [2]
        assert library.headlines(Filters("1h", source="Post")) == []


def test_no_time_filter_drops_an_undated_article():
    given = [Article("dated", "Dam opens", date=NOON), Article("undated", "Trams return")]
    since = "2024-07-01"
    with Library("library.db", method="ngrams") as library:
        library.add(given)
        assert titles(library.stories(Filters(since)).stories) == ["Trams return"]
        assert [hit.article.id for hit in library.search("trams", Filters(since))] == ["undated"]
    assert titles(find_stories(given, method="ngrams", since=since).stories) == ["Trams return"]


@pytest.mark.parametrize("since", ["", "2026-03-11T09:00"])
def test_a_library_ranks_as_a_single_run_does(library, since):
    library.add(news())
    kept, single = library.stories(Filters(since)), find_stories(news(), since=since)
    assert partition(kept) == partition(single)
    assert [story.members[0].article.id for story in kept.stories] == [
        story.members[0].article.id for story in single.stories
    ]


def test_pages_of_headlines_follow_the_ranking_through_ties():
    with Library("library.db", method="ngrams", threshold=2) as library:
        # Added one by one, so that the order of the ids is not that of the titles.
        for title in ["Trams", "Bees", "Zinc", "Dams", "Oats", "Figs"]:
            library.add(Article(title=title, lang="en"))
        library.add(Article(title="Wind", lang="en", date=NOON))
        ranking = ["Wind", "Bees", "Dams", "Figs", "Oats", "Trams", "Zinc"]

        @given(st.integers(0, 8), st.integers(0, 8))
        def check(limit, offset):
            assert titles(library.headlines(limit=limit, offset=offset)) == ranking[offset:][:limit]

        check()
        assert titles(library.stories().stories) == ranking


def test_a_publisher_or_group_is_matched_in_any_letter_case():
    with Library("library.db", method="ngrams") as library:
        library.add(Article(title="Dam opens", source="ČT24", groups=("Česko",)))
        assert titles(library.headlines(Filters(source="čt24", group="ČESKO"))) == ["Dam opens"]
        assert library.headlines(Filters(group="Cesko")) == []


def test_the_search_page_offers_to_watch_with_all_its_filters(archive):
    page = client_of("library.db").get("/search?q=ariane&since=24h&lang=de").text
    form = page.partition('action="/watch-lists"')[2].partition("</form>")[0]
    assert 'name="since" value="24h"' in form
    assert 'name="lang" value="de"' in form


def test_none_is_no_filter():
    assert Filters(since=None, until=None, lang=None, source=None, group=None) == Filters()


def test_a_negative_limit_is_refused(archive):
    with pytest.raises(UsageError, match="cannot be negative"):
        archive.headlines(limit=-1)
