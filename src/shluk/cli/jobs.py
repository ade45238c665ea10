"""The two jobs, and their demo."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import shluk
from shluk.bookmarks.records import BookmarkResult
from shluk.cli.console import say
from shluk.cli.options import (
    COUNT,
    ENGINE,
    FILE,
    GROUPING,
    NETWORK,
    refuse_given,
    settings_from,
    shared,
)
from shluk.errors import UsageError
from shluk.formats.output import check_output
from shluk.paths import DEMO_BOOKMARKS, DEMO_NEWS
from shluk.stories.records import StoryResult

if TYPE_CHECKING:
    from shluk.library.library import Library

BROWSERS = ("firefox", "chrome", "chromium", "edge", "brave", "vivaldi", "opera", "safari")


def check_story_output(out: Path | None, inputs: Any) -> None:
    from shluk.formats.serialise import writer_for
    from shluk.stories.write.files import FORMATS

    if out:
        writer_for(out, FORMATS)
        check_output(out, inputs)


def deliver_stories(result: StoryResult, out: Path | None) -> None:
    from shluk.stories.write.terminal import stories_lines
    from shluk.stories.write.wording import stories_summary

    if out:
        shluk.write_stories(result, out)
        say(f"{stories_summary(result)} Written to {out}.", err=True)
    else:
        say(stories_lines(result))


@click.command()
@click.option("--serve", is_flag=True, help="Open the sample in the web app.")
@click.option("--port", type=click.IntRange(0, 65535), default=8750, help="The port for --serve.")
@shared("method", "lang", *ENGINE)
def demo(serve: bool, port: int, **options: Any) -> None:
    """Run both jobs on a packaged sample of invented news and links."""
    from shluk.bookmarks.sort import for_bookmarks
    from shluk.bookmarks.write.terminal import bookmarks_lines
    from shluk.stories.write.terminal import stories_lines

    settings = settings_from(options)
    if serve:
        from shluk.web.server import run_server

        with tempfile.TemporaryDirectory() as scratch:
            with shluk.Library(Path(scratch) / "demo.db", settings) as library:
                library.add_demo()
            return run_server(library.path, settings, port=port, open_browser=True)
    refuse_given(["port"], "needs --serve")
    say(["STORIES (all invented)", *stories_lines(shluk.find_stories(DEMO_NEWS, settings))])
    sorted_links = shluk.sort_bookmarks(DEMO_BOOKMARKS, for_bookmarks(settings), offline=True)
    say(["", "BOOKMARKS", *bookmarks_lines(sorted_links)])
    say(["", "Next, for today's news: shluk stories starter --out today.html"])
    return None


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--out", type=FILE, help="Write .html, .json, .jsonl, .csv, .md or .atom.")
@click.option("--stories", type=COUNT, help="Make exactly this many stories.")
@shared("since", "until", "match", "columns", *GROUPING)
def stories(inputs: tuple[str, ...], out: Path | None, **options: Any) -> None:
    """Find the articles that report the same event.

    INPUT is a file, a folder, a ZIP archive, a feed's or site's address, a list of feeds, - for
    stdin, or the word "starter" for a packaged list of major feeds.
    """
    settings = settings_from(options)
    check_story_output(out, [*inputs, *settings.models, options["config"]])
    deliver_stories(shluk.find_stories(inputs, settings), out)


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--from",
    "browser",
    type=click.Choice(BROWSERS, case_sensitive=False),
    help="Read the browser's own file.",
)
@click.option("--profile", metavar="NAME", help="With --from: a profile's name or folder.")
@click.option("--out", type=FILE, help="Write .html for a browser, or .json, .jsonl, .csv or .md.")
@click.option("--report", type=FILE, help="Write an .html report to read.")
@click.option("--folders", type=COUNT, help="Make exactly this many folders, without subfolders.")
@click.option(
    "--file-new", is_flag=True, default=None, help="Keep your folders, and file only loose links."
)
@click.option(
    "--keep", multiple=True, metavar="FOLDER", help="Leave this folder as it is. Repeatable."
)
@click.option(
    "--skip", multiple=True, metavar="HOST", help="Request nothing from this host. Repeatable."
)
@click.option(
    "--unskip", multiple=True, metavar="HOST", help="Make the library request this host again."
)
@click.option("--refresh", is_flag=True, default=None, help="Download cached pages again.")
@click.option(
    "--library", type=FILE, help="Keep the collection in this library, adding only what is new."
)
@shared("columns", "lang", "method", "strategy", *ENGINE, "scheduler", *NETWORK)
def bookmarks(
    files: tuple[str, ...],
    browser: str | None,
    profile: str | None,
    unskip: tuple[str, ...],
    out: Path | None,
    report: Path | None,
    library: Path | None,
    **options: Any,
) -> None:
    """Sort saved links into named folders, and flag the dead ones."""
    from shluk.bookmarks.read.browsers import browser_files
    from shluk.bookmarks.sort import check_bookmark_settings
    from shluk.bookmarks.write import files as export
    from shluk.formats.serialise import writer_for

    if not (files or browser or library):
        raise UsageError("Name an export file, or a browser with --from.")
    if not (files or browser):
        refuse_given(["folders", "keep", "file_new", "columns"], "needs an export to sort")
    if not browser:
        refuse_given(["profile"], "needs --from")
    if not library:
        refuse_given(["unskip"], "needs --library")
    settings = settings_from(options)
    if options["method"] or not library:  # a library's settings file may name a story method
        check_bookmark_settings(settings)
    inputs: list[str | Path] = [*files, *(browser_files(browser, profile or "") if browser else [])]
    written = [out, export.before_path(out)] if out else []
    if out:
        writer_for(out, export.FORMATS)
    for target in written:
        check_output(target, [*inputs, library, options["config"]])
    if report:
        if report.resolve() in [path.resolve() for path in written]:
            raise UsageError("--report needs an .html file of its own.")
        export.check_report(report, [*inputs, library])
    if library:
        with shluk.Library(library, settings, create=bool(inputs)) as opened:
            # These two methods also file the new links of a later export.
            files_new = inputs and settings.method in ("encoder", "ngrams")
            shaping = ("lang", "strategy") if files_new else ("lang", "strategy", "method")
            opened.bookmarks.refuse_changes_to(*(name for name in shaping if options[name]))
            opened.unskip(*unskip)
            result = _from_library(opened, inputs)
    else:
        result = shluk.sort_bookmarks(inputs, settings)
    _deliver_bookmarks(result, out, report)


def _from_library(library: "Library", inputs: list[str | Path]) -> BookmarkResult:
    if inputs:
        return library.bookmarks.add(inputs)
    if library.settings.refresh:
        library.bookmarks.check(sort_again=False)
    else:
        library.bookmarks.remember_skips()
    return library.bookmarks.result()


def _deliver_bookmarks(result: BookmarkResult, out: Path | None, report: Path | None) -> None:
    from shluk.bookmarks.folders.vectors import THESIS_METHODS
    from shluk.bookmarks.write.files import HTML_SUFFIXES
    from shluk.bookmarks.write.importing import import_steps
    from shluk.bookmarks.write.terminal import bookmarks_lines

    before = shluk.write_bookmarks(result, out) if out else None
    if report:
        shluk.write_report(result, report)
    say(bookmarks_lines(result, with_addresses=result.method in THESIS_METHODS and not out))
    if written := [str(path) for path in (out, before, report) if path]:
        say(f"Written: {', '.join(written)}.")
    if out and out.suffix.lower() in HTML_SUFFIXES:
        steps = import_steps(result.tree, str(before))
        say(["", *(f"{number}. {step}" for number, step in enumerate(steps, 1))])
    elif not out:
        say("Your browser is unchanged. --out sorted.html writes a file to import.")


COMMANDS = (demo, stories, bookmarks)
