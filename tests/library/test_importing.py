"""The library: adding, lasting ids, corrections, search and pruning."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from shluk import Article, Filters, Library, database, evaluate
from shluk.errors import LibraryError, NotFoundError, UsageError
from shluk.library.clock import plausible_newest
from shluk.library.regroup import carried_ids
from shluk.library.store import file as library_file
from shluk.library.store.schema import MIGRATIONS
from shluk.paths import DEMO_NEWS
from tests.samples import FIXTURES, gold_partition, news, partition, read_rows, write, write_rows

VERSION_1 = FIXTURES / "library-1.db"


def story_ids(library):
    return {m.article.id: story.id for story in library.stories().stories for m in story.members}


def ids(*stories):
    return [article.id for article in news(*stories)]


def dump(library):
    with closing(sqlite3.connect(library.path)) as db:
        return list(db.iterdump())


def later(articles, days):
    return [
        replace(a, id=f"{a.id}+{days}", url=f"{a.url}+{days}", date=a.date + timedelta(days=days))
        for a in articles
    ]


def test_batches_give_the_stories_of_one_run_and_ids_last(library):
    seen = {}
    for start in range(0, 60, 15):
        library.add(news()[start : start + 15])
        assert seen.items() <= (seen := story_ids(library)).items()
    assert partition(library.stories()) == gold_partition()
    assert library.path.stat().st_mode & 0o077 == 0


def test_adding_the_same_again_changes_nothing(library):
    rows = write_rows(
        "in.jsonl",
        [
            {"title": "No id"},
            {"title": "No id"},
            {},
            {"id": 1, "title": "A", "url": "https://a.example"},
        ],
    )
    assert library.add([rows, DEMO_NEWS]).new == 64
    before = dump(library)
    assert library.add([DEMO_NEWS, rows]).known == 64
    assert dump(library) == before
    assert library.add(shutil.copy(rows, "renamed.jsonl")).new == 0


def test_a_correction_updates_but_a_reused_id_is_another_article(library):
    library.add(write_rows("today.jsonl", [{"id": 1, "title": "Three hurt in Brno fire"}]))
    assert (
        library.add(
            write_rows("today.jsonl", [{"id": 1, "title": "Four hurt in Brno fire"}])
        ).updated
        == 1
    )
    assert (
        library.add(write_rows("today.jsonl", [{"id": 1, "title": "Chess record broken"}])).new == 1
    )
    (hit,) = library.search("Brno")
    assert (hit.article.id, hit.article.title, hit.article.earlier_titles) == (
        "1",
        "Four hurt in Brno fire",
        ("Three hurt in Brno fire",),
    )


def test_the_larger_part_keeps_an_id():
    assert carried_ids([7, 7, 7, None], [0, 1, 1, 2]) == {1: 7}
    assert carried_ids([7, 8, 8], [0, 0, 0]) == {0: 8}


def test_a_lone_date_far_ahead_does_not_wind_the_clock():
    days = [datetime(2024, 6, day, tzinfo=UTC) for day in (30, 3, 2, 1)]
    assert plausible_newest(days) == days[1]


def test_quiet_stories_close_and_lead_to_their_sequel(library):
    library.add(news("rail-strike", "ariane"))
    first = story_ids(library)[ids("rail-strike")[0]]
    assert not library.story(first).closed
    sequel = later(news("rail-strike"), 9)
    library.add(sequel)
    assert library.story(first).closed and library.story(first).size == 5
    assert [link.id for link in library.story(story_ids(library)[sequel[0].id]).earlier] == [first]


def test_corrections_outlive_regrouping_and_can_be_undone(library):
    late_quake, late_strike = news("quake-iceland")[-1], news("rail-strike")[-1]
    library.add([a for a in news() if a not in (late_quake, late_strike)])
    computed = story_ids(library)
    crete, iceland, strike, rocket = (
        computed[ids(name)[0]] for name in ("quake-crete", "quake-iceland", "rail-strike", "ariane")
    )
    library.merge(crete, iceland)
    parted = library.split(strike, ids("rail-strike")[:3]).story
    library.move(ids("bees"), rocket)
    library.rename(rocket, "Things that fly")
    library.add([late_quake, late_strike])

    now = story_ids(library)
    assert library.story(iceland).id == now[late_quake.id] == crete
    assert [now[each] for each in ids("rail-strike")[:4]] == [strike, strike, strike, parted]
    assert (library.story(rocket).title, library.story(rocket).size) == ("Things that fly", 6)
    for _ in range(4):
        library.undo()
    assert (
        computed.items() <= story_ids(library).items()
        and partition(library.stories()) == gold_partition()
    )
    assert library.story(parted).id == strike and library.story(rocket).title.startswith("Ariane")


def test_a_refused_correction_changes_nothing(library):
    library.add(news("ariane", "bees"))
    rocket, before = story_ids(library)[ids("ariane")[0]], dump(library)
    for attempt in (
        lambda: library.merge(rocket, rocket),
        lambda: library.split(rocket, ids("ariane")),
        lambda: library.split(rocket, ids("bees")),
        lambda: library.rename(rocket, " "),
    ):
        with pytest.raises(UsageError):
            attempt()
    with pytest.raises(NotFoundError):
        library.move(["nothing"], rocket)
    assert dump(library) == before


def test_the_commands_work_together(model, run):
    assert "no library" in run("show", "s1", status=1).stderr
    assert "60 new articles" in run("add", DEMO_NEWS).stdout
    found = json.loads(run("search", "Ariane", "--json").stdout)["articles"][0]["story"]["id"]
    run("move", *ids("bees"), found)
    run("rename", found, "Things", "that", "fly")
    assert (
        "Things that fly" in run("show", found).stdout
        and "Moved 1 article" in run("undo", "--list").stdout
    )
    run("export", "--out", "all.jsonl")
    run("export", "--gold", "--out", "gold.csv")
    assert (
        evaluate("all.jsonl", "gold.csv")["items"],
        evaluate("all.jsonl", "gold.csv")["bcubed_f1"],
    ) == (6, 1)
    run("export", "--since", "2026-03-11T17:20", "--match", "ariane", "--out", "late.jsonl")
    assert sorted(row["lang"] for row in read_rows("late.jsonl")) == ["cs", "de", "it"]
    run("search", "zemětřesení", "--save", "quakes")
    run("search", "--saved", "quakes", "--out", "quakes.atom")
    assert "Erdbeben" in Path("quakes.atom").read_text()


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


def test_only_prune_drops_articles(library):
    library.add(news("ariane") + later(news("painting"), 30))
    rocket = story_ids(library)[ids("ariane")[0]]
    assert library.prune("2026-04-01", dry_run=True) == 5 and library.story(rocket).size == 5
    assert library.prune("2026-04-01") == 5
    assert library.stories().article_count == 3 and library.search("Ariane") == []
    with pytest.raises(NotFoundError, match="pruned"):
        library.story(rocket)


def test_two_kinds_of_vectors_are_never_mixed(library):
    library.add(news("ariane"))
    with (
        Library(library.path, method="ngrams") as other,
        pytest.raises(LibraryError, match="cannot be mixed"),
    ):
        other.add(news("bees"))
    assert library.stories().article_count == 5


def test_a_library_without_a_model_stays_without(run):
    run("add", DEMO_NEWS, "--method", "ngrams", "--library", "plain.db")
    run(
        "add",
        write_rows("more.jsonl", [{"title": "Ariane 6 flies again"}]),
        "--library",
        "plain.db",
    )
    assert "Ariane 6 flies again" in run("search", "ariane", "--library", "plain.db").stdout


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE mine (x)", "not a shluk library"),
        ("PRAGMA application_id = 0x73686C6B; PRAGMA user_version = 99", "newer shluk"),
        ("", "not a database"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_untouched(script, cause):
    with closing(sqlite3.connect("other.db")) as db:
        db.executescript(script)
    before = Path("other.db").read_bytes() or write("other.db", "my notes\n" * 99).read_bytes()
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
        assert [each.feed.title for each in old.feeds()] == ["Wire"] and [
            each.name for each in old.watch_lists()
        ] == ["quakes"]
        assert [link.folder for link in old.bookmarks.search("lentil")] == [("Cooking",)]
        old.undo(old.corrections()[-1].number)
        assert old.add(news("quake-crete", "ariane")).new == 5
        assert old.search("raketa")[0].article.id in ids("ariane")


def test_a_library_of_version_2_opens_whole():
    with Library(shutil.copy(VERSION_1.with_name("library-2.db"), "old.db")) as old:
        (source,) = old.feeds()
        assert (source.private_hosts, source.columns) == ({"intranet.example:80"}, {"title": "Co"})
        assert sorted(story.title for story in old.stories().stories) == ["Bees", "Dams", "Trams"]
        assert old.add(Article(title="Trams", text="Trams again")).new == 1
        assert len(old.stories().stories) == 4  # by its remembered threshold
        old.unskip("bank.example")


def test_a_failed_migration_leaves_the_old_version(monkeypatch):
    shutil.copy(VERSION_1, "old.db")
    with monkeypatch.context() as patch, pytest.raises(LibraryError):
        patch.setattr(library_file, "MIGRATIONS", (*MIGRATIONS, "DROP TABLE feeds;\nNOT SQL;"))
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
