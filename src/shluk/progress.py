"""Notices and progress. Notices go to the `shluk` logger, progress to whoever listens."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
# Called with the step's name, the items done, and their total where it is known.
Listener = Callable[[str, int, int | None], None]

log = logging.getLogger("shluk")
listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
# Whoever runs a task may set this event, and its downloads then end.
stop_request: ContextVar[threading.Event | None] = ContextVar("stop_request", default=None)


def advise(cause: str, advice: str, level: int = logging.WARNING) -> None:
    """Log a notice that ends in advice for the command line. Its record has the two apart."""
    log.log(level, "%s", f"{cause} {advice}".rstrip(), extra={"cause": cause, "advice": advice})


def report(step: str, done: int, total: int | None) -> None:
    if notify := listener.get():
        notify(step, done, total)


def track(items: Iterable[Item], step: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, and report each as progress in `step`."""
    done = 0
    for item in items:
        report(step, done, total)
        yield item
        done += 1
    if done:
        report(step, done, done)


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: "1 page", "1,200 pages"."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def first_few(
    texts: Iterable[str], most: int, separator: str = "; ", before_rest: str = "; "
) -> str:
    """Up to `most` texts joined, and a count of the rest: "a; b; and 3 more"."""
    listed = list(texts)
    shown = separator.join(listed[:most])
    if len(listed) <= most:
        return shown
    return f"{shown}{before_rest}and {len(listed) - most:,} more"
