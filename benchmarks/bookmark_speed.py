"""Bookmarks at the thesis's size, and with pages from loopback."""

import itertools
import os
import tempfile
from pathlib import Path

from benchmarks import bookmark_quality, datasets
from benchmarks.measure import shluk_run
from benchmarks.tables import table
from shluk.paths import cache_folder
from tests.server import Server

LINKS = 34_077


def _with_empty_cache(scratch):
    (Path(scratch) / "encoders").symlink_to(cache_folder() / "encoders")
    return {**os.environ, "SHLUK_CACHE": scratch}


def _many_folders(links):
    """With cached vectors."""
    shluk_run("bookmarks", links, "--offline")
    for count in (200, 2000):
        filed = [
            link | {"folder": f"F{n % count}" if n >= 200 else ""} for n, link in enumerate(links)
        ]
        for job, run in {
            f"{len(links):,} links into {count:,} new folders": (links, "--folders", str(count)),
            f"Filing 200 of them into {count:,} folders": (filed, "--file-new"),
        }.items():
            cost = shluk_run("bookmarks", *run, "--offline")[0]
            yield job, f"{cost.seconds:.0f} s", f"{cost.megabytes} MB", f"{cost.cores:.1f}"


def report(data):
    # The curated links are too few, so headlines with their leads fill up the number.
    curated = itertools.chain(*bookmark_quality.curated(data).values())
    pool = {
        row["url"]: {"url": row["url"], "title": row["title"], "note": row["text"][:300]}
        for row in [*curated, *datasets.stream(data)]
    }
    links = list(pool.values())[:LINKS]
    with tempfile.TemporaryDirectory() as scratch:
        environment = _with_empty_cache(scratch)
        whole, sorting = (
            shluk_run("bookmarks", links, "--offline", environment=environment)[0] for _ in range(2)
        )
    encoding = whole.seconds - sorting.seconds
    rows = [
        (
            f"{LINKS:,} links from title and note",
            f"{whole.seconds:.0f} s",
            f"{whole.megabytes} MB",
            f"{whole.cores:.1f}",
        ),
        (
            f"The same with cached vectors: {sorting.seconds / encoding:.2f} of the time of encoding",
            f"{sorting.seconds:.0f} s",
            f"{sorting.megabytes} MB",
            f"{sorting.cores:.1f}",
        ),
    ]
    rows += _many_folders(links[:6000])
    pages = [path.read_bytes() for path in sorted((data / "bookmarks/pages").glob("*.html"))]
    for count in (1000, 4000):
        with Server() as server, tempfile.TemporaryDirectory() as scratch:
            served = [
                {
                    "url": server.serve(f"/{n}", pages[n % len(pages)]),
                    "title": f"Page {n % len(pages)}",
                }
                for n in range(count)
            ]
            config = Path(scratch) / "unpaced.toml"
            config.write_text("[fetch]\nhost_interval_seconds = 0", encoding="utf-8")
            cost = shluk_run(
                "bookmarks",
                served,
                "--allow-private",
                "--config",
                config,
                environment=_with_empty_cache(scratch),
            )[0]
        megabytes = sum(len(pages[n % len(pages)]) for n in range(count)) >> 20
        rows.append(
            (
                f"{count:,} pages from loopback, {megabytes} MB of HTML",
                f"{cost.seconds:.0f} s",
                f"{cost.megabytes} MB",
                f"{cost.cores:.1f}",
            )
        )
    return table(("Run", "Time", "Peak memory", "Busy cores"), rows)
