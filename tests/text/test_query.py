"""The syntax of a query, and which words are forms of one another."""

import pytest

from shluk.errors import UsageError
from shluk.text.forms import PhraseFinder
from shluk.text.query import parse_query


def spelled(query):
    return [
        [" ".join(phrase.words) for phrase in choice.required]
        + ["-" + " ".join(phrase.words) for phrase in choice.excluded]
        for choice in parse_query(query)
    ]


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ('Volkswagen OR "VW Group" -Golf', [["Volkswagen", "-Golf"], ["VW Group", "-Golf"]]),
        ("rail strike OR Bahnstreik", [["rail", "strike"], ["Bahnstreik"]]),
        ("(VW OR Audi) AND strike", [["VW", "strike"], ["Audi", "strike"]]),
        ("(VW -Golf) OR Audi", [["VW", "-Golf"], ["Audi"]]),
        ("VW NOT (Golf OR Polo)", [["VW", "-Golf", "-Polo"]]),
        ("„VW Group“ –Golf", [["VW Group", "-Golf"]]),
        ("e-Golf - latest: more or less", [["e Golf", "latest", "more", "or", "less"]]),
    ],
)
def test_a_query_is_read_as_it_is_meant(query, meant):
    assert spelled(query) == meant


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ('"VW Group', "character 1 is not closed"),
        ("VW OR", "OR needs a word after it"),
        ("OR VW", "OR needs a word before it"),
        ("VW OR OR Audi", "OR needs a word after it"),
        ("-Golf", "need a word to search for"),
        ("VW OR -Golf", "need a word to search for"),
        ('VW ""', "without a word between"),
        ("(VW", "does not close"),
        ("VW)", "has not opened"),
        ("*wagen", "can only end"),
        ("VW -(Golf Polo)", "Exclude words or phrases"),
        ("(a OR b) " * 6, "at most 50 alternatives"),
        ("(" * 200 + "a", "at most 10 deep"),
    ],
)
def test_a_malformed_query_names_its_fault(query, cause):
    with pytest.raises(UsageError, match=cause):
        parse_query(query)


def found(query, text, lang):
    return PhraseFinder(parse_query(query)[0].required[0], lang).found_in(text)


@pytest.mark.parametrize(
    ("query", "word", "lang"),
    [
        ("Trump", "Trumps", "de"),
        ("Gaza", "Gazastreifen", "de"),
        ("Wärmepumpe", "Wärmepumpen", "de"),
        ("Praha", "Praze", "cs"),
        ("Babiš", "Babišovi", "cs"),
        ("Polska", "Polsce", "pl"),
        ("Volkswagen", "volkswagena", "pl"),
        ("Hołownia", "Hołowni", "pl"),
        ("Mueller", "Müller", "de"),
        ("woman", "Women", "en"),
        ("securite", "sécurité", "fr"),
        ("sciopero", "scioperi", "it"),
        ("Volks*", "Volkswagen", "en"),
    ],
)
def test_a_form_of_the_word_matches(query, word, lang):
    assert found(query, f"x {word} y", lang) == [word]


@pytest.mark.parametrize(
    ("query", "word", "lang"),
    [
        ("Harris", "Harry", "en"),
        ("election", "electing", "en"),
        ("Bayer", "Bayern", "de"),
        ('"Shell"', "shelling", "en"),
        ('"Apple"', "Applebaum", "de"),
        ("news", "New", "de"),
        ("Gaza", "gaz", "fr"),
        ("Gaza", "Gazecie", "pl"),
        ("Meloni", "melone", "it"),
    ],
)
def test_another_word_of_its_stem_does_not(query, word, lang):
    assert found(query, word, lang) == []


def test_a_phrase_needs_its_words_in_a_row_in_any_form():
    assert found('"Česká republika"', "v České republice", "cs") == ["České", "republice"]
    assert found('"VW Group"', "A group of VW workers", "en") == []
