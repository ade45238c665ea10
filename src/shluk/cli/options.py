"""Options that several commands share, and the settings that options fill."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import fields
from functools import wraps
from glob import glob
from pathlib import Path
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

import click

from shluk.config import Settings, load_settings
from shluk.errors import UsageError
from shluk.keywords import Options
from shluk.settings import declarations
from shluk.stories.filters import Filters
from shluk.stories.sections import SECTIONS
from shluk.text.zones import in_zone

Command = TypeVar("Command", bound=Callable[..., object])
Decorator = Callable[[Any], Any]
COUNT = click.IntRange(1, 10**9)
PORT = click.IntRange(0, 65535)
DEFAULT_PORT = 8750
_GIVEN = "shluk.given"
_DECLARED = declarations(Settings)
_TYPES = {field.name: field.type for field in fields(Settings)}


class _File(click.Path):
    """Windows' shells leave `~` to the program."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (never raises)


FILE = _File(path_type=Path)


def files(name: str, metavar: str, required: bool = False) -> Decorator:
    """An argument of any number of inputs, in which `~` and wildcards work without a shell's help."""
    return click.argument(
        name,
        nargs=-1,
        required=required,
        metavar=metavar,
        callback=lambda _context, _argument, words: tuple(
            match for word in words for match in _matches(word)
        ),
    )


def _matches(word: str) -> list[str]:
    """What matches nothing stays, since it may be an address. So does a file called `news[1].csv`."""
    name = os.path.expanduser(word)  # noqa: PTH111 (a Path would fold the slashes of an address)
    if os.path.lexists(name):
        return [name]
    return sorted(glob(name, recursive=True)) or [name]  # noqa: PTH207 (the pattern may be absolute)


class Ambient(click.Option):
    """An option that is no parameter of its command. The functions below read it from the context."""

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
    given = {name: value for name, value in _given().items() if name in _DECLARED}
    if "columns" in given:
        given["columns"] = _chosen_columns(given["columns"])
    return cast(Options, given)


def config_file() -> Path | None:
    return _given().get("config")


def library_file() -> Path | None:
    return _given().get("path")


def wants_json() -> bool:
    return "as_json" in _given()


def _given() -> dict[str, Any]:
    return click.get_current_context().meta.get(_GIVEN, {})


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


def settings(*names: str) -> Decorator:
    """The options of these settings, as their declarations have them."""
    return together(*map(_option_of, names))


def _one_text(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> str | None:
    """Click would keep only the last of several. A list takes them all, and else they are refused."""
    distinct = list(dict.fromkeys(texts))
    if distinct[1:] and option.metavar not in ("CODES", "NAMES"):
        raise UsageError(f"{option.opts[0]} is given more than once, but takes only one value.")
    return ",".join(distinct) if distinct else None


_ONE_TEXT: dict[str, Any] = {"multiple": True, "callback": _one_text}


def _option_of(name: str) -> Decorator:
    declared, kind = _DECLARED[name], _TYPES[name]
    given: dict[str, Any] = {"help": declared.help, "metavar": declared.metavar}
    if kind is bool:
        given |= {"is_flag": True, "flag_value": not getattr(Settings, name)}
    elif get_origin(kind) is Literal:
        given["type"] = click.Choice(get_args(kind))
    elif get_origin(kind) in (tuple, Mapping):
        given |= {"multiple": True, "help": f"{declared.help} Repeatable."}
    elif kind is str:
        given |= _ONE_TEXT
    elif declared.positive:
        given["type"] = COUNT
    if declared.metavar == "FILE":
        given["type"] = _File()
    return click.option(
        declared.option or f"--{name.replace('_', '-')}", name, cls=Ambient, **given
    )


CONFIG = click.option("--config", cls=Ambient, type=FILE, help="A TOML file of settings.")


def _in_given_zone(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def in_that_zone(**given: Any) -> None:
        with in_zone(given_settings().zone):
            command(**given)

    return in_that_zone


ZONE = together(settings("zone"), _in_given_zone)
COMPUTING = together(CONFIG, settings("encoder", "jobs", "cache"))
NETWORK = settings("offline", "allow_private")
GROUPING = together(
    settings("granularity", "full_text", "lang", "method", "strategy", "models"),
    COMPUTING,
    settings("scheduler"),
    NETWORK,
)

_FILTER_OPTIONS = {
    "since": ("TIME", "From this date on, or a span back such as 24h or 3d."),
    "until": ("TIME", "Up to and including this date."),
    "lang": ("CODES", "Only articles in these languages."),
    "source": ("NAME", "Only this publisher."),
    "group": ("NAME", "Only this source group."),
    "section": ("NAMES", f"Only these sections: {', '.join(SECTIONS)}, or all."),
}
FILTER_NAMES = list(_FILTER_OPTIONS)


def filter_options(*names: str) -> Decorator:
    """Options for these filters. The command gets them as one parameter, `filters`."""

    def gather(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_filters(**given: Any) -> None:
            command(filters=Filters(**{name: given.pop(name) for name in names}), **given)

        return with_filters

    described = ((name, *_FILTER_OPTIONS[name]) for name in names)
    return together(
        *(
            click.option(f"--{name}", metavar=kind, help=text, **_ONE_TEXT)
            for name, kind, text in described
        ),
        gather,
    )


FILTERS = filter_options("since", "until", "source", "group", "section")
LIBRARY = click.option(
    "--library",
    "path",
    cls=Ambient,
    type=FILE,
    help="The library file. By default, SHLUK_LIBRARY or the one in your data folder.",
)
JSON = click.option("--json", "as_json", cls=Ambient, is_flag=True, help="Print JSON.")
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
