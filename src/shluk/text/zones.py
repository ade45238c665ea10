"""The time zone in which people read and type days and times. What is stored or exported is in UTC.

An approximate time has no known zone, so it counts as it was written in every zone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, date, datetime, timedelta, timezone
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from shluk.errors import UsageError

_LONGEST_ABBREVIATION = 5
_MAX_QUOTED_LENGTH = 60
# None is the machine's.
_zone: ContextVar[ZoneInfo | None] = ContextVar("zone", default=None)


def checked_zone(typed: str) -> str:
    """The name of a zone as its database spells it. An empty one stays empty."""
    name = typed.strip().replace(" ", "_")
    if not name:
        return ""
    known = _zones_by_lower_case()
    if name.lower() in known:
        return known[name.lower()]
    cities = {
        key.rpartition("/")[2]: zone
        for key, zone in known.items()
        if "/" in zone and "Etc/" not in zone
    }
    close = get_close_matches(name.lower().rpartition("/")[2][:_MAX_QUOTED_LENGTH], cities, 1, 0.75)
    example = cities[close[0]] if close else "Europe/Prague"
    raise UsageError(
        f"{typed[:_MAX_QUOTED_LENGTH]!r} is no time zone. Give a name such as {example}, or UTC."
    )


@cache
def _zones_by_lower_case() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones())}


@contextmanager
def in_zone(name: str) -> Iterator[None]:
    """Let the block show and read times in this zone. An empty name changes nothing."""
    token = _zone.set(ZoneInfo(checked_zone(name)) if name else _zone.get())
    try:
        yield
    finally:
        _zone.reset(token)


def chosen_zone() -> str:
    """Empty if it is the machine's."""
    return zone.key if (zone := _zone.get()) else ""


def zone_name() -> str:
    """Empty only on a machine whose own zone has no name."""
    import tzlocal

    try:
        return checked_zone(chosen_zone() or tzlocal.get_localzone_name() or "")
    except (KeyError, UsageError):
        return ""


def local(time: datetime, exact: bool = True) -> datetime:
    """The time as the reader's clock shows it."""
    try:
        return time.astimezone(_zone.get() if exact else UTC)
    except (
        OverflowError,
        OSError,
        ValueError,
    ):  # at the calendar's ends, or before 1970 on Windows
        return time


def day_of(time: datetime, exact: bool = True) -> date:
    return local(time, exact).date()


def on_readers_clock(written: datetime) -> datetime:
    """The moment at which the reader's clock shows this day and time. It keeps their offset from UTC."""
    naive, zone = written.replace(tzinfo=None), _zone.get()
    try:
        offset = naive.replace(tzinfo=UTC) - naive.replace(tzinfo=zone).astimezone(UTC)
    except (OverflowError, OSError, ValueError):
        offset = timedelta()
    return naive.replace(tzinfo=timezone(offset))


def limit_for(limit: datetime, exact: bool) -> datetime:
    """What a date is held against. For an approximate one, that is the limit as it was typed."""
    return limit if exact else limit.replace(tzinfo=UTC)


def zone_text(*times: datetime) -> str:
    """What the zone is called at these times: "CET", "CET and CEST" or "UTC+05:45"."""
    return " and ".join(dict.fromkeys(_abbreviation(local(time)) for time in times))


def _abbreviation(time: datetime) -> str:
    name, offset = time.tzname() or "", time.utcoffset() or timedelta()
    # Many zones have only a number, and Windows has whole phrases.
    is_known = name.isalpha() and len(name) <= _LONGEST_ABBREVIATION
    return name if is_known else timezone(offset).tzname(None)
