"""Both jobs on the packaged sample."""

import tempfile
from pathlib import Path

import click

import shluk
from shluk.cli import options
from shluk.cli.console import say
from shluk.cli.options import DEFAULT_PORT, PORT, given_settings, refuse_given
from shluk.config import Settings
from shluk.paths import DEMO_BOOKMARKS, DEMO_NEWS


@click.command()
@click.option("--serve", is_flag=True, help="Open the sample in the web app.")
@click.option("--port", type=PORT, default=DEFAULT_PORT, help="The port for --serve.")
@options.METHOD
@options.LANG
@options.COMPUTING
def demo(serve: bool, port: int) -> None:
    """Run both jobs on a packaged sample of invented news and links."""
    if serve:
        _serve(given_settings(), port)
    else:
        refuse_given(["port"], "needs --serve")
        _print(given_settings())


def _serve(settings: Settings, port: int) -> None:
    from shluk.web.server import run_server

    with (
        tempfile.TemporaryDirectory() as scratch,
        shluk.Library(Path(scratch) / "demo.db", settings) as library,
    ):
        library.add_demo()
        run_server(library, port=port, open_browser=True)


def _print(settings: Settings) -> None:
    from shluk.bookmarks.sort import for_bookmarks
    from shluk.bookmarks.write.terminal import bookmarks_lines
    from shluk.stories.write.terminal import stories_lines

    found = shluk.find_stories(DEMO_NEWS, settings)
    say(["STORIES (all invented)", *stories_lines(found)])
    sorted_links = shluk.sort_bookmarks(DEMO_BOOKMARKS, for_bookmarks(settings), offline=True)
    say(["", "BOOKMARKS", *bookmarks_lines(sorted_links)])
    say(["", "Next, for today's news: shluk stories starter --out today.html"])


COMMANDS = (demo,)
