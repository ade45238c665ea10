"""The settings that both jobs have, and how any setting is declared, checked and overruled.

From weakest to strongest, a value is the default, what a library remembers, a file's, or an option's.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from datetime import date
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Self, TypeVar, get_args, get_origin, get_type_hints

from shluk.errors import UsageError
from shluk.text.languages import checked_languages, codes_in

DEFAULT_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
# Bookmarks use this one, unless `encoder` is given. It is slower, and far better at topics.
BOOKMARK_ENCODER = "ibm-granite/granite-embedding-97m-multilingual-r2"
Strategy = Literal["direct", "by-language"]
Shaped = Literal["stories", "folders"]
BOTH: tuple[Shaped, ...] = get_args(Shaped)
JOB_CALLS = ("find_stories", "sort_bookmarks", "Library")
ALL_CALLS = (*JOB_CALLS, "train")
Section = TypeVar("Section")
_TYPE_NAMES = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}


@dataclass(frozen=True)
class Declaration:
    """All that is said of a setting besides its name, type and default."""

    # One that has a `help` can be an option of a command, which is named after it unless `option` says.
    help: str = ""
    metavar: str | None = None
    option: str = ""
    # The Python calls that take it as a keyword argument, if their job has it.
    calls: tuple[str, ...] = JOB_CALLS
    # No setting may be negative, and this one not zero either.
    positive: bool = False
    # Given as an option, it clears what a file has for these.
    overrules: tuple[str, ...] = ()
    # What a library remembers it for. Giving it also replaces what is remembered of its `family`.
    shapes: tuple[Shaped, ...] = ()
    family: str = ""


def setting(default: object, help: str = "", **more: Any) -> Any:
    """A dataclass field with a `Declaration`."""
    metadata = {"declared": Declaration(help, **more)}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def positive(default: float | None) -> Any:
    return setting(default, positive=True)


def declarations(section: Any) -> dict[str, Declaration]:
    """By name, for each setting of a settings dataclass."""
    declared = (found for found in fields(section) if found.name != "given")
    return {found.name: found.metadata.get("declared", Declaration()) for found in declared}


@dataclass(frozen=True)
class FetchSettings:
    workers: int = positive(48)
    host_interval_seconds: float = 0.25
    retries: int = 2
    request_seconds: float = positive(30.0)
    extract_seconds: float = positive(20.0)
    max_wait_seconds: float = 90.0
    page_megabytes: float = positive(10.0)
    feed_megabytes: float = positive(50.0)
    keep_days: float = 30.0
    poll_minutes: float = positive(15.0)
    wayback_address: str = "https://archive.org/wayback/available"


@dataclass(frozen=True)
class SharedSettings:
    method: str = setting(
        "",
        "How to compare texts, as in ngrams, which needs no model.",
        metavar="NAME",
        calls=ALL_CALLS,
        overrules=("weights",),
        shapes=BOTH,
        family="method",
    )
    strategy: Strategy = setting("direct", "All languages at once, or each first.", shapes=BOTH)
    # The other calls have a parameter of this name, which also takes an object.
    encoder: str = setting(
        DEFAULT_ENCODER,
        "Another sentence encoder.",
        metavar="NAME_OR_FOLDER",
        calls=("train",),
        shapes=BOTH,
    )
    lang: str = setting(
        "",
        "Your languages, for headlines and names, as in cs,en.",
        metavar="CODES",
        shapes=("folders",),
    )
    seed: int = setting(0, calls=ALL_CALLS, shapes=("stories",))
    jobs: int | None = setting(
        None, "Workers. By default, one for each core.", calls=ALL_CALLS, positive=True
    )
    scheduler: str = setting("", "Work on this Dask cluster.", metavar="ADDRESS", calls=ALL_CALLS)
    cache: bool = setting(
        True, "Neither read nor store cached vectors.", option="--no-cache", calls=ALL_CALLS
    )
    cache_megabytes: float = setting(1000.0, calls=ALL_CALLS, positive=True)
    offline: bool = setting(
        False, "Request no feed or page.", calls=ALL_CALLS, overrules=("refresh",)
    )
    allow_private: bool = setting(False, "Follow links to private and loopback addresses.")
    skip: tuple[str, ...] = setting((), "Request nothing from this host.", metavar="HOST")
    refresh: bool = setting(False, "Download cached pages again.")
    columns: Mapping[str, str] = setting(
        {},
        "The column of a table that holds this field, as in date=Datum.",
        metavar="FIELD=NAME",
        option="--column",
    )
    fetch: FetchSettings = FetchSettings()
    # The settings that a file or an option has set, perhaps to their default.
    given: frozenset[str] = field(default=frozenset(), compare=False, repr=False)

    @property
    def langs(self) -> tuple[str, ...]:
        return codes_in(self.lang)

    def is_given(self, name: str) -> bool:
        return name in self.given or getattr(self, name) != getattr(type(self)(), name)

    @classmethod
    def keywords(cls, call: str) -> list[str]:
        return [name for name, declared in declarations(cls).items() if call in declared.calls]

    @classmethod
    def for_call(cls, call: str, given: Self | None, options: Mapping[str, object]) -> Self:
        """Unlike a file, an option is for one call, which refuses it unless it can obey it."""
        known = sorted(cls.keywords(call))
        if wrong := ", ".join(name for name in options if name not in known):
            raise UsageError(f"{call} has no use for {wrong}. It takes: {', '.join(known)}.")
        return (given or cls()).with_options(options)

    def with_options(self, options: Mapping[str, object]) -> Self:
        """A copy with `options` filled in. All of it is checked, as it may be built by hand."""
        default = type(self)()
        checked = replace(with_values(default, values_of(self), "Settings"), given=self.given)
        declared = declarations(self)
        cleared = {
            other: getattr(default, other)
            for name in declared.keys() & options.keys()
            for other in declared[name].overrules
            if options[name] and other in declared
        }
        result = with_values(replace(checked, **cleared), options, "Options")
        if result.refresh and result.offline:
            raise UsageError("--refresh downloads pages again, so it cannot go with --offline.")
        return replace(result, lang=checked_languages(result.lang))

    def to_remember(self, shaped: Shaped) -> dict[str, Any]:
        """The values that were given, of the settings that shape a library's stories or folders."""
        values = values_of(self)
        return {name: values[name] for name in shaping(self, shaped) if self.is_given(name)}

    def still_remembered(self, stored: Mapping[str, object], shaped: Shaped) -> dict[str, object]:
        """What a library has remembered, less all that these settings replace."""
        family_of = {
            name: declared.family or name for name, declared in shaping(self, shaped).items()
        }
        replaced = {family for name, family in family_of.items() if self.is_given(name)}
        return {
            name: value for name, value in stored.items() if family_of.get(name) not in replaced
        }

    def with_remembered(self, stored: Mapping[str, object], shaped: Shaped) -> Self:
        return with_values(self, self.still_remembered(stored, shaped), "The library's settings")


