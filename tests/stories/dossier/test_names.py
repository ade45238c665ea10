"""Who appears most, and each language's typical words."""

import random

import pytest

from shluk import Article
from shluk.stories.dossier.mentions import spellings_in
from shluk.stories.dossier.names import leading_names, name_groups
from shluk.stories.dossier.words import typical_words
from shluk.stories.records import Line, Member
from shluk.text.names import name_key
from shluk.text.query import LONGEST_QUERY, any_of, parse_query, query_title

MUTINY = """
en Rebels loyal to Yevgeny Prigozhin begin mutiny in Russia
en Mutiny ends as Yevgeny Prigozhin turns back, says Putin
en What the mutiny means for Prigozhin and Putin
de Aufstand in Russland: Prigoschin kehrt um
de Putin und Prigoschins Aufstand
fr La rébellion de Prigojine ébranle Poutine et la Russie
fr Rébellion en Russie : que veut Prigojine ?
cs Vzpoura skončila, Putin jednal s Prigožinem
cs Kam zmizel Prigožin? V Rusku to nevědí
"""


def lines_of(text):
    rows = (row.split(" ", 1) for row in text.strip().splitlines())
    return [
        Line(Member(Article(str(n), title, lang=lang), 1, publisher=f"Paper {n}"), "s1", "a1", "")
        for n, (lang, title) in enumerate(rows)
    ]


def names_in(lines, langs=("en",)):
    groups = name_groups(spellings_in([line.member.article for line in lines]))
    return {name.name: name for name in leading_names(groups, lines, langs)}


def counts(names):
    return {name: len(found.texts) for name, found in names.items()}


def test_spellings_and_inflections_are_one_name():
    names = names_in(lines_of(MUTINY))
    assert counts(names) == {"Yevgeny Prigozhin": 9, "Putin": 5, "Russia": 5}
    assert set(names["Russia"].spellings) == {"Russia", "Russland", "Russie", "Rusku"}
    assert query_title(names["Yevgeny Prigozhin"].query) == "Prigozhin"


def test_a_name_is_spelled_as_the_reader_does_and_uninflected():
    assert next(iter(names_in(lines_of(MUTINY), ["cs"]))) == "Prigožin"


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_the_articles_changes_no_name(seed):
    lines = lines_of(MUTINY)
    random.Random(seed).shuffle(lines)
    assert counts(names_in(lines)) == counts(names_in(lines_of(MUTINY)))


@pytest.mark.parametrize(
    "pair", ["Austria/Australia", "Iran/Iraq", "Harris/Harry", "White House/USA", "CDU/CSU"]
)
def test_names_that_look_alike_stay_apart(pair):
    names = pair.split("/")
    text = "\n".join(f"en {verb} for {name} go on" for name in names for verb in ("Talks", "Bids"))
    assert counts(names_in(lines_of(text))) == dict.fromkeys(names, 2)


def test_words_that_belong_together_are_one_name_and_nouns_are_none():
    text = """
en Shares of Credit Suisse fall again
en A rival buys Credit Suisse, says Prime Minister
fr Le rachat de Credit Suisse est signé
de Regierung und Polizei prüfen Credit Suisse
de Polizei warnt die Regierung
"""
    assert counts(names_in(lines_of(text))) == {"Credit Suisse": 4}


def test_a_name_with_very_many_spellings_still_has_a_valid_query():
    query = any_of(f"Spelling{letter * 9}" for letter in "abcdefghijklmnopqrstuvwxyz")
    assert len(query) <= LONGEST_QUERY
    assert len(parse_query(query)) > 10


@pytest.mark.parametrize(
    ("lang", "word"), [("en", "mutiny"), ("de", "Aufstand"), ("fr", "rébellion")]
)
def test_each_language_has_its_own_word(lang, word):
    lines = [line for line in lines_of(MUTINY) if line.lang == lang]
    assert list(typical_words(lines, lang, {name_key("Prigozhin")}, lambda *_: (3, 1000))) == [word]


def test_a_word_that_the_language_always_uses_is_not_typical():
    lines = [line for line in lines_of(MUTINY) if line.lang == "en"]
    assert typical_words(lines, "en", set(), lambda *_: (900, 1000)) == {}


def test_a_polish_reader_gets_each_place_once_and_uninflected():
    text = """
pl Powódź w Hiszpanii, ofiary w Walencji
pl Wojsko dotarło do Walencji
pl Hiszpania w żałobie, a Walencja pod wodą
en Floods hit Valencia in Spain
"""
    assert counts(names_in(lines_of(text), ["pl"])) == {"Walencja": 4, "Hiszpania": 3}
