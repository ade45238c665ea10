"""Filling and reading the library."""

import signal
import threading
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import shluk
from shluk.cli.console import say
from shluk.cli.jobs import check_story_output, deliver_stories
from shluk.cli.options import COUNT, FILE, GROUPING, refuse_given, settings_from, shared
from shluk.errors import InputError, UsageError
from shluk.formats.output import check_output
from shluk.progress import counted
from shluk.stories.filters import Filters

if TYPE_CHECKING:
    from shluk.library.library import Library

FILTERS = ("since", "until", "source", "group")


def opened(options: dict[str, Any], create: bool = False) -> "Library":
    return shluk.Library(options.pop("library"), settings_from(options), create=create)


def _filters(options: dict[str, Any], lang: str | None) -> Filters:
    return Filters(**{name: options.pop(name) or "" for name in FILTERS}, lang=lang or "")


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@shared("library", "columns", *GROUPING)
def add(inputs: tuple[str, ...], **options: Any) -> None:
    """Add articles to the library, and subscribe to feeds. INPUT is as for `stories`."""
    from shluk.library.watching import added_text

    with opened(options, create=True) as library:
        say(added_text(library.add(inputs)))


@click.command()
@click.option(
    "--remove",
    multiple=True,
    metavar="FEED",
    help="Unsubscribe, by address or title. Its articles stay.",
)
@shared("library", "json")
def feeds(remove: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """List the subscribed feeds and their health."""
    from shluk.formats.serialise import to_json
    from shluk.library import write as export

    with opened(options) as library:
        for name in remove:
            library.remove_feed(name)
        found = library.feeds()
    say(
        to_json([export.subscription_json(each) for each in found])
        if as_json
        else export.feed_lines(found)
    )


@click.command()
@click.option("--once", is_flag=True, help="Poll once and stop, for cron.")
@shared("library", *GROUPING)
def watch(once: bool, **options: Any) -> None:
    """Poll the subscribed feeds until stopped."""
    from shluk.library import watching

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with opened(options) as library:
            if not library.feeds():
                raise InputError("The library has no feeds. Subscribe with `shluk add ADDRESS`.")
            if once:
                say(watching.added_text(library.poll()))
            else:
                watching.watch(library, threading.Event())
    except KeyboardInterrupt:
        say("Stopped. Every finished poll is stored.", err=True)


@click.command()
@click.argument("query", nargs=-1)
@click.option("--lang", "written_in", metavar="CODE", help="Only articles in this language.")
@click.option(
    "--limit", type=COUNT, help="How many articles to print (20), or to find stories by (200)."
)
@click.option("--save", metavar="NAME", help="Keep this search as a watch list.")
@click.option("--saved", metavar="NAME", help="Run this watch list.")
@click.option("--forget", metavar="NAME", help="Delete this watch list.")
@click.option(
    "--out", type=FILE, help="Write the stories found, as .atom or any format of `stories`."
)
@shared(*FILTERS, "library", "json", "config", "encoder")
def search(
    query: tuple[str, ...],
    written_in: str | None,
    limit: int | None,
    save: str | None,
    saved: str | None,
    forget: str | None,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Search articles across languages, and bookmarks. Without a QUERY, list the watch lists."""
    from shluk.formats.serialise import to_json
    from shluk.library import write as export

    if out and as_json:
        raise UsageError("Give --out or --json, not both.")
    if saved and query:
        raise UsageError("Give a QUERY or --saved, not both.")
    if saved:
        refuse_given([*FILTERS, "written_in"], "cannot go with --saved, which has its own filters")
    elif not query:
        refuse_given([*FILTERS, "written_in", "limit", "out", "save"], "needs a QUERY")
    text, filters = " ".join(query), _filters(options, written_in)
    with opened(options) as library:
        check_story_output(out, [library.path])
        if forget:
            library.forget_search(forget)
            say(f"Deleted the watch list {forget}.", err=True)
        if saved:
            text, filters = library.watch_list(saved).query, library.watch_list(saved).filters
        if save:
            library.save_search(save, text, filters)
        if not (query or saved) and as_json:
            say(to_json({"watch_lists": [asdict(each) for each in library.watch_lists()]}))
        elif not (query or saved):
            say(
                [f"{each.name}: {each.query}" for each in library.watch_lists()]
                or "No watch lists. Give a QUERY to search."
            )
        elif out and (name := saved or save):
            deliver_stories(library.watched_stories(name, limit or 200), out)
        elif out:
            deliver_stories(library.found_stories(text, filters, limit or 200), out)
        else:
            limit = limit or 20
            found = (
                library.search(text, filters, limit),
                library.bookmarks.search(text, limit) if filters == Filters() else [],
            )
            say(to_json(export.search_json(*found)) if as_json else export.search_lines(*found))


@click.command()
@click.argument("story_id", metavar="ID")
@shared("library", "lang", "json", "config")
def show(story_id: str, as_json: bool, **options: Any) -> None:
    """Show a story and its articles. An id that was merged away leads to the survivor."""
    from shluk.formats.serialise import to_json
    from shluk.stories.write.files import story_json
    from shluk.stories.write.terminal import story_detail_lines

    with opened(options) as library:
        story = library.story(story_id)
    say(to_json(story_json(story)) if as_json else story_detail_lines(story))


@click.command()
@click.option("--out", type=FILE, help="Write .html, .json, .jsonl, .csv, .md or .atom.")
@click.option(
    "--gold", is_flag=True, help="Write your corrected stories as gold labels (.jsonl or .csv)."
)
@shared(*FILTERS, "match", "lang", "library", "config")
def export(out: Path | None, gold: bool, match: str | None, **options: Any) -> None:
    """Write the library's stories, as `stories` would."""
    from shluk.library.write import write_gold

    if gold:
        refuse_given([*FILTERS, "match", "lang"], "cannot go with --gold, which writes all labels")
    filters = _filters(options, None)
    with opened(options) as library:
        if not gold:
            check_story_output(out, [library.path])
            result = library.stories(filters, match or "")
            if not result.stories and library.clock:
                say(
                    f"Nothing passes the filters. The newest article is from {library.clock:%Y-%m-%d}.",
                    err=True,
                )
            return deliver_stories(result, out)
        if not out:
            raise UsageError("--gold needs --out FILE.")
        check_output(out, [library.path])
        if not (labelled := library.gold()):
            raise InputError("There is no gold yet: merge, split or move something first.")
        write_gold(labelled, out)
    return say(f"{counted(len(labelled), 'labelled article')} written to {out}.", err=True)


@click.command()
@click.option("--before", required=True, metavar="TIME", help="A date, or a span back such as 90d.")
@click.option("--dry-run", is_flag=True, help="Only count them.")
@shared("library")
def prune(before: str, dry_run: bool, **options: Any) -> None:
    """Drop old articles. Nothing else ever does."""
    with opened(options) as library:
        articles = counted(library.prune(before, dry_run), "article")
    say(f"{'Would drop' if dry_run else 'Dropped'} {articles}.")


COMMANDS = (add, feeds, watch, search, show, export, prune)
