"""Adding articles to a library."""

import shutil

import pytest

from shluk import Library
from shluk.errors import LibraryError
from tests.library.helpers import dump
from tests.samples import SAMPLE_NEWS, news, partition, write_rows


def test_adding_the_same_again_changes_nothing(library):
    twin = {"title": "No id"}
    rows = write_rows(
        "in.jsonl", [twin, twin, {}, {"id": 1, "title": "A", "url": "https://a.example"}]
    )
    assert library.add([rows, SAMPLE_NEWS]).new == 64
    before = dump(library)
    assert library.add([SAMPLE_NEWS, rows]).known == 64
    assert dump(library) == before
    assert library.add(shutil.copy(rows, "renamed.jsonl")).new == 0


def test_a_correction_updates_but_a_reused_id_is_another_article(library):
    def add(title):
        return library.add(write_rows("today.jsonl", [{"id": 1, "title": title}]))

    add("Three hurt in Brno fire")
    assert add("Four hurt in Brno fire").updated == 1
    assert add("Chess record broken").new == 1
    (hit,) = library.search("Brno")
    assert hit.article.id == "1"
    assert hit.article.title == "Four hurt in Brno fire"
    assert hit.article.earlier_titles == ("Three hurt in Brno fire",)


def test_two_kinds_of_vectors_are_never_mixed(library):
    library.add(news("ariane"))
    with (
        Library(library.path, method="ngrams") as other,
        pytest.raises(LibraryError, match="cannot be mixed"),
    ):
        other.add(news("bees"))
    assert library.stories().article_count == 5


def test_a_library_goes_on_grouping_as_it_was_told_until_told_otherwise():
    def grouped(name, first, second):
        with Library(name, method="ngrams", **first) as library:
            library.add(news()[:1])
        with Library(name, **second) as library:
            library.add(news())
            return partition(library.stories())

    strict = {"threshold": 0.99}
    usual, told_twice = grouped("usual.db", {}, {}), grouped("told.db", strict, strict)
    assert told_twice != usual
    assert grouped("remembers.db", strict, {}) == told_twice
    assert grouped("reset.db", strict, {"granularity": "normal"}) == usual
