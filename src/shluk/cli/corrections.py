"""Correcting the library's stories."""

from typing import Any

import click

from shluk.cli.console import say
from shluk.cli.library import opened
from shluk.cli.options import shared
from shluk.errors import UsageError
from shluk.library.records import Correction


def _confirm(correction: Correction) -> None:
    say(f"{correction.description}. `shluk undo {correction.number}` takes it back.")


@click.command()
@click.argument("story_ids", nargs=-1, required=True, metavar="ID ID...")
@shared("library")
def merge(story_ids: tuple[str, ...], **options: Any) -> None:
    """Merge stories into the first."""
    with opened(options) as library:
        _confirm(library.merge(*story_ids))


@click.command()
@click.argument("story_id", metavar="ID")
@click.argument("article_ids", nargs=-1, required=True, metavar="ARTICLE...")
@shared("library")
def split(story_id: str, article_ids: tuple[str, ...], **options: Any) -> None:
    """Part these articles from the rest of their story."""
    with opened(options) as library:
        _confirm(library.split(story_id, article_ids))


@click.command()
@click.argument("article_ids", nargs=-1, required=True, metavar="ARTICLE...")
@click.argument("story_id", metavar="ID")
@shared("library")
def move(article_ids: tuple[str, ...], story_id: str, **options: Any) -> None:
    """Move articles to a story."""
    with opened(options) as library:
        _confirm(library.move(article_ids, story_id))


@click.command()
@click.argument("story_id", metavar="ID")
@click.argument("title", nargs=-1, required=True)
@shared("library")
def rename(story_id: str, title: tuple[str, ...], **options: Any) -> None:
    """Give a story a name of your own."""
    with opened(options) as library:
        _confirm(library.rename(story_id, " ".join(title)))


@click.command()
@click.argument("number", type=int, required=False)
@click.option("--list", "listing", is_flag=True, help="List the corrections instead.")
@shared("library")
def undo(number: int | None, listing: bool, **options: Any) -> None:
    """Take back a correction, by default the last."""
    if listing and number is not None:
        raise UsageError("Give a NUMBER or --list, not both.")
    with opened(options) as library:
        if listing:
            say(
                f"{each.number}  {each.made:%Y-%m-%d %H:%M}  {each.description}"
                for each in library.corrections()
            )
        else:
            say(f"Undone: {library.undo(number).description}.")


COMMANDS = (merge, split, move, rename, undo)
