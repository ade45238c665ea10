"""Correcting the library's stories."""

from typing import TYPE_CHECKING

import click

from shluk.cli import options
from shluk.cli.console import say
from shluk.cli.help import command
from shluk.cli.library import opened
from shluk.errors import UsageError
from shluk.text.zones import local

if TYPE_CHECKING:
    from shluk.library.records import Correction


def _confirm(correction: "Correction") -> None:
    say(f"{correction.description}. `shluk undo {correction.number}` takes it back.")


@command()
@click.argument("story_ids", nargs=-1, required=True, metavar="ID ID...")
@options.LIBRARY
def merge(story_ids: tuple[str, ...]) -> None:
    """Merge stories, or affairs, into the first."""
    with opened() as library:
        _confirm(library.merge(*story_ids))


@command()
@click.argument("story_id", metavar="ID")
@click.argument("article_ids", nargs=-1, required=True, metavar="ARTICLE...")
@options.LIBRARY
def split(story_id: str, article_ids: tuple[str, ...]) -> None:
    """Part these articles from their story, or these stories from their affair."""
    with opened() as library:
        _confirm(library.split(story_id, article_ids))


@command()
@click.argument("article_ids", nargs=-1, required=True, metavar="ARTICLE...")
@click.argument("story_id", metavar="ID")
@options.LIBRARY
def move(article_ids: tuple[str, ...], story_id: str) -> None:
    """Move articles to a story, or stories to an affair."""
    with opened() as library:
        _confirm(library.move(article_ids, story_id))


@command()
@click.argument("story_id", metavar="ID")
@click.argument("title", nargs=-1, required=True)
@options.LIBRARY
def rename(story_id: str, title: tuple[str, ...]) -> None:
    """Give a story or an affair a name of your own."""
    with opened() as library:
        _confirm(library.rename(story_id, " ".join(title)))


@command()
@click.argument("number", type=int, required=False)
@click.option("--list", "listing", is_flag=True, help="List the corrections instead.")
@options.LIBRARY
@options.CONFIG
@options.ZONE
def undo(number: int | None, listing: bool) -> None:
    """Take back a correction, by default the last."""
    if listing and number is not None:
        raise UsageError("Give a NUMBER or --list, not both.")
    with opened() as library:
        if listing:
            say(
                f"{correction.number}  {local(correction.made):%Y-%m-%d %H:%M}  {correction.description}"
                for correction in library.corrections()
            )
        else:
            say(f"Undone: {library.undo(number).description}.")
