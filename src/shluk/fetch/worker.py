"""Extraction in child processes, so that a page that hangs or crashes costs only itself."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from shluk.fetch.extract import Extract, extract

_idle: list["_Worker"] = []


class _Worker:
    """A child process that extracts one page at a time.

    Not multiprocessing: that re-imports the caller's script and fails inside Dask workers.
    """

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        assert self.process.stdin
        assert self.process.stdout
        self.jobs = self.process.stdin
        self.answers = self.process.stdout
        self.answers.read(1)  # starting up does not count against a page's time

    def ask(self, job: tuple[bytes, str, str | None], seconds: float) -> Extract:
        deadline = threading.Timer(seconds, self.process.kill)
        deadline.start()
        try:
            pickle.dump(job, self.jobs)
            self.jobs.flush()
            return pickle.load(self.answers)
        finally:
            deadline.cancel()

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass  # leaving the block closes the pipes and waits for the process


def extract_in_worker(
    body: bytes, content_type: str, charset: str | None, seconds: float
) -> Extract:
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    try:
        answer = worker.ask((body, content_type, charset), seconds)
    except (EOFError, OSError, pickle.UnpicklingError):
        worker.stop()
        return Extract(
            problem=f"reading it crashed or took over {seconds:g} seconds", temporary=True
        )
    _idle.append(worker)
    return answer


@atexit.register
def stop_workers() -> None:
    while _idle:
        _idle.pop().stop()


def _serve() -> None:
    answers = sys.stdout.buffer
    sys.stdout = sys.stderr  # what a parser prints must not get among the answers
    extract(b"<html><body><p>Warming up.</p></body></html>", "text/html", None)
    answers.write(b"!")
    while True:
        answers.flush()
        job = pickle.load(sys.stdin.buffer)
        try:
            answer = extract(*job)
        except Exception as error:  # any parser's failure is this page's alone
            answer = Extract(problem=f"it could not be read ({error})")
        pickle.dump(answer, answers)


if __name__ == "__main__":
    _serve()
