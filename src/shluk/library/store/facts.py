"""Single values that hold for the whole library."""

import json
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from shluk.library.records import Mark, RecordedEncoder
from shluk.library.store.file import LibraryFile, time_of
from shluk.stories.describe.silence import Volume

Value = TypeVar("Value")


@dataclass(frozen=True)
class Fact(Generic[Value]):
    name: str
    # It is given None if nothing is stored yet.
    parse: Callable[[Any], Value] = lambda stored: stored
    dump: Callable[[Any], object] = lambda value: value

    def of(self, file: LibraryFile) -> Value:
        return self.parse(file.value("SELECT value FROM facts WHERE name = ?", self.name))

    def set(self, file: LibraryFile, value: Value) -> None:
        file.insert("facts", {"name": self.name, "value": self.dump(value)}, "REPLACE")


def _record(
    name: str, make: Callable[..., Value], dump: Callable[..., object]
) -> Fact[Value | None]:
    return Fact(name, lambda stored: make(*json.loads(stored)) if stored else None, dump)


class Regrouped(NamedTuple):
    """The clock and the last article's key when all recent articles were last grouped together."""

    clock: datetime | None
    last_article: int


class Pairing(NamedTuple):
    # Of its token, which is not stored.
    digest: str
    # In seconds since 1970.
    made: float


IDENTITY = Fact("identity", str)
CLOCK = Fact[datetime | None]("clock", time_of)
PRUNED_BEFORE = Fact[datetime | None]("pruned_before", time_of)
# The clock when the library was last asked which stories spread fast.
SPREAD_CHECKED = Fact[datetime | None]("spread_checked", time_of)
LAST_WATCHED_ALERT = Fact("last_watched_alert", int)
# Of the recent articles: the commonest language, and the shares of languages and source groups.
LANGUAGE = Fact("lang", lambda stored: str(stored or "en"))
VOLUME = Fact("volume", lambda stored: Volume(**json.loads(stored or "{}")), asdict)
# None until the first vector is stored.
ENCODER = _record("encoder", RecordedEncoder, astuple)
GROUPING_SETTINGS = Fact("grouping", lambda stored: dict[str, Any](json.loads(stored or "{}")))
REGROUPED = _record("regrouped", lambda clock, key: Regrouped(time_of(clock), key), list)
BRIEFED = _record(
    "briefed",
    lambda start, end, key: Mark(datetime.fromisoformat(start), datetime.fromisoformat(end), key),
    lambda last: [last.start.isoformat(), last.end.isoformat(), last.last_article],
)
SKIPPED_HOSTS = Fact("skipped_hosts", lambda stored: list[str](json.loads(stored or "[]")))
PAIRINGS = Fact("pairings", lambda stored: [Pairing(*one) for one in json.loads(stored or "[]")])
# Empty until the library is first served.
WEB_TOKEN = Fact("web_token", lambda stored: str(stored or ""))
BOOKMARKS_REVISION = Fact("bookmarks_revision", lambda stored: int(stored or 0))
