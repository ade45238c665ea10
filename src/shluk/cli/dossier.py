"""A dossier on one matter."""

import os
from pathlib import Path

import click

import shluk
from shluk.cli import options
from shluk.cli.console import answer, say
from shluk.cli.help import command
from shluk.cli.library import note_filters, opened
from shluk.cli.options import FILE, FILTER_NAMES, config_file, refuse_given
from shluk.errors import UsageError
from shluk.progress import counted
from shluk.stories.filters import Filters


@command()
@click.argument("typed", nargs=-1, metavar="AFFAIR|STORY|QUERY")
@click.option("--top", type=int, help="How many developments at most. By default 15 to 20.")
@click.option("--out", type=FILE, help="Write .md, .html or .json.")
@click.option("--words", is_flag=True, help="Match a QUERY by words alone, never by meaning.")
@click.option("--saved", metavar="NAME", help="Take this watch list as the subject.")
@options.FILTERS
@options.settings("lang", "translate")
@options.LIBRARY
@options.JSON
@options.CONFIG
@options.settings("encoder")
@options.ZONE
def dossier(
    typed: tuple[str, ...],
    top: int | None,
    out: Path | None,
    words: bool,
    saved: str | None,
    filters: Filters,
) -> None:
    """How one matter in the library went, and how each language covered it.

    The subject is an affair such as a3, a story such as s12, or a QUERY as for `search`.
    """
    from shluk.library.reports.dossier import as_subject
    from shluk.stories.write.dossier import FORMATS, dossier_json
    from shluk.stories.write.dossier_prose import dossier_lines
    from shluk.stories.write.pages import check_page_target

    if saved and typed:
        raise UsageError("Give a subject or --saved, not both.")
    if saved:
        refuse_given(
            [*set(FILTER_NAMES) - {"lang"}, "words"],
            "cannot go with --saved, which has its own terms",
        )
    if out:
        refuse_given(["as_json"], "cannot go with --out")
    subject = " ".join(typed)
    if Path(subject).suffix and os.path.isfile(subject):  # noqa: PTH113 (never raises on a long query)
        raise UsageError(
            f"A dossier is of a library. Run `shluk add {subject}`, then name a subject."
        )
    with opened() as library:
        if out:
            check_page_target(out, FORMATS, [library.path, config_file()])
        if saved:
            watch_list = library.watch_list(saved)
            subject, filters, words = (
                as_subject(watch_list.query),
                watch_list.filters,
                watch_list.words,
            )
        note_filters(library, filters)
        made = library.dossier(subject, filters, top, words=words)
    if out:
        shluk.write_dossier(made, out)
        say(f"{counted(len(made.developments), 'development')} written to {out}.", err=True)
    else:
        answer(made, dossier_json, dossier_lines)
