"""A real scheduler and two worker processes on loopback give the local result."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from benchmarks import datasets
from shluk import Bookmark, find_stories, sort_bookmarks
from shluk.progress import listener
from shluk.stories.group import slices
from tests.conftest import required_module
from tests.samples import FAST, page

distributed = required_module("distributed")
pytestmark = pytest.mark.slow


def start_worker(scheduler_address, folder):
    folder.mkdir()
    options = ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler_address, *options]
    environment = {**os.environ, "SHLUK_CACHE": str(folder)}
    return subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)


@pytest.fixture
def cluster(model, tmp_path):
    """The scheduler's address and the workers, each with a folder and cache of its own."""
    local = distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, protocol="tcp"
    )
    with local, ExitStack() as stack:
        workers = []
        for name in ("one", "two"):
            worker = stack.enter_context(start_worker(local.scheduler_address, tmp_path / name))
            stack.callback(worker.kill)
            workers.append(worker)
        local.wait_for_workers(2, timeout=60)
        yield local.scheduler_address, workers


def test_stories_are_the_local_ones_also_when_a_worker_is_killed(cluster, data, monkeypatch):
    address, workers = cluster
    monkeypatch.setattr(slices, "SLICE_ARTICLES", 300)
    monkeypatch.setattr(slices, "OVERLAP_HOURS", 6)
    source = datasets.write_rows("window.jsonl", datasets.test_windows(data)[0])
    steps = {}

    def kill_midway(step, done, total):
        steps[step] = total
        if step == "Encoding" and done > total / 2:
            workers[0].kill()

    local = find_stories(source, cache=False)
    token = listener.set(kill_midway)
    try:
        assert find_stories(source, cache=False, scheduler=address) == local
    finally:
        listener.reset(token)
    assert workers[0].poll() is not None
    assert steps["Grouping"] > 1


def test_pages_are_extracted_on_the_workers(cluster, server, monkeypatch):
    monkeypatch.setattr("shluk.fetch.worker._Worker", lambda: pytest.fail("extracted locally"))
    monkeypatch.setattr("shluk.fetch.worker._idle", [])
    link = Bookmark(server.serve("/a", page("Bread")))
    result = sort_bookmarks(
        link, method="ngrams", scheduler=cluster[0], allow_private=True, fetch=FAST
    )
    assert result.links[0].page.title == "Bread"
