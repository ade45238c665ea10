"""An option is obeyed or refused, never ignored."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from shluk import (
    Article,
    Bookmark,
    Filters,
    Library,
    Settings,
    find_stories,
    sort_bookmarks,
    write_bookmarks,
    write_report,
    write_stories,
)
from shluk.errors import UsageError
from shluk.paths import DEMO_BOOKMARKS, DEMO_NEWS
from tests.library.test_importing import VERSION_1
from tests.samples import link, netscape, news, partition, read_rows, write

QUICK = ["--offline", "--method", "ngrams"]
SOUP = Bookmark("https://example.org/soup", "Lentil soup")


def folders(library):
    with Library(library) as opened:
        return {each.bookmark.url: each.folder for each in opened.bookmarks.result().links}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: find_stories(news(), Settings(granularity="huge")), "must be one of fine"),
        (lambda: find_stories(news(), stories=2, granularity="fine"), "not both"),
        (lambda: find_stories(news(), folders=2), "no use for folders"),
        (lambda: sort_bookmarks(SOUP, granularity="fine"), "no use for granularity"),
        (lambda: sort_bookmarks(SOUP, method="lda", file_new=True), "cannot go with"),
        (lambda: sort_bookmarks(SOUP, offline=True, refresh=True), "cannot go with --offline"),
        (lambda: Library("library.db", method="magic"), "Unknown story method"),
        (lambda: Library("library.db", since="24h"), "no use for since"),
        (
            lambda: write_report(sort_bookmarks(SOUP, method="ngrams", offline=True), "a.md"),
            "end in .html",
        ),
    ],
)
def test_python_refuses_what_it_cannot_obey(call, cause):
    with pytest.raises(UsageError, match=cause):
        call()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bookmarks", DEMO_BOOKMARKS, "--method", "linker"], "Unknown bookmark method"),
        (["bookmarks", DEMO_BOOKMARKS, "--folders", "3"], "--folders shapes the first sort"),
        (["bookmarks", DEMO_BOOKMARKS, "--lang", "de"], "--lang shapes the first sort"),
        (["bookmarks", DEMO_BOOKMARKS, "--keep", "Nope"], "no folder of that name"),
        (["bookmarks", DEMO_BOOKMARKS, "--profile", "Work"], "--profile needs --from"),
        (["bookmarks", "--keep", "Work"], "--keep needs an export"),
        (["search", "--saved", "a", "--since", "24h"], "--since cannot go with --saved"),
        (["search", "--out", "out.json"], "--out needs a QUERY"),
        (["search", "soup", "--lang", "?"], "language code"),
        (
            ["export", "--gold", "--out", "gold.csv", "--source", "Post"],
            "--source cannot go with --gold",
        ),
    ],
)
def test_commands_on_a_library_refuse_what_they_cannot_obey(run, arguments, cause):
    run("bookmarks", DEMO_BOOKMARKS, *QUICK, "--library", "library.db")
    offline = ["--offline"] if arguments[0] == "bookmarks" else []
    assert cause in run(*arguments, *offline, "--library", "library.db", status=2).stderr


def test_a_kept_folder_stays_as_it_is_in_later_exports(run):
    taxes = Bookmark("https://example.org/tax", "Lentil soup tax form", ("Taxes",))
    with Library("library.db", method="ngrams", offline=True, keep="Taxes") as library:
        library.bookmarks.add([taxes, replace(SOUP, folder=("Food",))])
    with Library("library.db", offline=True) as library:
        library.bookmarks.add(replace(taxes, url=f"{taxes.url}/2", folder=()))
    assert [url for url, path in folders("library.db").items() if path == ("Taxes",)] == [taxes.url]
    with (
        Library("library.db", offline=True, keep="Food") as library,
        pytest.raises(UsageError, match="already sorted"),
    ):
        library.bookmarks.add(replace(SOUP, folder=("Food",)))


def test_a_refresh_checks_the_links_and_leaves_the_folders(model, run):
    saved = [
        link(f"file:///{n}", title)
        for n, title in enumerate(["Lentil soup recipe", "Bread recipe"])
    ]
    run(
        "bookmarks",
        write("in.html", netscape("".join(saved))),
        "--lang",
        "cs",
        "--library",
        "library.db",
    )
    before = folders("library.db")
    run("bookmarks", "--refresh", "--library", "library.db")
    assert folders("library.db") == before
    with Library("later.db", lang="cs") as library:
        library.bookmarks.add("in.html", download=False)
    with Library("later.db", lang="de") as library:
        library.bookmarks.check()
    assert folders("later.db") == before


def test_a_note_that_starts_with_also_survives_a_later_export():
    twins = [SOUP, replace(SOUP, title="Dal")]
    with Library("library.db", method="ngrams", offline=True) as library:
        (written,) = library.bookmarks.add(twins).tree.bookmarks
        edited = replace(written, note=f"{written.note}\nAlso good cold")
        (kept,) = library.bookmarks.add(edited).tree.bookmarks
    assert sorted(kept.note.splitlines()) == ["Also good cold", "Also saved as: Dal"]


def test_a_library_goes_on_grouping_as_it_was_told_until_told_otherwise():
    def grouped(name, first, second):
        with Library(name, method="ngrams", **first) as library:
            library.add(news()[:1])
        with Library(name, **second) as library:
            library.add(news())
            return partition(library.stories())

    strict, usual = {"threshold": 0.99}, grouped("usual.db", {}, {})
    assert grouped("remembers.db", strict, {}) == grouped("told.db", strict, strict) != usual
    assert grouped("reset.db", strict, {"granularity": "normal"}) == usual


def test_spellings_of_a_language_are_one_language():
    spelled = [
        Article(title="Dam opens", url=f"https://example.org/{c}", lang=c)
        for c in ("en", "EN", "en-GB")
    ]
    assert list(find_stories(spelled, method="ngrams").stories[0].languages.counts) == ["en"]
    with Library("library.db", method="ngrams") as library:
        library.add(spelled)
        assert len(library.search("dam", Filters(lang="en_US"))) == 3


def test_a_read_only_folder_is_refused_before_the_work(run):
    Path("locked").mkdir(0o555)
    assert "read-only" in run("stories", "missing.csv", "--out", "locked/out.csv", status=2).stderr


def test_a_symbolic_link_is_written_through(run):
    Path("out.jsonl").symlink_to(write("real.jsonl", "old"))
    run("stories", DEMO_NEWS, *QUICK, "--out", "out.jsonl")
    assert Path("out.jsonl").is_symlink()
    assert len(read_rows("real.jsonl")) == 60


def test_python_never_writes_over_an_input():
    table, export = write("in.csv", "title\nA"), write("in.before.html", netscape(link(SOUP.url)))
    links = sort_bookmarks(export, method="ngrams", offline=True)
    for write_over in (
        lambda: write_stories(find_stories(table, method="ngrams"), table),
        lambda: write_bookmarks(links, "in.html"),
        lambda: write_report(links, export),
    ):
        with pytest.raises(UsageError, match="never overwritten"):
            write_over()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_stdout_is_a_plain_error():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "shluk", "cache"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert (done.returncode, done.stderr) == (
        1,
        "Error: Cannot print the output: No space left on device.\n",
    )


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_sigterm_during_a_write_leaves_no_hidden_file():
    code = """
import pathlib, signal, shluk.formats.output
def chunks():
    yield "half"
    signal.raise_signal(signal.SIGTERM)
shluk.formats.output.write_text(pathlib.Path("out.txt"), chunks())
"""
    assert (
        subprocess.run([sys.executable, "-c", code], check=False).returncode == 128 + signal.SIGTERM
    )
    assert list(Path().glob("*.txt")) == []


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
