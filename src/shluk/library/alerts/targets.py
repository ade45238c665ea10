"""Where alerts go: to a service through Apprise, or to a command."""

import hashlib
import logging
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from shluk.errors import UsageError
from shluk.formats.serialise import to_json
from shluk.library.alerts.wording import Message, alert_json, alert_message, digest_message
from shluk.library.records import Alert
from shluk.text.addresses import site_of
from shluk.text.clean import one_line

COMMAND_SECONDS = 60
# More alerts than this at once reach a person as one message.
MOST_MESSAGES = 5
LONGEST_CAUSE = 200


class Target(Protocol):
    kind: str
    # Neither of these gives away a password.
    digest: str
    label: str

    def deliver(self, alerts: Sequence[Alert]) -> Iterator[tuple[Sequence[Alert], str]]:
        """After each attempt, its alerts and why it failed, which is empty if it did not."""


def targets_of(notify: Iterable[str], run: Iterable[str]) -> list[Target]:
    return [*map(Service, dict.fromkeys(notify)), *map(Command, dict.fromkeys(run))]


class Service:
    kind = "notify"

    def __init__(self, url: str) -> None:
        try:
            import apprise
        except ImportError:
            raise UsageError(
                '--notify needs Apprise. In the clone: pip install ".[alerts]"'
            ) from None
        # Apprise would log a refused address, with its password.
        logging.getLogger("apprise").propagate = False
        self._apprise, self._service = apprise, apprise.Apprise()
        scheme = url.partition("://")[0].lower() if "://" in url else ""
        # A plain web address gets JSON, unless Apprise knows it for some service's webhook.
        as_json = {"http": "json", "https": "jsons"}.get(scheme)
        if not (
            self._service.add(url) or (as_json and self._service.add(as_json + url[len(scheme) :]))
        ):
            raise UsageError(
                f"--notify: Apprise cannot use this address{f' ({scheme}://…)' if scheme else ''}. "
                "Examples: ntfy://topic, mailtos://user:password@example.org, https://example.org/hook."
            )
        self.digest, self.label = _digest(url), f"{scheme}://{site_of(url) if as_json else ''}…"

    def deliver(self, alerts: Sequence[Alert]) -> Iterator[tuple[Sequence[Alert], str]]:
        if len(alerts) > MOST_MESSAGES:
            yield alerts, self._send(digest_message(alerts))
            return
        for alert in alerts:
            yield [alert], self._send(alert_message(alert))

    def _send(self, message: Message) -> str:
        text = self._apprise.NotifyFormat.TEXT
        with self._apprise.LogCapture(level=logging.WARNING, fmt="%(message)s") as log:
            if self._service.notify(message.body, message.title, body_format=text):
                return ""
            return _last_line(log.getvalue()) or "the service did not take it"


class Command:
    """The user's own command line, which is given nothing of the news but on stdin."""

    kind = "run"

    def __init__(self, command: str) -> None:
        if not command.strip():
            raise UsageError("--run needs a command.")
        self._command = command
        self.digest, self.label = _digest(command), "the command"

    def deliver(self, alerts: Sequence[Alert]) -> Iterator[tuple[Sequence[Alert], str]]:
        for alert in alerts:
            yield [alert], self._run((to_json(alert_json(alert)) + "\n").encode())

    def _run(self, content: bytes) -> str:
        # A file, since a child that the command leaves running would hold a pipe open.
        with (
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                self._command,
                shell=True,
                stdin=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            ) as process,
        ):
            try:
                process.communicate(content, COMMAND_SECONDS)
            except subprocess.TimeoutExpired:
                return f"it did not end within {COMMAND_SECONDS} seconds"
            finally:
                _stop(process)
            errors.seek(0)
            said = _last_line(errors.read().decode(errors="replace"))
        return (
            f"exit status {process.returncode}{': ' if said else ''}{said}"
            if process.returncode
            else ""
        )


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None and hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def _last_line(text: str) -> str:
    return one_line(text.strip().rpartition("\n")[2])[:LONGEST_CAUSE].rstrip(".")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
