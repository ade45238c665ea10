"""One round of sending. Each target has a thread and all have one deadline, so none holds up another."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from contextvars import copy_context
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TypeVar

from shluk.database import translating_errors
from shluk.library.alerts.targets import Deadline
from shluk.library.store.file import LibraryFile

# For all that one target is owed in one round.
ROUND_SECONDS = 60.0
# A target gets this long to notice its deadline, and is then left behind.
GRACE_SECONDS = 2.0
TIME_UP = "its time was up"
ELSEWHERE = "another process is delivering there"
Debt = TypeVar("Debt")
Outcome = TypeVar("Outcome")


def lock(file: LibraryFile, name: str, locks: ExitStack) -> bool:
    """Whether this process has a target to itself. The system frees the lock of one that was killed."""
    from filelock import FileLock, Timeout

    # Beside the library, since two processes need not share a cache.
    folder = Path(f"{file.path.resolve()}-locks")
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
    with translating_errors(folder):
        folder.mkdir(exist_ok=True)
    try:
        locks.enter_context(FileLock(folder / digest, timeout=0))
    except Timeout:
        return False
    return True


def run(
    debts: Sequence[Debt],
    attempts: Callable[[Debt, Deadline], Iterator[Outcome]],
    record: Callable[[Debt, Outcome], None],
) -> None:
    """The threads only make the attempts. This one records each as soon as it has ended."""
    deadline = Deadline(ROUND_SECONDS)
    ended: SimpleQueue[tuple[Debt, Outcome] | None] = SimpleQueue()

    def send(debt: Debt) -> None:
        try:
            for outcome in attempts(debt, deadline):
                ended.put((debt, outcome))
        finally:
            ended.put(None)

    # The context holds the reader's time zone.
    threads = [
        threading.Thread(target=copy_context().run, args=[send, debt], daemon=True)
        for debt in debts
    ]
    try:
        for thread in threads:
            thread.start()
        for _ in threads:
            while attempt := ended.get(timeout=deadline.seconds_left + GRACE_SECONDS):
                record(*attempt)
    except Empty:
        pass
    finally:
        deadline.end_now()  # which stops the commands, also on Ctrl-C
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(GRACE_SECONDS / len(threads))
