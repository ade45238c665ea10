"""The library's file: foreign and older ones, and two users at once."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from shluk import Article, Library, database
from shluk.errors import LibraryError
from shluk.library.store import file as library_file
from shluk.library.store.schema import MIGRATIONS
from tests.conftest import posix_only
from tests.library.helpers import VERSION_1, ids, opened
from tests.samples import news, write


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE mine (x)", "not a shluk library"),
        ("PRAGMA application_id = 0x73686C6B; PRAGMA user_version = 99", "newer shluk"),
        ("", "not a database"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_untouched(script, cause):
    if script:
        with closing(sqlite3.connect("other.db")) as db:
            db.executescript(script)
    else:
        write("other.db", "my notes\n" * 99)
    before = Path("other.db").read_bytes()
    with pytest.raises(LibraryError, match=cause):
        Library("other.db")
    assert Path("other.db").read_bytes() == before


@pytest.mark.parametrize("further", [(), ("ALTER TABLE articles ADD COLUMN mood TEXT;",)])
def test_a_library_of_version_1_opens_whole(model, monkeypatch, further):
    monkeypatch.setattr(library_file, "MIGRATIONS", MIGRATIONS + further)
    with Library(shutil.copy(VERSION_1, "old.db")) as old:
        assert [(story.title, story.size) for story in old.stories().stories] == [
            ("Two earthquakes", 10),
            ("Bees can learn routes from each other, study finds", 1),
        ]
        assert [subscription.feed.title for subscription in old.feeds()] == ["Wire"]
        assert [watch_list.name for watch_list in old.watch_lists()] == ["quakes"]
        assert [link.folder for link in old.bookmarks.search("lentil")] == [("Cooking",)]
        old.undo(old.corrections()[-1].number)
        assert old.add(news("quake-crete", "ariane")).new == 5
        assert old.search("raketa")[0].article.id in ids("ariane")
    with closing(sqlite3.connect("old.db")) as db:
        columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info('articles')")]
    assert ("mood" in columns) == bool(further)


def test_a_library_of_version_2_opens_whole():
    with Library(shutil.copy(VERSION_1.with_name("library-2.db"), "old.db")) as old:
        (source,) = old.feeds()
        assert source.private_hosts == {"intranet.example:80"}
        assert source.columns == {"title": "Co"}
        assert sorted(story.title for story in old.stories().stories) == ["Bees", "Dams", "Trams"]
        assert old.add(Article(title="Trams", text="Trams again")).new == 1
        assert len(old.stories().stories) == 4  # by its remembered threshold
        old.unskip("bank.example")  # refused, had the host been forgotten


def test_a_failed_migration_leaves_the_old_version(monkeypatch):
    shutil.copy(VERSION_1, "old.db")
    with monkeypatch.context() as patch:
        patch.setattr(library_file, "MIGRATIONS", (*MIGRATIONS, "DROP TABLE feeds;\nNOT SQL;"))
        with pytest.raises(LibraryError, match='"NOT": syntax error'):
            Library("old.db")
    with Library("old.db") as old:
        assert len(old.feeds()) == 1


def test_readers_work_during_a_write_and_a_second_writer_is_told_why_not(library, monkeypatch):
    library.add(news("ariane"))
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    with closing(sqlite3.connect(library.path)) as writer:
        writer.execute("DELETE FROM articles")
        with Library(library.path) as other:
            assert other.stories().article_count == len(other.search("Ariane")) == 5
            with pytest.raises(LibraryError, match="another process"):
                other.add(Article(title="Late"))


def test_too_old_a_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(LibraryError, match=r"needs SQLite 3\.35 or newer"):
        Library("new.db")
    assert not Path("new.db").exists()


def test_a_library_of_the_first_format_keeps_its_skipped_hosts_and_takes_the_usual_options(
    server, run
):
    shutil.copy(VERSION_1, "old.db")
    with closing(sqlite3.connect("old.db")) as db, db:
        db.execute(
            """UPDATE bookmarks SET saved = json_set(saved, '$.url', ?),
            state = json_set(state, '$.page.detail', 'its host is skipped')
            WHERE json_extract(saved, '$.url') IS NOT NULL""",
            [server.url("?a")],
        )
    refresh = ["bookmarks", "--library", "old.db", "--refresh", "--allow-private"]
    run(*refresh, "--lang", "cs", "--method", "ngrams")
    assert server.asked == []
    run(*refresh, "--unskip", f"127.0.0.1:{server.server_port}")
    assert server.paths == ["/?a"]


@posix_only
def test_only_its_owner_can_read_a_library():
    with opened() as library:
        library.add(news("ariane"))
        assert library.path.stat().st_mode & 0o077 == 0
