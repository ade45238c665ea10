"""The briefing, and standing briefings."""

import sys
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

import shluk
from shluk.cli import options
from shluk.cli.analysis import INPUTS, grouped, refuse_grouping_options
from shluk.cli.console import answer, say
from shluk.cli.help import command
from shluk.cli.library import note_unknown_names, opened
from shluk.cli.options import COUNT, FILE, FILTER_NAMES, config_file, given_settings, refuse_given
from shluk.errors import UsageError
from shluk.progress import counted
from shluk.stories.filters import Filters
from shluk.stories.settings import BRIEFING_TIME
from shluk.text.zones import in_zone

if TYPE_CHECKING:
    from shluk.stories.briefing.records import Briefing

_TERMS = [*FILTER_NAMES, "top", "zone", "again"]
_OUTPUTS = ["out", "as_json"]


@command(
    set_apart={
        "Standing briefings": "--save --at --notify --replace --saved --test --forget --list"
    }
)
@INPUTS
@click.option("--top", type=COUNT, default=10, show_default=True, help="How many items.")
@click.option("--out", type=FILE, help="Write .md, .html or .json.")
@click.option("--again", is_flag=True, help="Start where the last briefing started.")
@options.FILTERS
@options.ZONE
@options.settings("translate")
@click.option("--save", metavar="NAME", help="Keep it as a standing briefing, which `watch` sends.")
@click.option(
    "--at", default=BRIEFING_TIME, metavar="TIME", show_default=True, help="When to send it."
)
@click.option(
    "--notify",
    multiple=True,
    metavar="URL",
    help="Send it to this Apprise address, or ask for one if it is -. Repeatable.",
)
@click.option("--replace", "overwrite", is_flag=True, help="Let --save replace one of that name.")
@click.option(
    "--saved", metavar="NAME", help="Show this standing briefing now. The next one is not affected."
)
@click.option("--test", "is_test", is_flag=True, help="With --saved, send it to its targets.")
@click.option("--forget", metavar="NAME", help="Delete this standing briefing.")
@click.option("--list", "listing", is_flag=True, help="List the standing briefings.")
@options.LIBRARY
@options.JSON
@options.settings("columns")
@options.GROUPING
def brief(
    inputs: tuple[str, ...],
    top: int,
    out: Path | None,
    again: bool,
    filters: Filters,
    save: str | None,
    at: str,
    notify: tuple[str, ...],
    overwrite: bool,
    saved: str | None,
    is_test: bool,
    forget: str | None,
    listing: bool,
) -> None:
    """One page of the leading news, with what has changed.

    It is of the library since its last briefing or, with an INPUT as for `stories`, of that input's
    last 24 hours. With --save, it is sent every day.
    """
    named = [name for name in (save, saved, forget) if name is not None]
    if len(named) + listing + bool(inputs) > 1:
        raise UsageError("Give only one of an INPUT, --save, --saved, --forget and --list.")
    if save is None:
        refuse_given(["at", "notify", "overwrite"], "needs --save NAME")
    if saved is None:
        refuse_given(["is_test"], "needs --saved NAME")
    if not inputs:
        refuse_grouping_options()
    _check_output(out, inputs)
    if save is not None:
        _save(save, at, notify, filters, top, overwrite)
    elif saved is not None:
        _make_saved(saved, out, is_test)
    elif forget is not None:
        _forget(forget)
    elif listing:
        _list()
    else:
        _make(inputs, filters, top, again, out)


def _check_output(out: Path | None, inputs: tuple[str, ...]) -> None:
    from shluk.stories.write.briefing import FORMATS
    from shluk.stories.write.pages import check_page_target

    if out:
        refuse_given(["as_json"], "cannot go with --out")
        check_page_target(out, FORMATS, [*inputs, config_file()])


def _make(
    inputs: tuple[str, ...], filters: Filters, top: int, again: bool, out: Path | None
) -> None:
    from shluk.stories.briefing.compose import check_top

    check_top(top)
    filters.parsed(spans_from=datetime.now(UTC))  # a mistyped time is refused before the work
    if inputs:
        result, translate = grouped(inputs, Filters()), asdict(given_settings().translate)
        _deliver(shluk.brief(result, top=top, translate=translate, **filters.given), out)
        return
    with opened() as library:
        note_unknown_names(library, filters)
        briefing = library.brief(filters, top, again=again)
        _deliver(briefing, out)
        library.mark_briefed(briefing)
        if briefing.unread_since:
            say("`brief` reads no feed. For newer news, run `shluk watch --once` first.", err=True)
        elif not (briefing.volumes.now or filters.given or again) and library.has_articles:
            say("Nothing is new since the last briefing. --again repeats that one.", err=True)


def _save(
    name: str, at: str, notify: tuple[str, ...], filters: Filters, top: int, overwrite: bool
) -> None:
    from shluk.library.standing.write import standing_lines

    refuse_given([*_OUTPUTS, "again"], "cannot go with --save")
    with opened() as library:
        translate = library.settings.translate
        addresses = [_asked_address() if url == "-" else url for url in notify]
        saved = library.standing.save(
            name, at, addresses, filters, top=top, translate=translate, overwrite=overwrite
        )
    say(["Saved.", *standing_lines([saved])], err=True)
    if saved.recipients:
        say("`shluk watch` or `shluk serve --watch` must be running to send it.", err=True)


def _asked_address() -> str:
    """So that its password is in no shell's history and no list of processes."""
    if sys.stdin.isatty():
        return str(click.prompt("Address (not shown)", hide_input=True, err=True))
    return sys.stdin.readline()


def _make_saved(name: str, out: Path | None, is_test: bool) -> None:
    from shluk.library.standing.write import outcome_lines

    refuse_given([*_TERMS, "translate"], "cannot go with --saved, which has its own terms")
    with opened() as library:
        if not is_test:
            _deliver(library.standing.make(name), out)
            return
        refuse_given(_OUTPUTS, "cannot go with --test")
        outcomes = library.standing.send_test(name)
    say(outcome_lines(outcomes), err=True)
    if any(error for _, error in outcomes):
        click.get_current_context().exit(1)


def _forget(name: str) -> None:
    refuse_given([*_TERMS, *_OUTPUTS, "translate"], "cannot go with --forget")
    with opened() as library:
        library.standing.forget(name)
    say(f"Deleted the standing briefing {name}.", err=True)


def _list() -> None:
    from shluk.library.standing.write import standing_json, standing_lines

    refuse_given([*_TERMS, "out", "translate"], "cannot go with --list")
    with opened() as library:
        answer(library.standing.all(), standing_json, standing_lines)


def _deliver(briefing: "Briefing", out: Path | None) -> None:
    from shluk.stories.write.briefing import briefing_json, briefing_lines

    if out:
        shluk.write_briefing(briefing, out)
        say(f"{counted(len(briefing.items), 'item')} written to {out}.", err=True)
    else:
        with in_zone(briefing.zone):
            answer(briefing, briefing_json, briefing_lines)
