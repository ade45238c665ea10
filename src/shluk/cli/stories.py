"""Finding stories in one run."""

from collections.abc import Iterable
from pathlib import Path

import shluk
from shluk.cli import options
from shluk.cli.console import say
from shluk.cli.help import command
from shluk.cli.options import config_file, given_settings
from shluk.errors import UsageError
from shluk.stories.filters import Filters
from shluk.stories.records import FoundStories


@command()
@options.files("inputs", "INPUT...", required=True)
@options.STORIES_OUT
@options.TABLE
@options.settings("stories")
@options.filter_options("since", "until", "section")
@options.settings("match", "columns")
@options.GROUPING
@options.ZONE
def stories(inputs: tuple[str, ...], out: Path | None, table: str, filters: Filters) -> None:
    """Find the articles that report the same event.

    INPUT is a file, a folder, a ZIP archive, a feed's or site's address, a list of feeds, - for
    stdin, or the word "starter" for a packaged list of major feeds.
    """
    settings = given_settings().with_options(filters.given)
    check_story_output(out, [*inputs, *settings.models, config_file()], table)
    deliver_stories(shluk.find_stories(inputs, settings), out, table)


def check_story_output(out: Path | None, inputs: Iterable[object], table: str = "") -> None:
    from shluk.stories.write.files import check_target

    if out:
        check_target(out, inputs, table)
    elif table:
        raise UsageError("--table needs --out FILE.csv.")


def deliver_stories(result: FoundStories, out: Path | None, table: str = "") -> None:
    """Write the result to `out`, or else print a summary."""
    from shluk.stories.write.terminal import stories_lines
    from shluk.stories.write.wording import stories_summary

    if out:
        shluk.write_stories(result, out, table=table)
        summary = f"The table of {table}." if table else stories_summary(result)
        say(f"{summary} Written to {out}.", err=True)
    else:
        say(stories_lines(result))
