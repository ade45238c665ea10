"""A query brings every report of a name, and nothing else."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from shluk import Article
from shluk.text.lexicon import interpret
from tests.library.helpers import opened
from tests.samples import FILES
from tests.web_client import client_of

START = datetime(2024, 6, 3, tzinfo=UTC)
STORIES = [
    {
        "en": "Brogozhkin leaves the Kalmuria front",
        "de": "Brogoschkin verlässt die Kalmuria Front",
        "fr": "Brogojkine quitte le front de Kalmuria",
    },
    {"en": "Zorvania summit opens without Slovakia", "de": "Zorvania Gipfel: Slowenien fehlt"},
    {"fr": "Le cuisinier de Brogojkine témoigne devant les juges"},
    {"en": "Trains halted as Brogan Hall burns down"},
]


def found_ids(library, query, **options):
    return {hit.article.id for hit in library.search(query, **options)}


@pytest.fixture
def named():
    with opened() as library:
        library.add(
            Article(f"{lang}{n}", title, lang=lang, date=START + timedelta(days=n))
            for n, story in enumerate(STORIES)
            for lang, title in story.items()
        )
        for n in (0, 1):
            ids = {
                s.id
                for s in library.stories().stories
                for m in s.members
                if m.article.id[2:] == str(n)
            }
            if len(ids) > 1:
                library.merge(*ids)
        yield library


@pytest.mark.parametrize("words", [True, False])
@pytest.mark.parametrize("query", ["Brogoschkin", "brogojkine", "Brogožkin"])
def test_a_name_finds_its_other_spellings(named, query, words):
    assert found_ids(named, query, words=words) == {"en0", "de0", "fr0", "fr2"}


def test_a_spelling_of_the_same_stem_and_one_that_the_lexicon_lists_are_found():
    titles = {"pl": "Zełenski w Kijowie", "en": "Zelensky in Kyiv", "de": "Selenskyj in Kiew"}
    with opened() as library:
        library.add(Article(lang, title, lang=lang, date=START) for lang, title in titles.items())
        assert found_ids(library, "Kiew", words=True) >= {"en", "de"}
        library.merge(*(story.id for story in library.stories().stories))
        assert found_ids(library, "Selenskyj", words=True) == set(titles)


def test_a_quoted_name_and_a_look_alike_find_no_other(named):
    assert found_ids(named, '"Brogoschkin"') == {"de0"}
    assert found_ids(named, "Slovakia", words=True) == {"en1"}
    assert found_ids(named, "Kalmuria -Brogoschkin", words=True) == set()


def test_every_interface_shows_the_spellings_that_it_used(named, run):
    said = "Brogoschkin is also spelled Brogojkine, Brogozhkin"
    client, options = client_of(named.path), ["Brogoschkin", "--library", named.path]
    assert said in run("search", *options).stdout
    assert said in client.get("/search?q=Brogoschkin").text
    for answer in (
        json.loads(run("search", *options, "--json").stdout),
        client.get("/api/search?q=Brogoschkin").json,
    ):
        assert answer["spellings"] == {"Brogoschkin": ["Brogojkine", "Brogozhkin"]}


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("Diyarbakir", "tr1"),
        ("지진", "ko1"),
        ('"C++"', "c1"),
        ("istanbul", "tr2"),
        ("Tesla", "b1 b2 b4 t1"),
        ("intitle:Tesla", "b1 b2 b4"),
        ("Tesla -intitle:Musk", "b1 t1"),
        ('intitle:(Volvo OR "Tesla recalls")', "b1 b3"),
        ('"Uber" -"Über"', "u1"),
    ],
)
def test_a_query_finds_just_what_it_means(query, meant):
    with opened() as library:
        library.add(FILES / "search.csv")
        library.add(
            [
                Article("t1", "Cars get dearer", "So says Tesla.", lang="en"),
                Article("tr2", "İstanbul'da yeni köprü", lang="tr"),
                Article("u1", "Streit um Uber", lang="de"),
                Article("u2", "Über Nacht kam der Schnee", lang="de"),
            ]
        )
        assert found_ids(library, query, words=True) == set(meant.split())


def test_a_query_means_the_same_without_its_accents():
    plain, accented = interpret(["podmorske", "kabely"]), interpret(["podmořské", "kabely"])
    assert (
        (plain.lang, plain.text_in("en"))
        == (accented.lang, accented.text_in("en"))
        == ("cs", "undersea cable")
    )


def test_a_watch_list_with_an_operator_that_is_now_refused_still_opens():
    with opened() as library:
        library.add(Article("1", "The site of Tesla grows", lang="en"))
        library.save_search("old", "Tesla")
    with closing(sqlite3.connect(library.path)) as db:
        db.executescript(
            """UPDATE watch_lists SET search = json_set(search, '$.query', 'site:Tesla');
            DROP TABLE indexed_stems; DROP INDEX articles_by_source;
            DROP INDEX new_links; DROP INDEX unchecked_links; PRAGMA user_version = 8;"""
        )
    with opened() as library:
        assert library.watched_stories("old").article_count == 1
