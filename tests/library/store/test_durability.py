"""What the library acknowledged survives kills and a full disk."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from shluk import Library
from shluk.errors import LibraryError
from tests.conftest import ROOT
from tests.samples import SAMPLE_NEWS, news

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX signals")

# Forks a writer for each line on stdin, so that fifty kills do not cost fifty start-ups.
WRITERS = """
import itertools, os, sys
from dataclasses import replace
from datetime import timedelta
from shluk import Library
from tests.samples import SAMPLE_NEWS, news
with Library("warm.db", method="ngrams") as warm:
    warm.add(news("ariane"))
for round_ in map(int, sys.stdin):
    if pid := os.fork():
        os.waitpid(pid, 0)
        print("dead", flush=True)
        continue
    print(os.getpid(), flush=True)
    with Library("library.db", method="ngrams") as library:
        for n in itertools.count():
            batch = [replace(a, id=f"{round_}.{n}/{a.id}", url=f"{a.url}/{round_}.{n}", date=a.date - timedelta(days=7 * round_ + n)) for a in news()[:12]]
            library.add(batch)
            os.write(1, f"{round_}.{n}\\n".encode())
"""


def check(path):
    """The stored article ids, after checking the file and that stories account for them all."""
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        db.execute("INSERT INTO article_stems (article_stems) VALUES ('integrity-check')")
        indexed = db.execute("SELECT rowid FROM article_stems ORDER BY 1").fetchall()
        assert indexed == db.execute("SELECT key FROM articles ORDER BY 1").fetchall()
        stored = {
            id_ for (id_,) in db.execute("SELECT id FROM articles JOIN vectors ON article = key")
        }
        assert db.execute("SELECT total(size) FROM stories").fetchone() == (len(stored),)
    return stored


@pytest.mark.slow
def test_fifty_kills_lose_nothing_that_was_acknowledged():
    draw, acknowledged = random.Random(0), []
    search_path = os.pathsep.join([str(ROOT), *sys.path])
    environment = {**os.environ, "PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, "-c", WRITERS],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
    ) as parent:
        for round_ in range(50):
            print(round_, file=parent.stdin, flush=True)
            pid = int(parent.stdout.readline())
            if round_ % 2:
                acknowledged.append(parent.stdout.readline().strip())
            time.sleep(draw.uniform(0, 0.15))
            os.kill(pid, signal.SIGKILL)
            acknowledged += [line.strip() for line in iter(parent.stdout.readline, "dead\n")]
    batches = [id_.partition("/")[0] for id_ in check("library.db")]
    assert len(acknowledged) >= 25
    assert set(acknowledged) <= set(batches)
    assert {batches.count(batch) for batch in batches} == {12}


def test_a_full_disk_is_explained_and_the_library_carries_on():
    import resource

    with Library("library.db", method="ngrams", cache=False) as library:
        library.add(news("ariane"))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with Library("library.db", cache=False) as library:
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, limits[1]))
        try:
            with pytest.raises(LibraryError, match="disk full"):
                library.add(SAMPLE_NEWS)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert len(check("library.db")) == 5
        assert library.add(SAMPLE_NEWS).new == 55
