"""Searching a library."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unicodedata import normalize

import pytest

from shluk import Article, Filters, Library
from shluk.errors import UsageError
from tests.library.helpers import ids
from tests.samples import news, read_rows
from tests.web_client import client_of

GERMAN_STRIKE = {article.id for article in news("rail-strike") if article.lang == "de"}


def found_ids(hits):
    return {hit.article.id for hit in hits}


def test_a_czech_query_finds_german_articles(news_library):
    found = found_ids(news_library.search("stávka strojvedoucích", limit=6))
    assert len(found & GERMAN_STRIKE) == 2


def test_a_search_keeps_to_a_language(news_library):
    hits = news_library.search("stávka strojvedoucích", Filters(lang="de"), 2)
    assert found_ids(hits) == GERMAN_STRIKE


def test_a_search_keeps_to_a_group(library):
    articles = news("rail-strike", "ariane")
    library.add(
        [
            replace(article, groups=("North",)) if article.lang == "de" else article
            for article in articles
        ]
    )
    hits = library.search("stávka strojvedoucích", Filters(group="north"), 2)
    assert found_ids(hits) == GERMAN_STRIKE


def test_a_search_keeps_to_a_source(news_library):
    hits = news_library.search("Streik", Filters(source="abendbote"))
    assert {hit.article.source for hit in hits} == {"Abendbote"}


def test_a_search_keeps_to_a_time(news_library):
    hits = news_library.search("Streik", Filters("2026-03-10T12:00", "2026-03-10"))
    afternoon = {article.id for article in news("rail-strike") if article.date.hour >= 12}
    assert len(afternoon) == 2
    assert found_ids(hits) == afternoon


def test_an_unrelated_query_finds_nothing(news_library):
    assert news_library.search("knitting patterns for socks") == []


def test_the_operators_of_the_word_index_are_plain_text(news_library):
    assert news_library.search("Ariane * -: ^ {")[0].article.id in ids("ariane")


@pytest.mark.parametrize("query", ["stávka", "stávku", "stavka", "sciopero", "Streik", "grèves"])
def test_one_word_finds_a_language_that_it_is_not_of(library, query):
    library.add([article for article in news() if article.lang == "en"])
    hits = library.search(query)
    assert found_ids(hits[:1]) <= set(ids("rail-strike"))
    assert {word.lower() for word in hits[0].words} & {"strike", "walkout"}
    assert hits[0].matched == "meaning"


@pytest.mark.parametrize(
    ("query", "title", "lang", "marked"),
    [
        ("stávka", "Odbory odvolaly stávku", "cs", "stávku"),
        ("válka", "Rok po válce", "cs", "válce"),
        ("Trump", "Rozmowa z Trumpem", "pl", "Trumpem"),
        ("Streik", "Der Bahnstreik beginnt", "de", "Bahnstreik"),
        ("COP 29", "Talks at Cop29", "en", "Cop29"),
        ("COP29", "Talks at Cop29", "en", "Cop29"),
    ],
)
def test_a_word_matches_its_other_forms(query, title, lang, marked):
    with Library("library.db", method="ngrams") as library:
        library.add([Article(title=title, lang=lang), Article(title="Stavba mostu", lang="cs")])
        (hit,) = library.search(query)
    assert (hit.article.title, hit.matched, hit.words) == (title, "words", (marked,))


def test_a_word_does_not_match_another_languages_word_of_its_spelling():
    with Library("library.db", method="ngrams") as library:
        library.add(Article(title="Der Sommer war in diesem Jahr lang und trocken", lang="de"))
        assert library.search("war") == []


def test_an_acronym_is_not_the_word_of_its_letters():
    with Library("library.db", method="ngrams") as library:
        library.add(
            Article(title=t, lang="en") for t in ("The man who left town", "WHO issues warning")
        )
        assert [hit.article.title for hit in library.search("WHO")] == ["WHO issues warning"]


def test_a_text_with_decomposed_accents_is_found_by_its_words():
    with Library("library.db", method="ngrams") as library:
        library.add(Article(title=normalize("NFD", "Odbory odvolaly stávku"), lang="cs"))
        assert [hit.matched for hit in library.search("stávka")] == ["words"]


def test_a_vague_headline_is_no_answer(library, run):
    vague = ["Deepest sympathy", "Here we go again", "What happened"]
    library.add([*news("ariane", "bees"), *(Article(title=title, lang="en") for title in vague)])
    for query in ("stávka", "válka", "volby", "soud", "jaderné zbraně"):
        assert library.search(query) == [], query
    assert "Nothing found" in run("search", "soud", "--library", library.path).stdout


@pytest.fixture
def many_dams():
    """More stories than any page or former limit, each of one article."""
    start = datetime(2024, 6, 3, tzinfo=UTC)
    with Library("library.db", method="ngrams", threshold=2) as library:
        library.add(
            Article(str(n), f"Dam {n} opens", lang="en", date=start + timedelta(minutes=n))
            for n in range(230)
        )
        yield library


def test_every_hit_can_be_reached_in_every_interface(many_dams, run):
    everything, client = {str(n) for n in range(230)}, client_of("library.db")
    pages = [client.get(f"/api/search?q=dam&page={n}").json for n in range(1, 6)]
    printed = run("search", "dam", "--limit", "200", "--page", "2", "--library", "library.db")
    run("search", "dam", "--out", "all.jsonl", "--library", "library.db")
    assert {hit["id"] for page in pages for hit in page["articles"]} == everything
    assert pages[0]["total"]["articles"] == 230
    assert "201 to 230 of 230 articles" in printed.stdout
    assert {row["id"] for row in read_rows("all.jsonl")} == everything


def test_a_watch_list_has_the_newest_first_and_states_a_cut(many_dams, run):
    many_dams.save_search("dams", "dam")
    assert len(many_dams.watched_stories("dams").stories) == 230
    options = ["--limit", "2", "--out", "cut.json", "--library", "library.db"]
    said = run("search", "--saved", "dams", *options).stderr
    written = json.loads(Path("cut.json").read_bytes())
    assert [story["title"] for story in written["stories"]] == ["Dam 229 opens", "Dam 228 opens"]
    assert written["left_out"] == 228
    assert "leaves out 228 older stories" in said


def test_a_watch_list_is_replaced_only_when_that_is_asked_for():
    with Library("library.db", method="ngrams") as library:
        library.save_search("mine", "dam", Filters("24h"))
        library.save_search("mine", "dam", Filters("24h"))
        with pytest.raises(UsageError, match="called mine already, for “dam”"):
            library.save_search("mine", "tram")
        assert library.watch_list("mine").filters == Filters("24h")
        library.save_search("mine", "tram", overwrite=True)
        assert library.watch_list("mine").query == "tram"
