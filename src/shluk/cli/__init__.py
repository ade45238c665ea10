"""The `shluk` command. Each subcommand parses, makes one call into the package, and prints."""

import atexit
import gc
from typing import Any

import click

from shluk.cli import (
    analysis,
    bookmarks,
    brief,
    cache,
    corrections,
    demo,
    dossier,
    extension,
    library,
    research,
    search,
    serve,
    stories,
    watch,
)
from shluk.cli.console import reporting, say, use_utf8_for_data
from shluk.cli.garbage import collecting_rarely
from shluk.cli.help import CommandsByJob
from shluk.errors import ShlukError, UsageError
from shluk.formats.write.output import exiting_on_sigterm


class _Shluk(CommandsByJob):
    def main(self, *given: Any, **more: Any) -> Any:
        # On Windows, click would expand wildcards in every word, but a query's `Volks*` is no file.
        return super().main(*given, windows_expand_args=False, **more)

    def invoke(self, ctx: click.Context) -> Any:
        use_utf8_for_data()
        try:
            with reporting(), exiting_on_sigterm(), collecting_rarely():
                return super().invoke(ctx)
        except ShlukError as error:
            say(f"Error: {error}", err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except MemoryError:
            say("Error: out of memory. Give shluk less input at a time.", err=True)
            ctx.exit(1)


_JOBS = {
    "Try it": [demo.demo, serve.serve],
    "Read the news": [
        brief.brief,
        stories.stories,
        dossier.dossier,
        search.search,
        library.show,
        analysis.blind_spots,
        analysis.publisher,
        library.export,
    ],
    "Keep a library of news": [
        library.add,
        watch.watch,
        library.feeds,
        watch.alerts,
        library.prune,
        library.backup,
    ],
    "Correct its stories": [
        corrections.merge,
        corrections.split,
        corrections.move,
        corrections.rename,
        corrections.undo,
    ],
    "Sort bookmarks": [bookmarks.bookmarks, extension.extension],
    "Compare methods": [research.evaluate, research.train, research.experiment],
    "Free disk space": [cache.cache],
}


@click.group(cls=_Shluk, jobs=_JOBS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="shluk")
def main() -> None:
    """Group news into stories across languages, and bookmarks into named folders.

    `shluk COMMAND --help` shows the options of a command.
    """
    # What a run has made need not be scanned and taken apart when the process ends.
    atexit.register(gc.freeze)
