"""Both jobs on the packaged sample."""

import tempfile
from pathlib import Path

import click

import shluk
from shluk.cli import options
from shluk.cli.console import say
from shluk.cli.help import command
from shluk.cli.library import opened
from shluk.cli.options import DEFAULT_PORT, FILE, PORT, given_settings, refuse_given
from shluk.config import Settings
from shluk.errors import UsageError
from shluk.formats.write.output import preparing_folder, write_file
from shluk.paths import DEMO_ARCHIVE, DEMO_BOOKMARKS, DEMO_NEWS
from shluk.progress import counted

# Items of the briefing, and affairs, so that the whole stays short.
SHOWN = 3


@command()
@click.option("--serve", is_flag=True, help="Open the sample in the web app.")
@click.option("--port", type=PORT, default=DEFAULT_PORT, help="The port for --serve.")
@click.option("--out", type=FILE, metavar="FOLDER", help="Only write the sample's files there.")
@click.option("--remove", is_flag=True, help="Take the sample out of your library.")
@options.LIBRARY
@options.settings("method", "lang")
@options.COMPUTING
@options.ZONE
def demo(serve: bool, port: int, out: Path | None, remove: bool) -> None:
    """Run both jobs on a packaged sample of invented news and links."""
    if out:
        refuse_given(["serve", "port", "remove", "path"], "cannot go with --out")
        _write_files(out)
        return
    if remove:
        refuse_given(["serve", "port"], "cannot go with --remove")
        with opened() as library:
            say(f"Removed {counted(library.remove_demo(), 'invented item')}.")
        return
    refuse_given(["path"], "needs --remove")
    if serve:
        _serve(given_settings(), port)
    else:
        refuse_given(["port"], "needs --serve")
        _print(given_settings())


def _write_files(folder: Path) -> None:
    samples = (DEMO_NEWS, DEMO_ARCHIVE, DEMO_BOOKMARKS)
    contents = {folder / one.name.removeprefix("demo_"): one.read_bytes() for one in samples}
    with preparing_folder(folder):
        for target, content in contents.items():
            if target.exists() and target.read_bytes() != content:
                raise UsageError(f"{target} is not the sample. Choose another folder with --out.")
    for target, content in contents.items():
        write_file(target, [content])
    say(f"Wrote {', '.join(target.name for target in contents)} to {folder}.")


def _serve(settings: Settings, port: int) -> None:
    from shluk.web.server import run_server

    with (
        tempfile.TemporaryDirectory() as scratch,
        shluk.Library(Path(scratch) / "demo.db", settings) as library,
    ):
        library.add_demo()
        run_server(library, port=port, is_private=False, open_browser=True)


def _print(settings: Settings) -> None:
    from shluk.bookmarks.sort import for_bookmarks
    from shluk.bookmarks.write.terminal import bookmarks_lines
    from shluk.stories.write.briefing import briefing_lines
    from shluk.stories.write.terminal import stories_lines

    # Both come first, so that no notice of a download lands among the results.
    found = shluk.find_stories(DEMO_NEWS, settings)
    sorted_links = shluk.sort_bookmarks(DEMO_BOOKMARKS, for_bookmarks(settings), offline=True)
    say(briefing_lines(shluk.brief(found, top=SHOWN)))
    say(["", "STORIES (all invented)", *stories_lines(found, SHOWN)])
    say(["", "BOOKMARKS", *bookmarks_lines(sorted_links)])
    say(["", "Next, for today's news: shluk brief starter --out today.html"])
