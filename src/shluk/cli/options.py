"""Options that several commands share, and the settings that options fill."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import click

from shluk.config import Options, Settings, load_settings
from shluk.errors import UsageError
from shluk.settings import Strategy
from shluk.stories.filters import Filters
from shluk.stories.settings import Granularity

Command = TypeVar("Command", bound=Callable[..., object])
Decorator = Callable[[Any], Any]
FILE = click.Path(path_type=Path)
COUNT = click.IntRange(1, 10**9)
PORT = click.IntRange(0, 65535)
DEFAULT_PORT = 8750
_GIVEN = "shluk.given"


class Setting(click.Option):
    """An option that is named after the setting that it fills. It is no parameter of its command."""

    def handle_parse_result(
        self, ctx: click.Context, opts: Mapping[str, Any], args: list[str]
    ) -> tuple[Any, list[str]]:
        self.expose_value = False
        value, args = super().handle_parse_result(ctx, opts, args)
        if self.name in opts:
            ctx.meta.setdefault(_GIVEN, {})[self.name] = value
        return value, args


def given_settings() -> Settings:
    """The defaults, changed by --config and then by the other options that were given."""
    return load_settings(config_file(), **given_options())


def given_options() -> Options:
    given = dict(click.get_current_context().meta.get(_GIVEN, {}))
    given.pop("config", None)
    if given.pop("no_cache", False):
        given["cache"] = False
    if "columns" in given:
        given["columns"] = _chosen_columns(given["columns"])
    return cast(Options, given)


def config_file() -> Path | None:
    return cast(Path | None, click.get_current_context().meta.get(_GIVEN, {}).get("config"))


def refuse_given(names: Collection[str], reason: str) -> None:
    """Refuse options that would have no effect. `reason` completes "--option …"."""
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name in names and source is click.core.ParameterSource.COMMANDLINE:
            raise UsageError(f"{option.opts[0]} {reason}.")


def together(*decorators: Decorator) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _chosen_columns(pairs: Iterable[str]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for pair in pairs:
        field, _, name = (part.strip() for part in pair.partition("="))
        if not field or not name or chosen.setdefault(field.lower(), name) != name:
            raise UsageError(f"--column {pair}: write FIELD=NAME, as in date=Datum, once a field.")
    return chosen


setting = partial(click.option, cls=Setting)

CONFIG = setting("--config", type=FILE, help="A TOML file of settings.")
METHOD = setting("--method", metavar="NAME", help="How to compare texts.")
STRATEGY = setting(
    "--strategy",
    type=click.Choice(get_args(Strategy)),
    help="All languages at once, or each first.",
)
ENCODER = setting("--encoder", metavar="NAME_OR_FOLDER", help="Another sentence encoder.")
MODELS = setting(
    "--model",
    "models",
    multiple=True,
    metavar="FILE",
    help="A model made by `shluk train`. Repeatable.",
)
COLUMNS = setting(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=NAME",
    help="The column of a table that holds this field, as in date=Datum. Repeatable.",
)
LANG = setting(
    "--lang", metavar="CODES", help="Your languages, for headlines and names, as in cs,en."
)
JOBS = setting("--jobs", type=COUNT, help="Workers. By default, one for each core.")
SCHEDULER = setting("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
COMPUTING = together(
    CONFIG,
    ENCODER,
    JOBS,
    setting("--no-cache", is_flag=True, help="Neither read nor store cached vectors."),
)
NETWORK = together(
    setting("--offline", is_flag=True, help="Request no feed or page."),
    setting(
        "--allow-private", is_flag=True, help="Follow links to private and loopback addresses."
    ),
)
GROUPING = together(
    setting(
        "--granularity",
        type=click.Choice(get_args(Granularity)),
        help="How much one story may span.",
    ),
    setting("--full-text", is_flag=True, help="Download each article's page and use its text."),
    LANG,
    METHOD,
    STRATEGY,
    MODELS,
    COMPUTING,
    SCHEDULER,
    NETWORK,
)

# These three are settings of a single run, and parameters of a command that reads a library.
since_option = partial(
    click.option,
    "--since",
    metavar="TIME",
    help="From this date on, or a span back such as 24h or 3d.",
)
until_option = partial(
    click.option, "--until", metavar="TIME", help="Up to and including this date."
)
match_option = partial(
    click.option,
    "--match",
    metavar="TEXT",
    help="Only stories in which some article holds this text.",
)
FILTERS = together(
    since_option(default=""),
    until_option(default=""),
    click.option("--source", default="", metavar="NAME", help="Only this publisher."),
    click.option("--group", default="", metavar="NAME", help="Only this source group."),
)
FILTER_NAMES = [field.name for field in fields(Filters)]
LIBRARY = click.option(
    "--library",
    "path",
    type=FILE,
    help="The library file. By default, the one in your data folder.",
)
JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
STORIES_OUT = click.option(
    "--out", type=FILE, help="Write .html, .json, .jsonl, .csv, .xlsx, .md or .atom."
)
TABLE = click.option(
    "--table",
    default="",
    metavar="NAME",
    help="Which table a .csv gets: affairs, stories, articles, counts or blind-spots.",
)
ALERTING = together(
    click.option(
        "--notify",
        multiple=True,
        metavar="URL",
        envvar="SHLUK_NOTIFY",
        help="Send alerts to this Apprise address. Repeatable. Also read from SHLUK_NOTIFY.",
    ),
    click.option(
        "--run",
        multiple=True,
        metavar="COMMAND",
        help="Run this for each alert, with its JSON on stdin. Repeatable.",
    ),
)
