"""Which alerts each target is still owed. A target is known by a digest of its address."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from shluk.library.store.facts import read_fact, write_fact
from shluk.library.store.file import LISTED, LibraryFile

_LAST_ALERT = "SELECT coalesce(max(id), 0) FROM alerts"


class KnownTarget(NamedTuple):
    digest: str
    kind: str
    label: str
    # Whether the last round had it.
    in_use: bool


def targets(file: LibraryFile) -> list[KnownTarget]:
    rows = file.rows("SELECT digest, kind, label, in_use FROM alert_targets")
    return [KnownTarget(digest, kind, label, bool(in_use)) for digest, kind, label, in_use in rows]


def add_target(file: LibraryFile, digest: str, kind: str, label: str, since: datetime) -> None:
    """It is owed what was raised since the last round, but nothing from before `since`."""
    too_old = file.value(f"{_LAST_ALERT} WHERE made < ?", since)
    last_alert = max(read_fact(file, "last_watched_alert"), too_old)
    values = {"digest": digest, "kind": kind, "label": label, "last_alert": last_alert}
    file.insert("alert_targets", values)


def hand_on(file: LibraryFile, givers: Sequence[str], heirs: Sequence[str]) -> None:
    """The givers are still owed them if they are used again."""
    open_debts = f"target IN {LISTED} AND NOT handed_on"
    query = f"""INSERT OR IGNORE INTO alert_debts (target, alert)
        SELECT ?, alert FROM alert_debts WHERE {open_debts}"""
    for heir in heirs:
        file.rows(query, heir, givers)
    file.rows(f"UPDATE alert_debts SET handed_on = TRUE WHERE {open_debts}", givers)


def use(file: LibraryFile, digests: Sequence[str]) -> None:
    """Make these the targets in use. One that was left out for a time is owed what it has missed."""
    file.rows(f"UPDATE alert_targets SET in_use = digest IN {LISTED}", digests)
    file.rows(f"UPDATE alert_debts SET handed_on = FALSE WHERE target IN {LISTED}", digests)
    record_debts(file)
    write_fact(file, "last_watched_alert", file.value(_LAST_ALERT))


def record_debts(file: LibraryFile) -> None:
    """For each target in use, of every alert that was raised since this was last done."""
    file.rows(
        """INSERT OR IGNORE INTO alert_debts (target, alert)
        SELECT digest, id FROM alert_targets JOIN alerts ON id > last_alert WHERE in_use"""
    )
    file.rows(
        f"UPDATE alert_targets SET last_alert = max(last_alert, ({_LAST_ALERT})) WHERE in_use"
    )


def has_unwatched(file: LibraryFile) -> bool:
    """Whether an alert was raised since the last round."""
    return bool(file.value(_LAST_ALERT) > read_fact(file, "last_watched_alert"))


def owed(file: LibraryFile, digest: str) -> list[int]:
    """The numbers of its alerts in order, but those last that have kept others waiting."""
    query = (
        "SELECT alert FROM alert_debts WHERE target = ? AND NOT handed_on ORDER BY stalls, alert"
    )
    return file.column(query, digest)


def record_attempt(file: LibraryFile, digest: str, numbers: Sequence[int], error: str) -> None:
    """An empty error is a success."""
    debts = f"target = ? AND alert IN {LISTED}"
    if error:
        file.rows(f"UPDATE alert_debts SET error = ? WHERE {debts}", error, digest, numbers)
    else:
        file.rows(f"DELETE FROM alert_debts WHERE {debts}", digest, numbers)


def put_last(file: LibraryFile, digest: str, numbers: Iterable[int]) -> None:
    query = f"UPDATE alert_debts SET stalls = stalls + 1 WHERE target = ? AND alert IN {LISTED}"
    file.rows(query, digest, list(numbers))
