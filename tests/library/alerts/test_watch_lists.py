"""A watch list by words has every match and nothing else."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Article, Filters, Library
from shluk.errors import UsageError
from shluk.text.forms import PhraseFinder
from shluk.text.query import Phrase
from shluk.text.words import TOKEN
from tests.library.helpers import ids, stored
from tests.samples import FIXTURES, news
from tests.web_client import client_of

CARS = {
    "plant": ("en", "Volkswagen closes a plant"),
    "group": ("en", "Profit falls at VW Group"),
    "golf": ("en", "Volkswagen shows its new Golf"),
    "workers": ("en", "A group of VW workers walks out"),
    "rival": ("en", "Mercedes cuts jobs"),
    "czech": ("cs", "Odbory ve Volkswagenu stávkují"),
    "city": ("pl", "Łódź ma nowy most"),
    "japan": ("ja", "トヨタが工場を閉鎖"),
}


@pytest.fixture
def cars():
    with Library("library.db", method="ngrams") as library:
        library.add(Article(id_, title, lang=lang) for id_, (lang, title) in CARS.items())
        yield library


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ('Volkswagen OR "VW Group" -Golf', "plant group czech"),
        ("VW group", "group workers"),
        ("Lodz", "city"),
        ("工場", "japan"),
    ],
)
def test_every_interface_gives_just_the_matches(cars, run, query, meant):
    cars.save_search("cars", query, words=True)
    printed = run("search", query, "--words", "--json", "--library", cars.path).stdout
    served = client_of(cars.path).get("/api/search", query_string={"q": query, "words": 1}).json
    run("search", "--saved", "cars", "--out", "cars.csv", "--library", cars.path)
    rows = list(csv.DictReader(Path("cars.csv").read_text(encoding="utf-8-sig").splitlines()))
    for hits in (json.loads(printed)["articles"], served["articles"], rows):
        assert sorted(hit["id"] for hit in hits) == sorted(meant.split())
        assert all(hit["matched"] == "words" and hit["words"] for hit in hits)


def test_the_index_misses_nothing_that_reading_every_article_finds(news_library):
    articles = stored(news_library)
    for word in sorted({word for article in articles for word in TOKEN.findall(article.title)})[
        ::5
    ]:
        found = news_library.search_everything(word, limit=99, words=True)
        phrase = Phrase((word,), spellings=found.spellings.get(word, ()))
        finders = {lang: PhraseFinder(phrase, lang) for lang in news_library.languages()}
        meant = {a.id for a in articles if finders[a.lang].found_in(a.title, a.text)}
        assert {hit.article.id for hit in found.hits} == meant, word


def test_the_same_story_in_other_languages_stands_apart(news_library, run):
    options = ["Streik", "--words", "--library", news_library.path]
    found = json.loads(run("search", *options, "--json").stdout)
    assert {hit["lang"] for hit in found["articles"]} == {"de"}
    assert {row["id"] for row in found["same_story"]} == {
        article.id for article in news("rail-strike") if article.lang != "de"
    }
    for name in ("found.md", "found.html", "found.atom"):
        run("search", *options, "--out", name)
        assert "No match, but in the same story" in Path(name).read_text(encoding="utf-8")


def test_an_exclusion_holds_for_matches_by_meaning_too(news_library):
    hits = news_library.search("stávka -Streik")
    assert {hit.article.id for hit in hits} <= set(ids("rail-strike", "air-strike"))
    assert {hit.match.reason for hit in hits} >= {"words", "translation"}
    assert not any("Streik" in hit.article.content for hit in hits)


def test_a_search_keeps_to_several_languages(news_library):
    hits = news_library.search("stávka", Filters(lang="de, French"))
    assert {hit.article.lang for hit in hits} == {"de", "fr"}


def test_no_query_reaches_the_database_as_syntax(cars):
    pieces = [*"\"()-*:^+,{}'%_\\ \x00\ud83d²", " OR ", " NOT ", " NEAR", "VW", "lang", "ß", "工"]

    @given(st.lists(st.sampled_from(pieces), max_size=8).map("".join), st.booleans())
    def search(query, words):
        try:
            assert cars.search_everything(query, words=words).hit_count <= len(CARS)
        except UsageError as error:
            assert "query" in str(error) or "Exclude" in str(error)

    search()


def test_a_stored_query_that_is_now_malformed_keeps_its_words():
    path = shutil.copy(FIXTURES / "library-3.db", "old.db")
    with closing(sqlite3.connect(path)) as db, db:
        for name, query in {"odd": 'dam" (OR', "plain": "dam, tram"}.items():
            db.execute(
                "INSERT INTO watch_lists VALUES (?, ?)", [name, json.dumps({"query": query})]
            )
    with Library(path) as library:
        assert library.watch_list("odd").query == "dam or"
        assert library.watch_list("plain").query == "dam, tram"


def test_the_page_explains_a_query_beside_its_form(cars):
    client = client_of(cars.path)
    malformed = client.get("/search", query_string={"q": '"VW'})
    assert (malformed.status_code, 'name="q"' in malformed.text) == (400, True)
    assert "is not closed" in malformed.text
    assert "only in capitals" in client.get("/search?q=VW+or+Audi&words=1").text
