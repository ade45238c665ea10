"""Single values that hold for the whole library."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any, NamedTuple

from shluk.library.records import RecordedEncoder
from shluk.library.store.file import LibraryFile, time_of
from shluk.stories.describe.silence import Volume


def read_fact(file: LibraryFile, name: str) -> Any:
    return file.value("SELECT value FROM facts WHERE name = ?", name)


def write_fact(file: LibraryFile, name: str, value: object) -> None:
    file.insert("facts", {"name": name, "value": value}, "REPLACE")


def identity(file: LibraryFile) -> str:
    """A random text that tells this library from every other."""
    return str(read_fact(file, "identity"))


def clock(file: LibraryFile) -> datetime | None:
    return time_of(read_fact(file, "clock"))


def set_clock(file: LibraryFile, time: datetime | None) -> None:
    write_fact(file, "clock", time)


def pruned_before(file: LibraryFile) -> datetime | None:
    return time_of(read_fact(file, "pruned_before"))


def set_pruned_before(file: LibraryFile, time: datetime) -> None:
    write_fact(file, "pruned_before", time)


def language(file: LibraryFile) -> str:
    """The commonest language among the recent articles."""
    return str(read_fact(file, "lang") or "en")


def set_language(file: LibraryFile, lang: str) -> None:
    write_fact(file, "lang", lang)


def volume(file: LibraryFile) -> Volume:
    """The shares of languages and source groups among the recent articles."""
    return Volume(**json.loads(read_fact(file, "volume") or "{}"))


def set_volume(file: LibraryFile, shares: Volume) -> None:
    write_fact(file, "volume", asdict(shares))


def encoder(file: LibraryFile) -> RecordedEncoder | None:
    """None until the first vector is stored."""
    name = read_fact(file, "encoder_name")
    return RecordedEncoder(name, read_fact(file, "encoder")) if name else None


def set_encoder(file: LibraryFile, used: RecordedEncoder) -> None:
    write_fact(file, "encoder_name", used.name)
    write_fact(file, "encoder", used.fingerprint)


def grouping_settings(file: LibraryFile) -> dict[str, Any]:
    return dict(json.loads(read_fact(file, "grouping") or "{}"))


def set_grouping_settings(file: LibraryFile, values: Mapping[str, object]) -> None:
    write_fact(file, "grouping", dict(values))


def skipped(file: LibraryFile) -> list[str]:
    """The hosts from which nothing is requested."""
    return list(json.loads(read_fact(file, "skipped_hosts") or "[]"))


def set_skipped(file: LibraryFile, hosts: Iterable[str]) -> None:
    write_fact(file, "skipped_hosts", list(hosts))


def spread_checked(file: LibraryFile) -> datetime | None:
    """The library's clock when it was last asked which stories spread fast."""
    return time_of(read_fact(file, "spread_checked"))


def set_spread_checked(file: LibraryFile, time: datetime | None) -> None:
    write_fact(file, "spread_checked", time)


class Regrouped(NamedTuple):
    """The clock and the last article's key when all recent articles were last grouped together."""

    clock: datetime | None
    last_article: int


def regrouped(file: LibraryFile) -> Regrouped | None:
    last_article = read_fact(file, "regrouped_article")
    return last_article and Regrouped(time_of(read_fact(file, "regrouped_clock")), last_article)


def set_regrouped(file: LibraryFile, last: Regrouped) -> None:
    write_fact(file, "regrouped_clock", last.clock)
    write_fact(file, "regrouped_article", last.last_article)


class Pairing(NamedTuple):
    # Of its token, which is not stored.
    digest: str
    # In seconds since 1970.
    made: float


def pairings(file: LibraryFile) -> list[Pairing]:
    return [Pairing(*stored) for stored in json.loads(read_fact(file, "pairings") or "[]")]


def set_pairings(file: LibraryFile, paired: Iterable[Pairing]) -> None:
    write_fact(file, "pairings", list(paired))


class Briefed(NamedTuple):
    start: datetime
    end: datetime
    # Articles with a higher key came after it.
    last_article: int


def last_briefing(file: LibraryFile) -> Briefed | None:
    if not (stored := read_fact(file, "briefed")):
        return None
    start, end, last_article = json.loads(stored)
    return Briefed(datetime.fromisoformat(start), datetime.fromisoformat(end), last_article)


def set_last_briefing(file: LibraryFile, last: Briefed) -> None:
    write_fact(file, "briefed", [last.start.isoformat(), last.end.isoformat(), last.last_article])


def web_token(file: LibraryFile) -> str:
    """Empty until the library is first served."""
    return str(read_fact(file, "web_token") or "")


def set_web_token(file: LibraryFile, token: str) -> None:
    write_fact(file, "web_token", token)
