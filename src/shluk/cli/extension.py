"""Writing out the browser extension."""

from pathlib import Path

import click

from shluk.cli.console import say
from shluk.cli.help import command
from shluk.cli.options import FILE


@command()
@click.option(
    "--out",
    type=FILE,
    default="shluk-extension",
    show_default=True,
    metavar="FOLDER",
    help="Where to write it. The browser loads it from there, so keep the folder.",
)
def extension(out: Path) -> None:
    """Write out the browser extension that sorts bookmarks in place."""
    from shluk.bookmarks.write.extension import LOADING_ADVICE, write_extension

    write_extension(out)
    say(f"The extension is in {out.resolve()}. To load it:")
    for advice in LOADING_ADVICE:
        say(f"- {advice}")
    say("Then run `shluk serve`, and pair the two on the page that the extension opens.")
