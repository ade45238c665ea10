"""The web app and the cache."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from shluk.cache import FOLDERS
from shluk.cli.console import say
from shluk.cli.options import ENGINE, NETWORK, settings_from, shared
from shluk.encode.cache import VectorCache
from shluk.fetch.cache import PageCache
from shluk.paths import cache_folder, default_library

CACHE_PARTS = ("vectors", "pages", "experiment-models", "encoders")


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8750,
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs --token."
)
@click.option(
    "--token",
    envvar="SHLUK_TOKEN",
    help="A secret that visitors must give. Also read from SHLUK_TOKEN.",
)
@click.option("--watch", is_flag=True, help="Poll the feeds while serving.")
@shared("library", "lang", "method", "models", *ENGINE, *NETWORK)
def serve(
    library: Path | None, port: int, host: str, token: str | None, watch: bool, **options: Any
) -> None:
    """Open the library in a local web app."""
    from shluk.web.server import run_server

    run_server(library or default_library(), settings_from(options), host, port, token or "", watch)


@click.command()
@click.option(
    "--clear",
    type=click.Choice([*CACHE_PARTS, "all"]),
    is_flag=False,
    flag_value="all",
    help="Delete one part. Alone, it deletes them all.",
)
def cache(clear: str | None) -> None:
    """Show or clear the cached vectors, pages, experiment models and prepared encoders."""
    from shluk.cache import clear_cache

    for part in CACHE_PARTS if clear == "all" else filter(None, [clear]):
        clear_cache(part)
    say(str(cache_folder()))
    say(f"{part:18} {count:>10,} {size / 2**20:>10,.1f} MB" for part, count, size in cache_report())


COMMANDS = (serve, cache)


def cache_report() -> Iterator[tuple[str, int, int]]:
    """Each part's name, number of entries and bytes on disk."""
    for kind in (VectorCache, PageCache):
        with kind() as cache:
            count = len(cache)
        yield kind.table, count, cache.path.stat().st_size
    for folder in (cache_folder() / name for name in FOLDERS):
        size = sum(file.stat().st_size for file in folder.rglob("*"))
        yield folder.name, len(list(folder.glob("*"))), size
