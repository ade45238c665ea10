"""Showing and clearing the caches."""

from collections.abc import Iterable
from pathlib import Path

import click

from shluk.cache import CACHE_FOLDERS, CACHE_PARTS, clear_cache
from shluk.cli.console import say
from shluk.cli.help import command
from shluk.paths import cache_folder


@command()
@click.option(
    "--clear",
    type=click.Choice([*CACHE_PARTS, "all"]),
    is_flag=False,
    flag_value="all",
    help="Delete one part. Alone, it deletes them all.",
)
def cache(clear: str | None) -> None:
    """Show or clear the cached vectors, pages, translations, experiment models and prepared encoders."""
    from shluk.encode.cache import VectorCache
    from shluk.fetch.cache import PageCache
    from shluk.stories.translate.cache import TranslationCache

    for part in CACHE_PARTS:
        if clear in (part, "all"):
            clear_cache(part)
    say(str(cache_folder()))
    for kind in (VectorCache, PageCache, TranslationCache):
        with kind() as table:
            count = len(table)
        say(_line(kind.table, count, [table.path]))
    for folder in (cache_folder() / name for name in CACHE_FOLDERS):
        say(_line(folder.name, len(list(folder.glob("*"))), folder.rglob("*")))


def _line(part: str, entries: int, files: Iterable[Path]) -> str:
    megabytes = sum(file.stat().st_size for file in files) / 2**20
    return f"{part:18} {entries:>10,} {megabytes:>10,.1f} MB"
