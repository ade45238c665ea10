"""An analyst's questions: blind spots, and what a publisher covered."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import shluk
from shluk.cli import options
from shluk.cli.console import answer, say
from shluk.cli.help import command
from shluk.cli.library import note_filters, opened
from shluk.cli.options import (
    COUNT,
    FILE,
    config_file,
    given_options,
    given_settings,
    refuse_given,
    wants_json,
)
from shluk.cli.stories import check_story_output
from shluk.formats.write.output import check_output, write_file
from shluk.formats.write.serialise import to_json, writer_for
from shluk.progress import counted
from shluk.stories.filters import Filters

if TYPE_CHECKING:
    from shluk.stories.result import StoryResult

PRINTED_BLIND_SPOTS = 20
INPUTS = options.files("inputs", "[INPUT]...")


def grouped(inputs: tuple[str, ...], filters: Filters) -> "StoryResult":
    refuse_given(
        ["path", "source", "group", "again"], "is for a library, and cannot go with an INPUT"
    )
    return shluk.find_stories(
        inputs, given_settings(), since=filters.since, until=filters.until, section=filters.section
    )


def refuse_grouping_options() -> None:
    refuse_given(
        given_options().keys() - {"lang", "offline", "zone", "translate"},
        "needs an INPUT, since a library is grouped already",
    )


@command("blind-spots")
@INPUTS
@click.option(
    "--absent", default="", metavar="LANG_OR_GROUP", help="Only where this one is silent."
)
@click.option(
    "--limit", type=COUNT, help="How many to show. By default 20 as text, and otherwise all."
)
@options.STORIES_OUT
@options.FILTERS
@options.LIBRARY
@options.JSON
@options.settings("columns")
@options.GROUPING
@options.ZONE
def blind_spots(
    inputs: tuple[str, ...], absent: str, limit: int | None, out: Path | None, filters: Filters
) -> None:
    """Big stories that a language or source group did not report, in the library or an INPUT."""
    from shluk.stories.analyse import only_blind_spots
    from shluk.stories.describe.silence import are_archives
    from shluk.stories.write.files import story_json
    from shluk.stories.write.terminal import blind_spot_lines
    from shluk.stories.write.wording import NO_SILENCE_IN_ARCHIVES

    if out:
        refuse_given(["as_json", "limit"], "cannot go with --out")
    check_story_output(out, [*inputs, config_file()])
    if inputs:
        result = only_blind_spots(grouped(inputs, filters), absent)
        found, is_archive = list(result.stories), are_archives(result.feeds)
    else:
        refuse_grouping_options()
        with opened() as library:
            if out:
                result = library.blind_spot_report(filters, absent=absent)
            found = list(result.stories) if out else library.blind_spots(filters, absent=absent)
            is_archive = library.is_archive
            note_filters(library, filters)
    if out:
        shluk.write_stories(
            result, out, table="blind-spots" if out.suffix.lower() == ".csv" else ""
        )
        say(f"{counted(len(found), 'blind spot')} written to {out}.", err=True)
    elif wants_json():
        say(to_json({"stories": list(map(story_json, found[:limit])), "total": len(found)}))
    else:
        say(blind_spot_lines(found, limit or PRINTED_BLIND_SPOTS))
        if is_archive and not found:
            say(NO_SILENCE_IN_ARCHIVES)


@command()
@click.argument("name", default="", metavar="[NAME]")
@click.argument("other", default="", metavar="[OTHER]")
@click.option("--limit", type=COUNT, default=10, show_default=True, help="How long each list is.")
@click.option(
    "--list",
    "kind",
    default="",
    metavar="KIND",
    help="Print the stories behind a count: covered, skipped, unknown, first or behind; "
    "beside OTHER, also shared, earlier or only.",
)
@click.option("--out", type=FILE, help="Write the figures as .csv, a row for each publisher.")
@options.filter_options("since", "until")
@options.settings("lang")
@options.LIBRARY
@options.JSON
@options.CONFIG
@options.ZONE
def publisher(
    name: str, other: str, kind: str, limit: int, out: Path | None, filters: Filters
) -> None:
    """What a publisher or source group covered and skipped, and how early it was.

    With two names, they stand side by side. With none, the most active publishers are listed.
    """
    from shluk.library.reports import write_publishers as write

    with opened() as library:
        note_filters(library, filters)
        if out:
            refuse_given(["as_json", "kind"], "cannot go with --out")
            check_output(out, [library.path, config_file()])
            writer = writer_for(out, {".csv": write.profiles_csv})
            write_file(out, writer(library.profiles([name, other], filters, limit)))
            say(f"Written to {out}.", err=True)
        elif kind:
            listed = library.publisher_stories(kind, name, other, filters, limit)
            answer(listed, write.list_json, write.list_lines)
        elif other:
            both = library.compare(name, other, filters, limit)
            answer(both, write.comparison_json, write.comparison_lines)
        elif name:
            answer(library.profile(name, filters, limit), write.profile_json, write.profile_lines)
        else:
            counts = library.publisher_counts(filters)
            lines = write.publishers_lines(counts, limit)
            say(to_json({"publishers": counts}) if wants_json() else lines)
