"""Every setting and its default. They are filled from one TOML file, then from the options."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from datetime import date
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from shluk.errors import UsageError
from shluk.text.languages import checked_language

DEFAULT_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
Granularity = Literal["fine", "normal", "broad"]
Strategy = Literal["direct", "by-language"]
Section = TypeVar("Section")
CUT_SETTINGS = ("stories", "granularity", "threshold")
# Those that only one of the two jobs reads.
STORY_SETTINGS = (*CUT_SETTINGS, "weights", "models", "since", "until", "match", "full_text")
BOOKMARK_SETTINGS = ("folders", "file_new", "keep")


def _positive(default: Any) -> Any:
    return field(default=default, metadata={"positive": True})


@dataclass(frozen=True)
class TextSettings:
    """How the theses' methods turn a text into terms."""

    lowercase: bool = True
    strip_html: bool = True
    strip_punctuation: bool = True
    min_length: int = 3
    stop_words: bool = True
    stop_word_files: tuple[str, ...] = ()
    stem: bool = True
    min_documents: int = 2
    max_document_share: float = _positive(0.5)
    min_count: int = 1
    max_count: int | None = _positive(None)
    max_terms: int = _positive(22_000)
    tfidf: bool = True


@dataclass(frozen=True)
class TrainSettings:
    dimensions: int = _positive(500)
    max_concepts: int = _positive(16_000)
    languages: tuple[str, ...] = ()
    regularisation: float = _positive(0.1)
    word_dimensions: int = _positive(100)
    profile_words: int = _positive(100)


@dataclass(frozen=True)
class TopicSettings:
    """The bookmark thesis's counts."""

    clusters: int = _positive(50)
    iterations: int = _positive(100)
    words: int = _positive(1000)
    lda_topics: int = _positive(200)
    lda_min_pages: int = 4
    lda_max_share: float = _positive(0.1)
    heading_weight: int = 3
    address_weight: int = 2


@dataclass(frozen=True)
class FetchSettings:
    workers: int = _positive(48)
    host_interval_seconds: float = 0.25
    retries: int = 2
    request_seconds: float = _positive(30.0)
    extract_seconds: float = _positive(20.0)
    max_wait_seconds: float = 90.0
    page_megabytes: float = _positive(10.0)
    feed_megabytes: float = _positive(50.0)
    keep_days: float = 30.0
    poll_minutes: float = _positive(15.0)


@dataclass(frozen=True)
class Settings:
    method: str = ""
    weights: Mapping[str, float] = field(default_factory=dict)
    strategy: Strategy = "direct"
    encoder: str = DEFAULT_ENCODER
    models: tuple[str, ...] = ()
    lang: str = ""
    seed: int = 0
    jobs: int | None = _positive(None)
    scheduler: str = ""
    cache: bool = True
    cache_megabytes: float = _positive(1000.0)
    offline: bool = False
    allow_private: bool = False
    # By field, the column of a table that holds it.
    columns: Mapping[str, str] = field(default_factory=dict)

    stories: int | None = _positive(None)
    granularity: Granularity = "normal"
    threshold: float | None = None
    since: str = ""
    until: str = ""
    match: str = ""
    full_text: bool = False

    folders: int | None = _positive(None)
    file_new: bool = False
    keep: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    refresh: bool = False

    text: TextSettings = TextSettings()
    esa: TextSettings | None = None
    train: TrainSettings = TrainSettings()
    topics: TopicSettings = TopicSettings()
    fetch: FetchSettings = FetchSettings()

    # Those that a file or an option has set, perhaps to their default.
    given: frozenset[str] = field(default=frozenset(), compare=False, repr=False)

    def is_given(self, name: str) -> bool:
        return name in self.given or getattr(self, name) != getattr(Settings(), name)


def load_settings(config: str | Path | None = None, /, **options: Any) -> Settings:
    """The defaults, changed by a TOML file and then by `options`."""
    base = changed(Settings(), read_toml(config), str(config)) if config else Settings()
    return with_options(base, options)


def with_options(settings: Settings | None, options: Mapping[str, Any]) -> Settings:
    """Checked as a whole, since a caller may have built `settings` by hand."""
    base = changed(Settings(), values_of(settings), "Settings") if settings else Settings()
    base = replace(base, given=settings.given if settings else frozenset())
    if options.get("method"):
        base = replace(base, weights={})  # a method named later replaces a combination
    cuts = [name for name in CUT_SETTINGS if options.get(name) is not None]
    if "stories" in cuts and cuts[1:]:
        raise UsageError(f"Give --stories or --{cuts[1]}, not both.")
    if "granularity" in cuts:
        base = replace(base, stories=None, threshold=None)  # either would overrule it
    result = changed(base, options, "Options")
    if result.refresh and result.offline:
        if "refresh" in options or "offline" not in options:
            raise UsageError("--refresh downloads pages again, so it cannot go with --offline.")
        result = replace(result, refresh=False)  # the option overrules the file
    train = replace(result.train, languages=tuple(map(checked_language, result.train.languages)))
    return replace(result, lang=checked_language(result.lang), train=train)


def refuse_options(options: Iterable[str], unfit: Collection[str], where: str) -> None:
    """A TOML file serves every command, but an option is meant for the call that it is given to."""
    if wrong := [name for name in options if name in unfit]:
        raise UsageError(f"{where} has no use for {', '.join(wrong)}.")


def values_of(section: Any) -> dict[str, Any]:
    """As `changed` takes them."""
    values = {each.name: getattr(section, each.name) for each in fields(section)}
    values.pop("given", None)
    return {name: values_of(v) if is_dataclass(v) else v for name, v in values.items()}


def read_toml(path: str | Path) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}.") from error
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML in UTF-8: {error}.") from error


def changed(section: Section, values: Mapping[str, Any], where: str) -> Section:
    """A copy of a settings dataclass with `values` checked and filled in."""
    current: Any = section
    types, known = get_type_hints(type(current)), {each.name: each for each in fields(current)}
    changes = {}
    tracks_given = known.pop("given", None)
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in known:
            raise UsageError(f"{where}: unknown setting {key!r}. Known: {', '.join(known)}.")
        changes[name] = _checked(value, types[name], getattr(current, name), f"{where}: {key}")
        if known[name].metadata.get("positive") and value == 0:
            raise UsageError(f"{where}: {key} must be more than zero.")
    if tracks_given:
        changes["given"] = current.given | changes.keys()
    return replace(current, **changes)


def _checked(value: Any, kind: Any, current: Any, where: str) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return (
            None
            if value is None and NoneType in parts
            else _checked(value, parts[0], current, where)
        )
    if origin is Literal:
        if value not in parts:
            raise UsageError(f"{where} must be one of {', '.join(parts)}, not {value!r}.")
        return value
    if origin is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(_checked(item, parts[0], None, where) for item in items)
    if isinstance(value, Mapping) and origin is Mapping:
        return {k: _checked(v, parts[1], None, f"{where}.{k}") for k, v in value.items()}
    if isinstance(value, Mapping) and isinstance(kind, type) and is_dataclass(kind):
        return changed(current or kind(), value, where)
    if kind is str and isinstance(value, Path | date):
        return str(value)
    if kind is float and type(value) is int:
        value = float(value)
    if type(value) is not kind:
        wanted = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}
        raise UsageError(f"{where} must be {wanted.get(kind, 'a table')}, not {value!r}.")
    if kind in (int, float) and not 0 <= value < float("inf"):
        raise UsageError(f"{where} must be a finite number from zero up, not {value}.")
    return value
