"""Paying alerts' debts."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from shluk.library.alerts import rounds
from shluk.library.alerts.targets import Deadline, Target
from shluk.library.records import Alert
from shluk.library.store import alerts, debts
from shluk.library.store.file import LibraryFile
from shluk.progress import counted, log

# After so many failures in a row, the target itself must be down.
MOST_FAILURES = 12
# A new target gets no older alerts, unless they were owed to one that it replaces.
FIRST_DEBTS = timedelta(days=7)


def introduce(file: LibraryFile, targets: Sequence[Target]) -> None:
    """Make these the targets in use. They take over the debts of those that are missing.

    A missing command's go to the commands, and an address's to the addresses, if there are any.
    """
    with file.writing():
        known, digests = debts.targets(file), [target.digest for target in targets]
        since = datetime.now(UTC) - FIRST_DEBTS
        for target in targets:
            if all(old.digest != target.digest for old in known):
                debts.add_target(file, target.digest, target.kind, target.label, since)
        debts.use(file, digests)
        for old in (old for old in known if old.digest not in digests):
            same_kind = [target.digest for target in targets if target.kind == old.kind]
            debts.hand_on(file, old.digest, same_kind or digests, bool(same_kind))
            if old.in_use and (owed := debts.owed(file, old.digest)):
                log.warning(
                    "%s still owed to an earlier target: %s.",
                    *(counted(len(owed), "alert is", "alerts are"), old.label),
                )


@dataclass
class _Delivery:
    """One target's round."""

    target: Target
    owed: Sequence[Alert]
    tried: set[int] = field(default_factory=set)
    cause: str = rounds.TIME_UP


def deliver(file: LibraryFile, targets: Sequence[Target]) -> int:
    """Send what these are owed, and return how many deliveries are owed after that."""
    with file.writing():
        debts.use(file, [target.digest for target in targets])
    # What is raised meanwhile waits for the next call.
    due = {target.digest: set(debts.owed(file, target.digest)) for target in targets}
    waiting = [target for target in targets if due[target.digest]]
    with ExitStack() as locks:
        free = [target for target in waiting if rounds.lock(file, target.digest, locks)]
        with file.snapshot():
            deliveries = [
                _Delivery(target, alerts.with_numbers(file, debts.owed(file, target.digest)))
                for target in free
            ]
        _run(file, deliveries)
    causes = {delivery.target.digest: delivery.cause for delivery in deliveries}
    still_owed = 0
    for target in waiting:
        if count := len(due[target.digest].intersection(debts.owed(file, target.digest))):
            cause = causes.get(target.digest, rounds.ELSEWHERE)
            log.warning(
                "Failed to deliver %s to %s: %s. It is tried again at the next poll.",
                *(counted(count, "alert"), target.label, cause),
            )
            still_owed += count
    return still_owed


def attempts(
    target: Target, owed: Sequence[Alert], deadline: Deadline
) -> Iterator[tuple[Sequence[Alert], str]]:
    """After each attempt, its alerts and why it failed, which is empty if it did not.

    A message that is refused is halved, in case it was too long or one alert was at fault. Nothing is
    begun that would likely be cut off, since it might then arrive twice.
    """
    waiting, longest, failures = deque(target.batches(owed)), 0.0, 0
    while waiting and failures < MOST_FAILURES and deadline.seconds_left > longest:
        batch, started = waiting.popleft(), time.monotonic()
        error = target.send(batch, deadline)
        longest = max(longest, time.monotonic() - started)
        failures = failures + 1 if error else 0
        yield batch, error
        if error and (half := len(batch) // 2):
            waiting.extendleft([batch[half:], batch[:half]])


def _run(file: LibraryFile, deliveries: Sequence[_Delivery]) -> None:
    rounds.run(
        deliveries,
        lambda delivery, deadline: attempts(delivery.target, delivery.owed, deadline),
        lambda delivery, outcome: _record(file, delivery, *outcome),
    )
    for delivery in deliveries:
        if len(delivery.tried) < len(delivery.owed):
            with file.writing():
                debts.put_last(file, delivery.target.digest, delivery.tried)


def _record(file: LibraryFile, delivery: _Delivery, batch: Sequence[Alert], error: str) -> None:
    numbers = [alert.number for alert in batch]
    with file.writing():
        debts.record_attempt(file, delivery.target.digest, numbers, error)
    delivery.cause = error or delivery.cause
    if len(batch) == 1 or not error:
        delivery.tried.update(numbers)
