"""Sorting bookmarks, in one run or into a library."""

from collections.abc import Sequence
from pathlib import Path

import click

import shluk
from shluk.bookmarks.read.places import PLACES
from shluk.bookmarks.records import SortedLinks
from shluk.cli import options
from shluk.cli.console import say
from shluk.cli.help import command
from shluk.cli.options import FILE, config_file, given_options, given_settings, refuse_given
from shluk.errors import UsageError


@command()
@options.files("files", "[FILE]...")
@click.option(
    "--from",
    "browser",
    type=click.Choice(list(PLACES), case_sensitive=False),
    help="Read the browser's own file.",
)
@click.option(
    "--profile", default="", metavar="NAME", help="With --from: a profile's name or folder."
)
@click.option("--out", type=FILE, help="Write .html for a browser, or .json, .jsonl, .csv or .md.")
@click.option("--report", type=FILE, help="Write an .html report to read.")
@options.settings("folders", "file_new", "keep", "skip")
@click.option(
    "--unskip", multiple=True, metavar="HOST", help="Make the library request this host again."
)
@options.settings("refresh")
@click.option(
    "--library", type=FILE, help="Keep the collection in this library, adding only what is new."
)
@click.option("--undo", is_flag=True, help="Take back the library's last export or edit.")
@click.option("--start-over", is_flag=True, help="Empty the library's collection first.")
@options.settings("columns", "lang", "method", "strategy")
@options.COMPUTING
@options.settings("scheduler")
@options.NETWORK
@options.ZONE
def bookmarks(
    files: tuple[str, ...],
    browser: str | None,
    profile: str,
    unskip: tuple[str, ...],
    out: Path | None,
    report: Path | None,
    library: Path | None,
    undo: bool,
    start_over: bool,
) -> None:
    """Sort saved links into named folders, and flag the dead ones."""
    from shluk.bookmarks.read.browsers import browser_files
    from shluk.bookmarks.sort import check_bookmark_settings

    if not (files or browser or library):
        raise UsageError("Name an export file, or a browser with --from.")
    if not (files or browser):
        refuse_given(["folders", "keep", "file_new", "columns"], "needs an export to sort")
    if not browser:
        refuse_given(["profile"], "needs --from")
    if not library:
        refuse_given(["unskip", "undo", "start_over"], "needs --library")
    settings = given_settings()
    # A library's settings file may name a story method.
    if not library or "method" in given_options():
        check_bookmark_settings(settings)
    inputs: list[str | Path] = list(files)
    if browser:
        inputs += browser_files(browser, profile)
    _check_outputs(out, report, [*inputs, library, config_file()])

    if library:
        with shluk.Library(library, settings, create=bool(inputs)) as opened:
            if undo:
                say(f"Undone: {opened.bookmarks.undo().description}.", err=True)
            if start_over:
                say(
                    f"{opened.bookmarks.start_over()}. --undo brings the collection back.", err=True
                )
            typed = [name for name in ("lang", "strategy", "method") if name in given_options()]
            opened.bookmarks.refuse_changes(typed, adding=bool(inputs))
            opened.unskip(*unskip)
            result = opened.bookmarks.update(inputs)
    else:
        result = shluk.sort_bookmarks(inputs, settings)
    _deliver(result, out, report)


def _check_outputs(out: Path | None, report: Path | None, inputs: Sequence[object]) -> None:
    from shluk.bookmarks.write.files import before_path, check_report, check_target

    if out:
        check_target(out, inputs)
    if out and report and report.resolve() in (out.resolve(), before_path(out).resolve()):
        raise UsageError("--report needs an .html file of its own.")
    if report:
        check_report(report, inputs)


def _deliver(result: SortedLinks, out: Path | None, report: Path | None) -> None:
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
    if not out:
        say("Your browser is unchanged. --out sorted.html writes a file to import.")
    elif out.suffix.lower() in HTML_SUFFIXES:
        steps = import_steps(result.tree, str(before))
        say(["", *(f"{number}. {step}" for number, step in enumerate(steps, 1))])
