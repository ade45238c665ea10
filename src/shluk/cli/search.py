"""Searching the library, and its watch lists."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shluk.cli import options
from shluk.cli.console import say
from shluk.cli.help import command
from shluk.cli.library import note_filters, opened
from shluk.cli.options import COUNT, FILE, FILTER_NAMES, refuse_given, wants_json
from shluk.cli.stories import check_story_output, deliver_stories
from shluk.errors import UsageError
from shluk.formats.write.serialise import to_json
from shluk.stories.filters import Filters

if TYPE_CHECKING:
    from shluk.library.library import Library


@command()
@click.argument("typed", nargs=-1, metavar="[QUERY]...")
@click.option("--words", is_flag=True, help="Match by words alone, never by meaning.")
@click.option(
    "--limit", type=COUNT, help="How many articles to print (20), or stories to write (all)."
)
@click.option("--page", type=COUNT, default=1, help="Which page of articles to print.")
@click.option("--save", metavar="NAME", help="Keep this search as a watch list.")
@click.option("--replace", "overwrite", is_flag=True, help="Let --save replace a watch list.")
@click.option("--saved", metavar="NAME", help="Run this watch list.")
@click.option("--forget", metavar="NAME", help="Delete this watch list.")
@click.option(
    "--out", type=FILE, help="Write the stories found, as .atom or any format of `stories`."
)
@options.TABLE
@options.filter_options(*FILTER_NAMES)
@options.LIBRARY
@options.JSON
@options.CONFIG
@options.settings("encoder")
@options.ZONE
def search(
    typed: tuple[str, ...],
    words: bool,
    table: str,
    limit: int | None,
    page: int,
    save: str | None,
    overwrite: bool,
    saved: str | None,
    forget: str | None,
    out: Path | None,
    filters: Filters,
) -> None:
    """Search articles across languages, and bookmarks. Without a QUERY, list the watch lists.

    A QUERY may have "phrases", OR, -exclusions, brackets and prefix*. Put all of it in single quotes.
    """
    from shluk.library.records import HITS
    from shluk.library.search.write import search_json, search_lines

    if out and wants_json():
        raise UsageError("Give --out or --json, not both.")
    if out:
        refuse_given(["page"], "cannot go with --out, which writes all")
    if overwrite and not save:
        raise UsageError("--replace needs --save NAME.")
    if saved and typed:
        raise UsageError("Give a QUERY or --saved, not both.")
    if saved:
        refuse_given([*FILTER_NAMES, "words"], "cannot go with --saved, which has its own terms")
    elif not typed:
        refuse_given([*FILTER_NAMES, "limit", "page", "out", "save", "words"], "needs a QUERY")
    query = " ".join(typed)
    with opened() as library:
        check_story_output(out, [library.path], table)
        if forget:
            library.forget_search(forget)
            say(f"Deleted the watch list {forget}.", err=True)
        if saved:
            watch_list = library.watch_list(saved)
            query, filters, words = watch_list.query, watch_list.filters, watch_list.words
        if save:
            library.save_search(save, query, filters, words=words, overwrite=overwrite)
            say(f"Saved as the watch list {save}.", err=True)
        note_filters(library, filters)

        if not (typed or saved):
            _list_watch_lists(library)
        elif not out:
            offset = (page - 1) * (limit or HITS)
            found = library.search_everything(query, filters, limit or HITS, offset, words=words)
            say(to_json(search_json(found)) if wants_json() else search_lines(found, offset))
        elif name := saved or save:
            deliver_stories(library.watched_stories(name, limit), out, table)
        else:
            deliver_stories(library.found_stories(query, filters, limit, words=words), out, table)


def _list_watch_lists(library: "Library") -> None:
    from shluk.library.search.write import watch_list_text

    watch_lists = library.watch_lists()
    if wants_json():
        say(to_json({"watch_lists": list(map(asdict, watch_lists))}))
    elif watch_lists:
        say(f"{saved.name}: {watch_list_text(saved)}" for saved in watch_lists)
    else:
        say("No watch lists. Give a QUERY to search.")
