"""Which alerts each target is still owed. A target is known by a digest of its address."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from shluk.library.store.facts import LAST_WATCHED_ALERT
from shluk.library.store.file import LISTED, LibraryFile

_LAST_ALERT = "SELECT coalesce(max(id), 0) FROM alerts"
# The values of `handed_on`, beside 0.
_TO_OTHER_KIND, _TO_SAME_KIND = 1, 2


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
    last_alert = max(LAST_WATCHED_ALERT.of(file), too_old)
    values = {"digest": digest, "kind": kind, "label": label, "last_alert": last_alert}
    file.insert("alert_targets", values)


def hand_on(file: LibraryFile, giver: str, heirs: Sequence[str], same_kind: bool) -> None:
    """Owe the giver's alerts to those heirs that never were. It is owed them again if it returns.

    What has gone to a target of another kind can still go to one of its own.
    """
    level = _TO_SAME_KIND if same_kind else _TO_OTHER_KIND
    passed = file.column(
        """INSERT OR IGNORE INTO alert_debts (target, alert) SELECT value, alert
        FROM alert_debts, json_each(?) WHERE target = ? AND NOT paid AND handed_on < ? RETURNING alert""",
        *(heirs, giver, level),
    )
    query = f"UPDATE alert_debts SET handed_on = ? WHERE target = ? AND alert IN {LISTED}"
    file.rows(query, level, giver, passed)


def use(file: LibraryFile, digests: Sequence[str]) -> None:
    """Make these the targets in use. One that was left out for a time is owed what it has missed."""
    file.rows(f"UPDATE alert_targets SET in_use = digest IN {LISTED}", digests)
    file.rows(
        f"UPDATE alert_debts SET handed_on = 0 WHERE target IN {LISTED} AND NOT paid", digests
    )
    record_debts(file)
    LAST_WATCHED_ALERT.set(file, file.value(_LAST_ALERT))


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
    return bool(file.value(_LAST_ALERT) > LAST_WATCHED_ALERT.of(file))


def owed(file: LibraryFile, digest: str) -> list[int]:
    """The numbers of its alerts in order, but those last that have kept others waiting."""
    query = """SELECT alert FROM alert_debts WHERE target = ? AND NOT paid AND NOT handed_on
        ORDER BY stalls, alert"""
    return file.column(query, digest)


def record_attempt(file: LibraryFile, digest: str, numbers: Sequence[int], error: str) -> None:
    """An empty error is a success."""
    query = f"UPDATE alert_debts SET paid = ?, error = ? WHERE target = ? AND alert IN {LISTED}"
    file.rows(query, not error, error, digest, numbers)


def put_last(file: LibraryFile, digest: str, numbers: Iterable[int]) -> None:
    query = f"UPDATE alert_debts SET stalls = stalls + 1 WHERE target = ? AND alert IN {LISTED}"
    file.rows(query, digest, list(numbers))
