"""Searching a library."""

from dataclasses import replace

from shluk import Filters
from tests.library.helpers import ids
from tests.samples import news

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
    hits = news_library.search("Streik", Filters(since="2026-03-10T12:00"))
    afternoon = {article.id for article in news("rail-strike") if article.date.hour >= 12}
    assert len(afternoon) == 2
    assert found_ids(hits) == afternoon


def test_an_unrelated_query_finds_nothing(news_library):
    assert news_library.search("knitting patterns for socks") == []


def test_the_operators_of_the_word_index_are_plain_text(news_library):
    assert news_library.search('Ariane" * ( -: ^')[0].article.id in ids("ariane")
