"""Watching the feeds, and alerts."""

import signal
import threading

import click

from shluk.cli import options
from shluk.cli.console import answer, say
from shluk.cli.help import command
from shluk.cli.library import opened
from shluk.errors import InputError


@command()
@click.option("--once", is_flag=True, help="Poll once and stop, for cron.")
@options.ALERTING
@options.LIBRARY
@options.settings("translate")
@options.GROUPING
@options.ZONE
def watch(once: bool, notify: tuple[str, ...], run: tuple[str, ...]) -> None:
    """Poll the subscribed feeds until stopped, and send alerts and standing briefings."""
    from shluk.library import watching
    from shluk.library.alerts.targets import targets_of
    from shluk.library.feeds.write import added_text

    targets_of(notify, run)  # refuses now what would fail in every round
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with opened() as library:
            if not (library.feeds() or library.standing.all()):
                raise InputError("The library has no feeds. Subscribe with `shluk add ADDRESS`.")
            if not once:
                watching.watch(library, threading.Event(), notify, run)
                return
            done = library.poll_and_alert(notify=notify, run=run)
    except KeyboardInterrupt:
        say(
            "Stopped. Every finished poll is stored, and so is every alert that is still owed.",
            err=True,
        )
        return
    say(added_text(done.added))
    if done.failed_deliveries:
        click.get_current_context().exit(1)


@command()
@click.option("--limit", type=options.COUNT, default=50, show_default=True, help="How many.")
@options.LIBRARY
@options.JSON
@options.CONFIG
@options.ZONE
def alerts(limit: int) -> None:
    """List the newest alerts, and where their delivery has failed."""
    from shluk.library.alerts.wording import alerts_json, alerts_lines

    with opened() as library:
        answer(library.alerts(limit), alerts_json, alerts_lines)
