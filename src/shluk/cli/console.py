"""Results to stdout; notices and progress to stderr."""

import io
import logging
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from shluk.cli.options import wants_json
from shluk.errors import ShlukError
from shluk.formats.write.serialise import to_json
from shluk.progress import listener, log
from shluk.text.clean import printable

# A step shorter than this needs no bar, and in a log a line this often is enough.
QUIET_SECONDS = 0.3
LOG_SECONDS = 10
Found = TypeVar("Found")


def say(lines: str | Iterable[str], err: bool = False) -> None:
    for line in [lines] if isinstance(lines, str) else lines:
        text = printable(line).replace("\r", " ").replace("\n", " ")
        stream = sys.stderr if err else sys.stdout
        encoding = stream.encoding or "utf-8"
        try:
            click.echo(text.encode(encoding, "replace").decode(encoding), file=stream)
        except BrokenPipeError:
            raise  # as under `| head`, which click ends quietly
        except OSError as error:
            # Python would try the unwritten rest again as it exits, and print that failure too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            raise ShlukError(f"Cannot print the output: {error.strerror}.") from error


def answer(
    found: Found, as_json: Callable[[Found], object], as_lines: Callable[[Found], Iterable[str]]
) -> None:
    """Print a result as JSON if --json was given, and otherwise as text."""
    say(to_json(as_json(found)) if wants_json() else as_lines(found))


class _Display(logging.Handler):
    """Shows notices, and the progress of one step at a time."""

    def __init__(self) -> None:
        super().__init__()
        self.step, self.shown_at = "", 0.0
        self.bar: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), err=True)

    def progress(self, step: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if step != self.step or done == total:
            self.finish()
            self.step, self.shown_at = "" if done == total else step, now
        elif self.bar:
            self.bar.update(self.bar.task_ids[0], completed=done)
        elif now - self.shown_at > QUIET_SECONDS and sys.stderr.isatty():
            from rich import console, markup, progress

            columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
            self.bar = progress.Progress(
                *columns,
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self.bar.add_task(markup.escape(printable(step)), total=total, completed=done)
            self.bar.start()
        elif now - self.shown_at > LOG_SECONDS:
            self.shown_at = now
            say(f"{step}: {done:,}" + (f" of {total:,}" if total else ""), err=True)

    def finish(self) -> None:
        if self.bar:
            self.bar.stop()
        self.bar = None


def use_utf8_for_data() -> None:
    """What goes to a file or a pipe must not depend on the machine's code page."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")


@contextmanager
def reporting() -> Iterator[None]:
    display, level, propagate = _Display(), log.level, log.propagate
    token = listener.set(display.progress)
    log.addHandler(display)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        yield
    finally:
        display.finish()
        log.removeHandler(display)
        log.setLevel(level)
        log.propagate = propagate
        listener.reset(token)
