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
from shluk.errors import ShlukError, UsageError
from shluk.formats.write.output import exiting_on_sigterm


class _Shluk(click.Group):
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

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


# In the order in which --help lists them.
_COMMANDS = [
    demo.demo,
    stories.stories,
    brief.brief,
    dossier.dossier,
    analysis.blind_spots,
    analysis.publisher,
    bookmarks.bookmarks,
    extension.extension,
    library.add,
    library.feeds,
    library.show,
    library.export,
    library.prune,
    library.backup,
    watch.watch,
    watch.alerts,
    search.search,
    corrections.merge,
    corrections.split,
    corrections.move,
    corrections.rename,
    corrections.undo,
    research.evaluate,
    research.train,
    research.experiment,
    serve.serve,
    cache.cache,
]


@click.group(
    cls=_Shluk, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="shluk")
def main() -> None:
    """Group news into stories across languages, and bookmarks into named folders."""
    # What a run has made need not be scanned and taken apart when the process ends.
    atexit.register(gc.freeze)