JobSettings = TypeVar("JobSettings", bound=SharedSettings)


def shaping(settings: SharedSettings, shaped: Shaped) -> dict[str, Declaration]:
    return {name: one for name, one in declarations(settings).items() if shaped in one.shapes}


def values_of(section: Any) -> dict[str, Any]:
    """A settings dataclass as nested dicts, which `with_values` takes."""
    values = {name: getattr(section, name) for name in declarations(section)}
    return {
        name: values_of(value) if is_dataclass(value) else value for name, value in values.items()
    }


def read_toml(path: str | Path) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}.") from error
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML in UTF-8: {error}.") from error


def with_values(section: Section, values: Mapping[str, object], where: str) -> Section:
    """A copy of a settings dataclass with `values` checked and filled in."""
    current: Any = section
    types, known = get_type_hints(type(current)), declarations(current)
    changes = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in known:
            raise UsageError(f"{where}: unknown setting {key!r}. Known: {', '.join(known)}.")
        changes[name] = _checked(value, types[name], getattr(current, name), f"{where}: {key}")
        if known[name].positive and value == 0:
            raise UsageError(f"{where}: {key} must be more than zero.")
    if isinstance(current, SharedSettings):
        changes["given"] = current.given | changes.keys()
    return replace(current, **changes)


def _checked(value: object, kind: Any, current: object, where: str) -> Any:
    """`value` as the type `kind`. A table is filled into `current`."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        if value is None and NoneType in parts:
            return None
        return _checked(value, parts[0], current, where)
    if origin is Literal:
        if value not in parts:
            raise UsageError(f"{where} must be one of {', '.join(parts)}, not {value!r}.")
        return value
    if origin is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(_checked(item, parts[0], None, where) for item in items)
    if isinstance(value, Mapping) and origin is Mapping:
        return {
            key: _checked(item, parts[1], None, f"{where}.{key}") for key, item in value.items()
        }
    if isinstance(value, Mapping) and isinstance(kind, type) and is_dataclass(kind):
        return with_values(current or kind(), value, where)
    if kind is str and isinstance(value, Path | date):
        return str(value)
    if kind is float and type(value) is int:
        value = float(value)
    if type(value) is not kind:
        raise UsageError(f"{where} must be {_TYPE_NAMES.get(kind, 'a table')}, not {value!r}.")
    if isinstance(value, int | float) and not 0 <= value < float("inf"):
        raise UsageError(f"{where} must be a finite number from zero up, not {value}.")
    return value
