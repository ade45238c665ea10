"""One slow task at a time, in the background, with progress that a page can show."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from shluk.errors import ShlukError, UsageError
from shluk.progress import listener, log, stop_request
from shluk.web.messages import for_page

MOST_NOTICES = 20
# Each message that a task yields marks a result worth showing.
Task = Callable[[], Iterator[str]]


@dataclass
class State:
    running: bool = False
    step: str = ""
    done: int = 0
    total: int | None = None
    notices: list[str] = field(default_factory=list)
    # Rises whenever the library has something new to show.
    version: int = 0


class Jobs(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.INFO)
        # A page or cookie from before a restart must not take its version for a present one.
        self.state, self._turn = State(version=int(time.time())), threading.Lock()
        self._thread: threading.Thread | None = None
        self.stoppable, self.has_failed, self._stop = False, False, threading.Event()

    def start(self, step: str, task: Task, stoppable: bool = False) -> None:
        if not self._turn.acquire(blocking=False):
            raise UsageError("Another task is still running. Try again when it has finished.")
        self.state = State(True, step, version=self.state.version)
        self.stoppable, self.has_failed = stoppable, False
        self._stop.clear()
        self._thread = threading.Thread(target=self._run, args=(task,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """End the task's downloads."""
        if self.stoppable:
            self._stop.set()

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def take_notices(self) -> list[str]:
        notices, self.state.notices = self.state.notices, []
        return notices

    def emit(self, record: logging.LogRecord) -> None:
        if threading.current_thread() is self._thread and len(self.state.notices) <= MOST_NOTICES:
            full = len(self.state.notices) == MOST_NOTICES
            cause = for_page(
                getattr(record, "cause", record.getMessage()), getattr(record, "advice", "")
            )
            self.state.notices.append("Further notices are in the server's log." if full else cause)

    def _progress(self, step: str, done: int, total: int | None) -> None:
        self.state.step, self.state.done, self.state.total = step, done, total

    def _run(self, task: Task) -> None:
        listener.set(self._progress)
        stop_request.set(self._stop)
        log.addHandler(self)
        try:
            for message in task():
                self.state.notices.append(message)
                self.state.version += 1
        except ShlukError as error:
            self.state.notices.append(for_page(error.cause, error.advice))
            self.has_failed = True
        except Exception:
            log.exception("The task failed because of a fault in shluk.")
        finally:
            log.removeHandler(self)
            self.state.running = False
            self.state.version += 1
            self._turn.release()
