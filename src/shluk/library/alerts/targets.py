"""Where alerts and briefings go: to a service through Apprise, to a plain web address, or to a command."""

import hashlib
import logging
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Protocol
from urllib.parse import quote, unquote

from shluk.errors import UsageError
from shluk.formats.write.serialise import to_json
from shluk.library.alerts.wording import Message, alert_json, in_messages, message_of
from shluk.library.records import Alert
from shluk.text.addresses import is_web, site_of
from shluk.text.clean import one_line

LONGEST_CAUSE = 200
# In bytes, for an address whose service is not known.
WEBHOOK_ROOM = 32_000
TOO_SLOW = "it did not end in time"
_MOMENT_SECONDS = 0.05
_SHORTEST_SECRET = 4
# What Apprise logs of a mail.
_SERVERS_ANSWER = re.compile(r"Socket Exception: (.*)", re.DOTALL)
# In any other address, a part of a password that was not percent-encoded can pass for a host or mailbox.
_WELL_FORMED = re.compile(r"\w+://([^/?#@]*@)?[^/?#@:]+(:\d+)?([/?]|$)")
_turns: dict[tuple[str, int], threading.Lock] = {}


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
    addressed = (target for url in dict.fromkeys(notify) for target in targets_at(url))
    return [*addressed, *map(Command, dict.fromkeys(run))]


def targets_at(url: str) -> Sequence["Addressed"]:
    """A web address is a plain webhook, unless Apprise knows it for some service's.

    Each mailbox is a target of its own, or one that is refused would have all others sent to again.
    """
    try:
        import apprise
    except ImportError:
        raise UsageError('--notify needs Apprise. In the clone: pip install ".[alerts]"') from None
    # Apprise would log a refused address, with its password.
    logging.getLogger("apprise").propagate = False
    # Only at this level does it say what a mail server has answered.
    logging.getLogger("apprise").setLevel(logging.DEBUG)
    # Its own threads and time limit would keep a stopped program from ending.
    asset = apprise.AppriseAsset(async_mode=False, service_timeout=0)
    services = apprise.Apprise(asset=asset)
    scheme = found[1].lower() if (found := re.match(r"(\w+)://", url)) else ""
    label = f"{scheme}://{site_of(url) if _WELL_FORMED.match(url) else ''}…"
    if services.add(url):
        parts = [part for service in services for part in _by_mailbox(service)]
        names = [url] if len(parts) == 1 else [f"{url} {number}" for number in range(len(parts))]
        return [
            Service(
                apprise.Apprise(part, asset=asset), url, _digest(name), label + _hint_at(part, url)
            )
            for part, name in zip(parts, names, strict=True)
        ]
    if is_web(url):
        return [Webhook(url, label)]
    raise UsageError(
        f"--notify: Apprise cannot use this address{f' ({scheme}://…)' if scheme else ''}. "
        "Examples: ntfy://topic, mailtos://user:password@example.org, https://example.org/hook."
    )


def _is_smtp(service: Any) -> bool:
    return hasattr(service, "smtp_host")


def _by_mailbox(service: Any) -> Iterator[Any]:
    if not (_is_smtp(service) and service.targets):
        yield service
        return
    copies = {
        mailbox: service.names.get(mailbox, False) for mailbox in sorted(service.cc | service.bcc)
    }
    for mailbox, name in ({mailbox: name for name, mailbox in service.targets} | copies).items():
        part = copy(service)
        part.targets, part.cc, part.bcc = [(name, mailbox)], set(), set()
        yield part


def _hint_at(service: Any, url: str) -> str:
    """Enough of a mailbox for its owner to tell it from others."""
    if not (_is_smtp(service) and service.targets and _WELL_FORMED.match(url)):
        return ""
    name, _, domain = service.targets[0][1].rpartition("@")
    return f" ({name[:3]}…@{domain})"


class Addressed(ABC):
    """A target of `--notify`, which takes messages of up to `room` bytes."""

    kind = "notify"
    digest: str
    label: str
    room = WEBHOOK_ROOM
    # It takes a whole page of HTML.
    is_mail = False

    def batches(self, alerts: Sequence[Alert]) -> list[Sequence[Alert]]:
        return in_messages(alerts, self.room)

    def send(self, alerts: Sequence[Alert], deadline: Deadline) -> str:
        return self.post(message_of(alerts, self.room), deadline)

    @abstractmethod
    def post(self, message: Message, deadline: Deadline) -> str:
        """Why the message did not arrive, which is empty if it did."""


class Service(Addressed):
    def __init__(self, notifier: Any, url: str, digest: str, label: str) -> None:
        from apprise import OverflowMode

        self._notifier, self._url, self.digest, self.label = notifier, url, digest, label
        self._service = service = notifier[0]
        self.room = service.body_maxlen or WEBHOOK_ROOM
        self.is_mail = service.resolve_format() == "html" and self.room >= WEBHOOK_ROOM
        # For what still does not fit once Apprise has added its markup.
        if service.overflow_mode == OverflowMode.UPSTREAM and not self.is_mail:
            service.overflow_mode = OverflowMode.SPLIT

    def post(self, message: Message, deadline: Deadline) -> str:
        if not _is_smtp(self._service):
            return self._notify(message, deadline)
        # Mail servers allow a sender only a few connections at once.
        turn = _turns.setdefault((self._service.smtp_host, self._service.port), threading.Lock())
        if not turn.acquire(timeout=deadline.seconds_left):
            return TOO_SLOW
        try:
            return self._notify(message, deadline) if deadline.seconds_left else TOO_SLOW
        finally:
            turn.release()

    def _notify(self, message: Message, deadline: Deadline) -> str:
        service, is_smtp = self._service, _is_smtp(self._service)
        service.socket_connect_timeout = service.socket_read_timeout = _seconds_for(deadline)
        result = self._notifier.notify(
            message.body,
            message.title,
            body_format="html" if message.is_html else "text",
            log_level=logging.DEBUG if is_smtp else logging.WARNING,
        )
        said = [entry.message for entry in result.logs()]
        if result:
            return ""
        answers = [found[1] for found in map(_SERVERS_ANSWER.match, said) if found]
        cause = _without_secrets("\n".join(answers if is_smtp else said), self._url)
        return _last_line(cause) or "the service did not take it"


class Webhook(Addressed):
    """An address that is requested just as it was given, with the JSON of Apprise's `json://`."""

    def __init__(self, url: str, label: str) -> None:
        self._url, self.digest, self.label = url, _digest(url), label

    def post(self, message: Message, deadline: Deadline) -> str:
        import requests

        sent = {
            "version": "1.0",
            "title": message.title,
            "message": message.body,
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
    """With all that its shell has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def _without_secrets(said: str, url: str) -> str:
    """Any part of an address may be a password or a token."""
    typed = re.split(r"[?&]\w+=|[/:@?&=,#]", url.partition("://")[2])
    pieces = {form for piece in typed for form in (piece, unquote(piece), quote(unquote(piece)))}
    for piece in sorted(pieces, key=len, reverse=True):
        if len(piece) >= _SHORTEST_SECRET:
            said = said.replace(piece, "…")
    return said


def _last_line(text: str) -> str:
    return one_line(text.strip().rpartition("\n")[2])[:LONGEST_CAUSE].rstrip(".")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
