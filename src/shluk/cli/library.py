"""Filling and reading the library."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import shluk
from shluk.cli import options
from shluk.cli.console import say
from shluk.cli.help import command
from shluk.cli.options import FILTER_NAMES, config_file, given_settings, refuse_given, wants_json
from shluk.cli.stories import check_story_output, deliver_stories
from shluk.errors import InputError, UsageError
from shluk.formats.write.output import check_output
from shluk.formats.write.serialise import to_json
from shluk.progress import counted
from shluk.stories.filters import Filters
from shluk.text.dates import zoned_text
from shluk.text.zones import day_of

if TYPE_CHECKING:
    from shluk.library.library import Library
    from shluk.stories.translate.translations import Translations

Whole = TypeVar("Whole")


def opened(create: bool = False) -> "Library":
    return shluk.Library(options.library_file(), given_settings(), create=create)


def note_unknown_names(library: "Library", filters: Filters) -> None:
    for notice in library.unknown_names(filters):
        say(notice, err=True)


def note_filters(library: "Library", filters: Filters) -> None:
    """Say which names are unknown, and where a span starts, since an archive's last day is not today."""
    note_unknown_names(library, filters)
    if filters.has_span and library.clock:
        newest = zoned_text(library.clock)
        say(f"Spans count back from the library's newest article: {newest}.", err=True)


@command()
@options.files("inputs", "INPUT...", required=True)
@options.LIBRARY
@options.settings("columns")
@options.GROUPING
def add(inputs: tuple[str, ...]) -> None:
    """Add articles to the library, and subscribe to feeds. INPUT is as for `stories`."""
    from shluk.library.feeds.write import added_text

    with opened(create=True) as library:
        say(added_text(library.add(inputs)))


@command()
@click.option(
    "--remove",
    multiple=True,
    metavar="FEED",
    help="Unsubscribe, by address or title. Its articles stay.",
)
@click.option("--poll", is_flag=True, help="Poll first, also the feeds that wait after failures.")
@options.LIBRARY
@options.JSON
@options.CONFIG
@options.ZONE
def feeds(remove: tuple[str, ...], poll: bool) -> None:
    """List the subscribed feeds and their health."""
    from shluk.library.feeds.write import added_text, feed_lines, subscription_json

    with opened() as library:
        for name in remove:
            library.remove_feed(name)
        if poll:
            say(added_text(library.poll(patient=False)), err=True)
        found = library.feeds()
    say(to_json(list(map(subscription_json, found))) if wants_json() else feed_lines(found))


@command()
@click.argument("story_id", metavar="ID")
@options.LIBRARY
@options.settings("lang", "translate")
@options.JSON
@options.CONFIG
@options.ZONE
def show(story_id: str) -> None:
    """Show a story's articles, or an affair's stories. An id that was merged leads to the survivor."""
    from shluk.library.store.affairs import is_affair_id
    from shluk.stories.write.files import affair_json, story_json
    from shluk.stories.write.terminal import affair_detail_lines, story_detail_lines

    with opened() as library:
        if is_affair_id(story_id):
            _show(library.affair(story_id), affair_json, affair_detail_lines, library)
        else:
            _show(library.story(story_id), story_json, story_detail_lines, library)


def _show(
    whole: Whole,
    as_json: Callable[[Whole], dict[str, Any]],
    as_lines: Callable[[Whole, "Translations"], Iterable[str]],
    library: "Library",
) -> None:
    from shluk.stories.write.files import translations_json

    found = library.translations().fetched_for(lambda asked: list(as_lines(whole, asked)))
    say(
        to_json(as_json(whole) | translations_json(found))
        if wants_json()
        else as_lines(whole, found)
    )


@command()
@options.STORIES_OUT
@options.TABLE
@click.option(
    "--gold", is_flag=True, help="Write your corrected stories as gold labels (.jsonl or .csv)."
)
@options.FILTERS
@options.settings("match", "lang")
@options.LIBRARY
@options.CONFIG
@options.ZONE
def export(out: Path | None, table: str, gold: bool, filters: Filters) -> None:
    """Write the library's stories, as `stories` would."""
    if gold:
        unfit = [*FILTER_NAMES, "match", "table"]
        refuse_given(unfit, "cannot go with --gold, which writes all labels")
    with opened() as library:
        if gold:
            _export_gold(library, out)
        else:
            _export_stories(library, filters, out, table)


def _export_stories(library: "Library", filters: Filters, out: Path | None, table: str) -> None:
    check_story_output(out, [library.path, config_file()], table)
    match = options.given_options().get("match", "")
    note_filters(library, filters)
    if out and table == "counts" and not match:
        from shluk.formats.write.output import write_file
        from shluk.formats.write.serialise import csv_lines

        write_file(out, csv_lines(*library.counts(filters)))
        say(f"The table of counts. Written to {out}.", err=True)
        return
    result = library.stories(filters, match)
    if not result.stories and library.clock:
        newest = day_of(library.clock)
        say(f"Nothing passes the filters. The newest article is from {newest}.", err=True)
    deliver_stories(result, out, table)


def _export_gold(library: "Library", out: Path | None) -> None:
    from shluk.library.corrections.write import write_gold

    if not out:
        raise UsageError("--gold needs --out FILE.")
    check_output(out, [library.path])
    if not (labelled := library.gold()):
        raise InputError("There are no labels yet. Correct a story first: affairs give none.")
    write_gold(labelled, out)
    say(f"{counted(len(labelled), 'labelled article')} written to {out}.", err=True)


@command()
@click.option("--before", required=True, metavar="TIME", help="A date, or an age such as 90d.")
@click.option("--dry-run", is_flag=True, help="Only count them.")
@options.LIBRARY
@options.CONFIG
@options.ZONE
def prune(before: str, dry_run: bool) -> None:
    """Drop old articles. Nothing else ever does."""
    with opened() as library:
        articles = counted(library.prune(before, dry_run), "article")
    say(f"{'Would drop' if dry_run else 'Dropped'} {articles}.")


@command()
@click.argument("file", type=options.FILE)
@options.LIBRARY
def backup(file: Path) -> None:
    """Copy the library to FILE. This is safe while `watch` or `serve` runs."""
    with opened() as library:
        library.backup(file)
    say(f"Backed up to {file}.", err=True)
