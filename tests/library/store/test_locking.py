"""Encoding does not hold the write lock, grouping gives way, and a write made meanwhile is not lost."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from shluk import Article, Bookmark, Library, database
from shluk.library.grouping import regroup
from shluk.library.grouping.engine import Engine
from tests.library.encoders import HookedEncoder
from tests.samples import DEMO_BOOKMARKS, news

SOUP = Bookmark("https://example.org/soup", "Lentil soup recipe")


def opened(encoder=None):
    return Library(
        "library.db", encoder=encoder or HookedEncoder(), offline=True, cache=False, jobs=1
    )


def is_locked():
    with closing(sqlite3.connect("library.db", timeout=0)) as db:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def once(action):
    waiting = [action]
    return lambda: waiting.pop()() if waiting else None


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (lambda library: None, lambda library: library.add(news())),
        (lambda library: None, lambda library: library.bookmarks.add(DEMO_BOOKMARKS)),
        (
            lambda library: library.bookmarks.add(DEMO_BOOKMARKS),
            lambda library: library.bookmarks.add(SOUP),
        ),
    ],
    ids=["articles", "a first export", "a later export"],
)
def test_the_library_is_not_locked_while_texts_are_encoded(before, change):
    with opened() as library:
        before(library)
    locked = []
    with opened(HookedEncoder(while_encoding=lambda: locked.append(is_locked()))) as library:
        change(library)
    assert set(locked) == {False}


def test_a_new_release_of_the_encoder_makes_all_vectors_again_unlocked(monkeypatch, caplog):
    monkeypatch.setattr(Engine, "encoder_name", "one name for both")
    with opened(HookedEncoder("old")) as library:
        library.add(news("ariane"))
    locked = []
    with opened(HookedEncoder("new", lambda: locked.append(is_locked()))) as library:
        library.add(news("bees"))
        assert len(library.search("Ariane")) == 5
    with closing(sqlite3.connect("library.db")) as db:
        assert db.execute("SELECT min(serial), count(*) FROM vectors").fetchone() == (6, 6)
    assert set(locked) == {False}
    assert "only words" not in caplog.text


def test_an_article_that_is_pruned_during_the_encoding_is_encoded_and_added_too():
    def prune():
        with opened() as other:
            other.prune("2030-01-01")

    with opened() as library:
        library.add(news("ariane"))
    with opened(HookedEncoder(while_encoding=once(prune))) as library:
        assert library.add(news("ariane", "bees")).new == 6
        assert library.stories().article_count == 6


def test_what_another_writer_adds_during_the_encoding_is_not_added_twice():
    def add():
        with opened() as other:
            other.add(news("ariane"))

    with opened(HookedEncoder(while_encoding=once(add))) as library:
        added = library.add(news("ariane", "bees"))
        assert library.stories().article_count == 6
    assert (added.new, added.known) == (1, 5)


def test_a_title_that_sqlite_cannot_hold_as_it_is_still_gets_its_vector():
    with opened() as library:
        assert library.add(Article("half \ud83d", "Dam opens", source="\ud83d")).new == 1
        assert library.stories().article_count == 1


def test_a_link_that_its_owner_moves_during_a_sort_stays_moved():
    def move():
        with opened() as other:
            other.bookmarks.move([SOUP.url], ("Mine",))

    later = replace(SOUP, url="https://example.org/dal", title="Dal recipe")
    with opened() as library:
        library.bookmarks.add([DEMO_BOOKMARKS, SOUP])
    with opened(HookedEncoder(while_encoding=once(move))) as library:
        library.bookmarks.add(later)
        folders = {link.bookmark.url: link.folder for link in library.bookmarks.result().links}
    assert folders[SOUP.url] == ("Mine",)
    assert later.url in folders


def test_a_poll_gives_way_to_a_writer_and_groups_only_once(monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 5)
    calls, group_articles = [], regroup.group_articles

    def renaming_meanwhile(*arguments):
        calls.append(is_locked())
        with opened() as other:
            other.rename("s1", "Mine")  # it would wait in vain, if the poll kept its lock
        return group_articles(*arguments)

    with opened() as library:
        library.add(news("ariane"))
        monkeypatch.setattr(regroup, "group_articles", renaming_meanwhile)
        assert library.add(news("bees")).new == 1
        assert (calls, library.story("s1").title, library.stories().article_count) == (
            [True],
            "Mine",
            6,
        )
        assert not database.waiting_mark(library.path).exists()


def test_the_mark_of_a_writer_that_died_holds_no_poll_up():
    with opened() as library:
        database.waiting_mark(library.path).touch()
        assert library.add(news("ariane")).new == 5
