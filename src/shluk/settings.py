"""The settings that both jobs have, and how any setting is checked against its type."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from datetime import date
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Self, TypedDict, TypeVar, get_args, get_origin, get_type_hints

from shluk.errors import UsageError
from shluk.text.languages import checked_languages, codes_in

DEFAULT_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
# Bookmarks use this one, unless `encoder` is given. It is slower, and far better at topics.
BOOKMARK_ENCODER = "ibm-granite/granite-embedding-97m-multilingual-r2"
Strategy = Literal["direct", "by-language"]
Section = TypeVar("Section")
_TYPE_NAMES = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}


def positive(default: float | None) -> Any:
    """A dataclass field that must not be zero. No setting may be negative."""
    return field(default=default, metadata={"positive": True})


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
    method: str = ""
    strategy: Strategy = "direct"
    encoder: str = DEFAULT_ENCODER
    # Reading languages in order of preference, as in "cs,en".
    lang: str = ""
    seed: int = 0
    jobs: int | None = positive(None)
    scheduler: str = ""
    cache: bool = True
    cache_megabytes: float = positive(1000.0)
    offline: bool = False
    allow_private: bool = False
    skip: tuple[str, ...] = ()
    refresh: bool = False
    # By field, the column of a table that holds it.
    columns: Mapping[str, str] = field(default_factory=dict)
    fetch: FetchSettings = FetchSettings()
    # The settings that a file or an option has set, perhaps to their default.
    given: frozenset[str] = field(default=frozenset(), compare=False, repr=False)

    @property
    def langs(self) -> tuple[str, ...]:
        return codes_in(self.lang)

    def is_given(self, name: str) -> bool:
        return name in self.given or getattr(self, name) != getattr(type(self)(), name)

    def with_options(self, options: Mapping[str, object]) -> Self:
        """A copy with `options` filled in. All of it is checked, as it may be built by hand."""
        checked = replace(with_values(type(self)(), values_of(self), "Settings"), given=self.given)
        result = with_values(checked, options, "Options")
        if result.refresh and result.offline:
            if "refresh" in options or "offline" not in options:
                raise UsageError("--refresh downloads pages again, so it cannot go with --offline.")
            result = replace(result, refresh=False)  # the option overrules the file
        return replace(result, lang=checked_languages(result.lang))


JobSettings = TypeVar("JobSettings", bound=SharedSettings)


class WorkOptions(TypedDict, total=False):
    """The keyword arguments of every call that computes."""

    method: str
    seed: int
    jobs: int | None
    scheduler: str
    cache: bool
    cache_megabytes: float
    offline: bool


class SharedOptions(WorkOptions, total=False):
    """The keyword arguments of both jobs."""

    strategy: Strategy
    lang: str
    allow_private: bool
    skip: str | Sequence[str]
    refresh: bool
    columns: Mapping[str, str]
    fetch: Mapping[str, float]


def refuse_other_options(call: str, accepted: type, options: Mapping[str, object]) -> None:
    """Refuse what is not in the TypedDict `accepted`. Unlike a file, an option is for one call."""
    known = sorted(accepted.__annotations__)
    if wrong := [name for name in options if name not in known]:
        raise UsageError(f"{call} has no use for {', '.join(wrong)}. It takes: {', '.join(known)}.")


def values_of(section: Any) -> dict[str, Any]:
    """A settings dataclass as nested dicts, which `with_values` takes."""
    values = {name: getattr(section, name) for name in _fields_of(section)}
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
    types, known = get_type_hints(type(current)), _fields_of(current)
    changes = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in known:
            raise UsageError(f"{where}: unknown setting {key!r}. Known: {', '.join(known)}.")
        changes[name] = _checked(value, types[name], getattr(current, name), f"{where}: {key}")
        if known[name].metadata.get("positive") and value == 0:
            raise UsageError(f"{where}: {key} must be more than zero.")
    if isinstance(current, SharedSettings):
        changes["given"] = current.given | changes.keys()
    return replace(current, **changes)


def _fields_of(section: Any) -> dict[str, Field[Any]]:
    return {setting.name: setting for setting in fields(section) if setting.name != "given"}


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
