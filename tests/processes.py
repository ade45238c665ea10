"""Servers and browsers in processes of their own."""

import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

STARTING_SECONDS = 90


@contextmanager
def started(command, is_ready, env=None):
    """Yields the process and what it has printed, once `is_ready` accepts that.

    One that ends or never gets ready fails the test with its output, and is stopped.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "output")
        with (
            log.open("wb") as output,
            subprocess.Popen(
                list(map(str, command)), stdout=output, stderr=output, env=env
            ) as process,
        ):
            try:
                yield process, _printed_when_ready(process, log, is_ready)
            finally:
                process.terminate()


def _printed_when_ready(process, log, is_ready):
    end = time.monotonic() + STARTING_SECONDS
    while not is_ready(printed := log.read_text(encoding="utf-8", errors="replace")):
        starting = process.poll() is None and time.monotonic() < end
        assert starting, f"{process.args[0]} did not get ready:\n{printed[-2000:]}"
        time.sleep(0.05)
    return printed
