"""Where alerts go: to a service through Apprise, to a plain web address, or to a command."""

import hashlib
import logging
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Protocol

from shluk.errors import UsageError
from shluk.formats.write.serialise import to_json
from shluk.library.alerts.wording import alert_json, in_messages, message_of
from shluk.library.records import Alert
from shluk.text.addresses import is_web, site_of
from shluk.text.clean import one_line

LONGEST_CAUSE = 200
# In bytes, for an address whose service is not known.
WEBHOOK_ROOM = 32_000
TOO_SLOW = "it did not end in time"
_MOMENT_SECONDS = 0.05


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    def end_now(self) -> None:
        self._end = 0


class Target(Protocol):
    kind: str
    # Neither of these gives away a password.
    digest: str
    label: str

    def batches(self, alerts: Sequence[Alert]) -> list[Sequence[Alert]]:
        """The alerts of each message."""

    def send(self, alerts: Sequence[Alert], deadline: Deadline) -> str:
        """Why the message did not arrive, which is empty if it did."""


def targets_of(notify: Iterable[str], run: Iterable[str]) -> list[Target]:
    return [*map(_notified, dict.fromkeys(notify)), *map(Command, dict.fromkeys(run))]


def _notified(url: str) -> Target:
    """A web address is a plain webhook, unless Apprise knows it for some service's."""
    try:
        import apprise
    except ImportError:
        raise UsageError('--notify needs Apprise. In the clone: pip install ".[alerts]"') from None
    # Apprise would log a refused address, with its password.
    logging.getLogger("apprise").propagate = False
    # Its own threads and time limit would keep a stopped program from ending.
    services = apprise.Apprise(asset=apprise.AppriseAsset(async_mode=False, service_timeout=0))
    scheme = url.partition("://")[0].lower() if "://" in url else ""
    label = f"{scheme}://{site_of(url)}…"
    if services.add(url):
        return Service(services, _digest(url), label)
    if is_web(url):
        return Webhook(url, label)
    raise UsageError(
        f"--notify: Apprise cannot use this address{f' ({scheme}://…)' if scheme else ''}. "
        "Examples: ntfy://topic, mailtos://user:password@example.org, https://example.org/hook."
    )


class Service:
    kind = "notify"

    def __init__(self, services: Any, digest: str, label: str) -> None:
        from apprise import OverflowMode

        self._services, self.digest, self.label = services, digest, label
        self._room = min(service.body_maxlen or WEBHOOK_ROOM for service in services)
        for service in services:
            # For what still does not fit once Apprise has added its markup.
            if service.overflow_mode == OverflowMode.UPSTREAM:
                service.overflow_mode = OverflowMode.SPLIT

    def batches(self, alerts: Sequence[Alert]) -> list[Sequence[Alert]]:
        return in_messages(alerts, self._room)

    def send(self, alerts: Sequence[Alert], deadline: Deadline) -> str:
        for service in self._services:
            service.socket_connect_timeout = service.socket_read_timeout = _seconds_for(deadline)
        message = message_of(alerts, self._room)
        if result := self._services.notify(message.body, message.title, body_format="text"):
            return ""
        said = "\n".join(entry.message for entry in result.logs())
        return _last_line(said) or "the service did not take it"


class Webhook:
    """An address that is requested just as it was given, with the JSON of Apprise's `json://`."""

    kind = "notify"

    def __init__(self, url: str, label: str) -> None:
        self._url, self.digest, self.label = url, _digest(url), label

    def batches(self, alerts: Sequence[Alert]) -> list[Sequence[Alert]]:
        return in_messages(alerts, WEBHOOK_ROOM)

    def send(self, alerts: Sequence[Alert], deadline: Deadline) -> str:
        import requests

        title, body = message_of(alerts, WEBHOOK_ROOM)
        sent = {
            "version": "1.0",
            "title": title,
            "message": body,
            "attachments": [],
            "type": "info",
        }
        # An error's own text would repeat the address, with its key.
        try:
            answer = requests.post(
                self._url, json=sent, timeout=_seconds_for(deadline), stream=True
            )
        except requests.Timeout:
            return TOO_SLOW
        except requests.exceptions.SSLError:
            return "no secure connection could be made"
        except (requests.RequestException, ValueError):
            return "no connection could be made"
        answer.close()
        # Most redirects are followed without the message.
        if answer.request.method != "POST":
            return f"it redirects (HTTP {answer.history[0].status_code}), so give its final address"
        return "" if answer.ok else f"HTTP {answer.status_code}"


class Command:
    """The user's own command line, which is given nothing of the news but on stdin."""

    kind = "run"

    def __init__(self, command: str) -> None:
        if not command.strip():
            raise UsageError("--run needs a command.")
        self._command = command
        self.digest, self.label = _digest(command), "the command"

    def batches(self, alerts: Sequence[Alert]) -> list[Sequence[Alert]]:
        return [[alert] for alert in alerts]

    def send(self, alerts: Sequence[Alert], deadline: Deadline) -> str:
        # Files, since a child that the command leaves running would hold a pipe open.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
            given.writelines(f"{to_json(alert_json(alert))}\n".encode() for alert in alerts)
            given.seek(0)
            with subprocess.Popen(
                self._command, shell=True, stdin=given, stderr=errors, start_new_session=True
            ) as process:
                while process.poll() is None and deadline.seconds_left:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_MOMENT_SECONDS)
                if process.poll() is None:
                    _stop(process)
                    return TOO_SLOW
            errors.seek(0)
            said = _last_line(errors.read().decode(errors="replace"))
        if not process.returncode:
            return ""
        return f"exit status {process.returncode}{': ' if said else ''}{said}"


def _seconds_for(deadline: Deadline) -> float:
    return max(deadline.seconds_left, _MOMENT_SECONDS)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def _last_line(text: str) -> str:
    return one_line(text.strip().rpartition("\n")[2])[:LONGEST_CAUSE].rstrip(".")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
