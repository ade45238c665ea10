"""One filter and one ranking serve the command, the web app and Python."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Article, Filters, Library, find_stories
from shluk.errors import UsageError
from shluk.stories.write.tables import counts_table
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
    late = {article.id for article in news() if article.date >= start}
    assert {row["id"] for row in read_rows("out.jsonl")} == {
        id_ for story in partition(archive.stories()) if story & late for id_ in story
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


def test_an_undated_article_counts_when_it_was_added_to_a_library_and_passes_in_a_single_run():
    given = [Article("dated", "Dam opens", date=NOON), Article("undated", "Trams return")]
    since, long_ago = "2024-07-01", Filters("1990-01-01", "1990-12-31")
    with Library("library.db", method="ngrams") as library:
        library.add(given[1])
        assert [len(library.brief(chosen).items) for chosen in (Filters(since), long_ago)] == [1, 0]
        library.add(given[0])
        (story,) = library.stories(Filters(since)).stories
        assert (story.title, story.start, story.members[0].article.date) == (
            "Trams return",
            None,
            None,
        )
        assert [hit.article.id for hit in library.search("trams", Filters(since))] == ["undated"]
        assert library.stories(long_ago).stories == ()
        assert library.search("trams", long_ago) == []
        assert [library.prune(time) for time in ("1d", "2999-01-01")] == [1, 1]
    assert titles(find_stories(given, method="ngrams", since=since).stories) == ["Trams return"]


def test_a_library_ranks_as_a_single_run_does(library):
    library.add(news())
    kept, single = library.stories(), find_stories(news())
    assert partition(kept) == partition(single)
    assert [story.members[0].article.id for story in kept.stories] == [
        story.members[0].article.id for story in single.stories
    ]


@pytest.fixture
def dam_and_tram():
    """A broad story that has nearly ended, and a narrow one that has just begun."""

    def report(title, lang, source, hours):
        date = NOON + timedelta(hours=hours)
        return Article(
            f"{source} {hours}", title, f"{source} {hours}", lang=lang, source=source, date=date
        )

    with Library("library.db", method="ngrams", threshold=0.1) as library:
        library.add(
            [
                report("Tama Orlik Vltava", "pl", "Gazeta", 0),
                report("Dam Orlik Vltava", "en", "Post", 1),
                report("Dam Orlik Vltava opens", "en", "Daily Mail", 2),
                report("Dam Orlik Vltava is open", "en", "Post", 30),
                report("Trams return to Brno", "en", "Post", 31),
                report("Trams return in Brno", "en", "Mail on Sunday", 32),
            ]
        )
        yield library


def test_a_window_ranks_by_its_own_coverage_and_all_else_is_of_the_whole_story(dam_and_tram):
    dam, tram = dam_and_tram.stories().stories
    late = dam_and_tram.stories(Filters("24h"))
    assert (dam.first_publisher, dam.in_window) == ("Gazeta", None)
    # Its merit is that of the headline of this time.
    for story, whole in zip(late.stories, (tram, dam), strict=True):
        assert replace(story, in_window=None, merit=whole.merit) == whole
    assert [(story.in_window.size, story.size) for story in late.stories] == [(2, 2), (1, 4)]
    for affairs in (late.affairs, dam_and_tram.affairs(Filters("24h"))):
        assert [(affair.in_window.size, affair.size) for affair in affairs] == [(2, 2), (1, 4)]
    assert titles(dam_and_tram.headlines(Filters("24h"))) == titles(late.stories)


def test_an_affair_is_silent_only_if_all_of_it_is_whatever_the_filter(dam_and_tram):
    dam, tram = dam_and_tram.affairs()
    dam_and_tram.merge(dam.id, tram.id)
    filters = Filters(source="Mail on Sunday")
    for (affair,) in (dam_and_tram.affairs(filters), dam_and_tram.stories(filters).affairs):
        assert (affair.size, len(affair.stories), affair.languages.absent) == (6, 1, ())


@pytest.mark.parametrize("suffix", ["html", "md", "atom", "json", "csv", "jsonl"])
def test_a_download_states_its_filter(dam_and_tram, suffix):
    answer = client_of("library.db").get(f"/export/stories.{suffix}?since=24h")
    assert f"since_2024-06-03T200000Z_stories.{suffix}" in answer.headers["Content-Disposition"]
    inside = {"json": '"since": "2024-06-03T20:00:00Z"', "csv": "Gazeta", "jsonl": "Gazeta"}
    assert inside.get(suffix, "Filter: from 3 Jun 2024 20:00 UTC.") in answer.text


def test_a_publisher_is_found_by_a_part_of_its_name_unless_one_is_called_just_that(dam_and_tram):
    assert len(dam_and_tram.headlines(Filters(source="mail"))) == 2
    dam_and_tram.add(Article(title="Bees learn", source="Mail", lang="en"))
    assert titles(dam_and_tram.headlines(Filters(source="mail"))) == ["Bees learn"]


def test_picked_dates_overrule_the_default_span(dam_and_tram):
    client = client_of("library.db")
    for query in ("until=2024-06-03", "since=24h&from=2024-06-03&until=2024-06-03"):
        (story,) = client.get(f"/api/stories?{query}").json["stories"]
        assert (story["size"], story["in_window"]["size"]) == (4, 3)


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


@pytest.mark.parametrize(
    "filters",
    [
        Filters(),
        Filters(since="12h"),
        Filters(lang="de", until="2026-03-10"),
        Filters(section="sport"),
    ],
)
def test_the_quick_counts_are_those_of_the_whole_result(news_library, filters):
    whole = list(counts_table(news_library.stories(filters)).rows)
    assert list(news_library.counts(filters).rows) == whole != []


@pytest.mark.parametrize(
    ("typed", "notices"),
    [
        ({"source": "abendbote"}, []),
        (
            {"source": "Abenbote"},
            ["The library has no publisher “Abenbote”. Did you mean “Abendbote”?"],
        ),
        ({"group": "Left"}, ["The library has no source group “Left”."]),
    ],
)
def test_a_mistyped_name_does_not_pass_for_a_quiet_day(archive, run, typed, notices):
    assert archive.unknown_names(Filters(**typed)) == notices
    options = [word for name, value in typed.items() for word in (f"--{name}", value)]
    said = [
        run(*command, *options, "--library", archive.path).stderr
        for command in (
            ["brief"],
            ["export"],
            ["blind-spots"],
            ["search", "Crete"],
            ["brief", "--save", "M"],
        )
    ]
    client = client_of(archive.path)
    said += [client.get(page, query_string=typed).text for page in ("/", "/brief", "/blind-spots")]
    for text in said:
        assert text.count("The library has no ") == len(notices)
        assert all(notice in text for notice in notices)


def test_a_filter_that_is_given_twice_loses_no_value(archive, run):
    export = ["export", "--library", archive.path]
    both = run(*export, "--section", "sport", "--section", "business").stdout
    assert both == run(*export, "--section", "sport,business").stdout
    assert both != run(*export, "--section", "business").stdout
    for option in ("--source", "--group", "--match"):
        refusal = run(*export, option, "one", option, "other", status=2).stderr
        assert f"{option} is given more than once" in refusal
