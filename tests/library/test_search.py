"""Searching a library."""

from dataclasses import replace

from shluk import Filters
from tests.library.helpers import ids
from tests.samples import news


def test_a_czech_query_finds_german_articles_and_filters_hold(library):
    library.add([replace(a, groups=("North",) * (a.lang == "de")) for a in news()])
    german = {a.id for a in news("rail-strike") if a.lang == "de"}
    assert german <= {hit.article.id for hit in library.search("stávka strojvedoucích", limit=6)}
    for filters in (Filters(lang="de"), Filters(group="north")):
        assert {
            hit.article.id for hit in library.search("stávka strojvedoucích", filters, 2)
        } == german
    assert {
        hit.article.source for hit in library.search("Streik", Filters(source="abendbote"))
    } == {"Abendbote"}
    assert (
        not {hit.article.id for hit in library.search("Streik", Filters(since="2026-03-11"))}
        & german
    )
    assert library.search("knitting patterns for socks") == []
    assert library.search('Ariane" * ( -: ^')[0].article.id in ids("ariane")
