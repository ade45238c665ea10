"""Quoted text keeps its accents, symbols and capitals."""

import pytest

from shluk.errors import UsageError
from shluk.text.query import parse_query
from tests.text.test_query import found


@pytest.mark.parametrize(
    ("query", "lang", "texts", "others"),
    [
        (
            '"Uber"',
            "de",
            ["Streit um Uber", "Ubers Fahrer", "STREIT UM UBER"],
            ["Über Nacht", "ÜBER NACHT"],
        ),
        ('"Über"', "de", ["Über Nacht"], ["Streit um Uber"]),
        ('"Meta"', "it", ["Multa a Meta"], ["Metà dei voti", "la meta"]),
        ('"TIM"', "it", ["Accordo per TIM"], ["Parla Tim Cook"]),
        ('"Tim"', "de", ["Besuch von Tim Cook", "TIM COOK KOMMT"], ["TIM: Netz verkauft", "Time"]),
        (
            '"apple"',
            "en",
            ["Apple harvest fails", "Frost Ruins Apple Harvest", "an apple"],
            ["Fine for Apple"],
        ),
        ('"angela merkel"', "en", ["A visit by Angela Merkel"], []),
        ('"C++"', "en", ["New C++ standard", "C++, again"], ["Vitamin C", "C# grows", "C+ grade"]),
        ("C++", "en", ["New c++ standard"], ["Vitamin C"]),
        ("C#", "en", ["C# grows"], ["C++ grows"]),
        (
            '"Disney+"',
            "en",
            ["On Disney+ now", "Disney+'s price"],
            ["Disney parks", "Disney + Fox"],
        ),
        ('"AT&T"', "en", ["AT&T sells", "AT & T sells"], ["AT T junction"]),
        ('".NET"', "en", ["The .NET runtime"], ["The NET runtime"]),
        ('"St Louis"', "en", ["In St. Louis"], []),
        ('"Kraków"', "pl", ["w Krakowie"], ["Krakow"]),
        ('"Babiš"', "cs", ["o Babišovi"], ["o Babisovi"]),
        ('"US"', "pl", ["Wybory w US"], ["Wybory w USA"]),
        ('"RN"', "fr", ["Le RN gagne"], ["Accident sur la RN165"]),
        ("Uber", "de", ["Über Nacht"], []),
    ],
)
def test_it_finds_what_was_written_and_nothing_else(query, lang, texts, others):
    assert [text for text in texts + others if found(query, text, lang)] == texts


@pytest.mark.parametrize(
    "query",
    [
        "site:example.org Tesla",
        "Tesla lang:de",
        "Musk w/5 Tesla",
        "Musk /p Tesla",
        "immigra!",
        "wom?n",
        "Musk ODER Tesla",
        "Musk NEAR Tesla",
        '"Musk Tesla"~3',
        "hlead(Tesla)",
        "intitle:)",
    ],
)
def test_another_programs_operator_is_refused(query):
    with pytest.raises(UsageError, match=r"no operator here|needs a word"):
        parse_query(query)


@pytest.mark.parametrize(
    "query", ["Lehrer:innen", "https://example.org/a", '"site:x"', "near miss", "10:30"]
)
def test_what_only_looks_like_an_operator_is_words(query):
    assert len(parse_query(query)) == 1
