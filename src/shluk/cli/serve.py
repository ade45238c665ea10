"""Starting the web app."""

from functools import partial

import click

from shluk.cli import options
from shluk.cli.help import command
from shluk.cli.library import opened
from shluk.cli.options import DEFAULT_PORT, PORT


@command()
@click.option(
    "--port",
    type=PORT,
    default=DEFAULT_PORT,
    show_default=True,
    help="The port. 0 picks a free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but this machine's own needs --token.",
)
@click.option(
    "--token",
    default="",
    envvar="SHLUK_TOKEN",
    help="A secret that visitors must give, in place of the library's. Also read from SHLUK_TOKEN.",
)
@click.option(
    "--read-token",
    default="",
    envvar="SHLUK_READ_TOKEN",
    help="A second secret, with which visitors can read but not change. Also read from SHLUK_READ_TOKEN.",
)
@click.option(
    "--new-token",
    is_flag=True,
    help="Renew the library's token, which locks all visitors and feed readers out.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the app in a browser.")
@click.option("--watch", is_flag=True, help="Poll the feeds and send standing briefings.")
@options.ALERTING
@options.LIBRARY
@options.settings("lang", "translate", "method", "models")
@options.COMPUTING
@options.NETWORK
@options.ZONE
def serve(
    port: int,
    host: str,
    token: str,
    read_token: str,
    new_token: bool,
    no_browser: bool,
    watch: bool,
    notify: tuple[str, ...],
    run: tuple[str, ...],
) -> None:
    """Open the library in a local web app."""
    from shluk.library import watching
    from shluk.library.alerts.targets import targets_of
    from shluk.web.safety import LOOPBACK_NAMES, check_tokens
    from shluk.web.server import run_server

    check_tokens(host, token, read_token)
    if token:
        options.refuse_given(["new_token"], "cannot go with a token of your own")
    if watch:
        targets_of(notify, run)  # refuses now what would fail in every round
    else:
        options.refuse_given(["notify", "run"], "needs --watch")
    polling = partial(watching.watch, notify=notify, run=run) if watch else None
    with opened(create=True) as library:
        if new_token:
            library.web_token(renew=True)
        opens = not no_browser and host in LOOPBACK_NAMES
        run_server(
            library,
            port=port,
            host=host,
            token=token,
            read_token=read_token,
            polling=polling,
            open_browser=opens,
        )
