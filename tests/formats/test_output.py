"""A file is written whole or not at all, and never over an input."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from shluk import (
    Bookmark,
    find_stories,
    sort_bookmarks,
    write_bookmarks,
    write_report,
    write_stories,
)
from shluk.errors import ShlukError, UsageError
from shluk.formats.write.output import write_file
from tests.conftest import posix_only
from tests.samples import NO_MODEL_OFFLINE, SAMPLE_NEWS, link, netscape, read_rows, write

SOUP = Bookmark("https://example.org/soup", "Lentil soup")


def test_a_file_is_written_whole_or_not_at_all():
    def failing():
        yield "half"
        raise OSError(28, "No space left on device")

    Path("results").mkdir()
    target = write("results/out.txt", "old")
    with pytest.raises(ShlukError, match="No space"):
        write_file(target, failing())
    assert target.read_text(encoding="utf-8") == "old"
    assert list(Path("results").iterdir()) == [target]


@posix_only
def test_a_read_only_folder_is_refused_before_the_work(run):
    Path("locked").mkdir(0o555)
    assert "read-only" in run("stories", "missing.csv", "--out", "locked/out.csv", status=2).stderr


@posix_only
def test_a_symbolic_link_is_written_through(run):
    Path("out.jsonl").symlink_to(write("real.jsonl", "old"))
    run("stories", SAMPLE_NEWS, *NO_MODEL_OFFLINE, "--out", "out.jsonl")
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


@posix_only
def test_sigterm_during_a_write_leaves_no_hidden_file():
    code = """
import pathlib, signal, shluk.formats.write.output
def chunks():
    yield "half"
    signal.raise_signal(signal.SIGTERM)
shluk.formats.write.output.write_file(pathlib.Path("results/out.txt"), chunks())
"""
    Path("results").mkdir()
    done = subprocess.run([sys.executable, "-c", code], check=False)
    assert done.returncode == 128 + signal.SIGTERM
    assert list(Path("results").iterdir()) == []
