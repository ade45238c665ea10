"""A request and what came of it, as plain values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from shluk.text.dates import parse_date

ALLOW_PRIVATE = "--allow-private permits it."


class Failure(Enum):
    NO_NETWORK = auto()
    CONNECTION = auto()
    TIMEOUT = auto()
    INVALID = auto()
    LOOP = auto()
    TOO_LARGE = auto()
    PRIVATE = auto()
    REFUSED = auto()
    DEFERRED = auto()


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    megabytes: float
    # The user typed this address, so it may be a private one.
    typed: bool = False
    headers: Mapping[str, str] = field(default_factory=dict)
    # The private servers, as host:port, that the user has allowed for this request.
    private_hosts: frozenset[str] = frozenset()
    # Nobody chose this very page, so its site's robots.txt has a say.
    crawling: bool = False
    # Why a redirect's target must not be requested, or nothing.
    refuse: Callable[[str], str] = lambda url: ""
    # Whether the rest of a body with this content type and these first bytes is of use.
    wants: Callable[[str, bytes], bool] = lambda content_type, start: True


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    status: int = 0
    content_type: str = ""
    charset: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    location: str = ""
    redirected: bool = False
    # Where the permanent redirects at the start of the chain lead.
    moved_to: str = ""
    # The private servers on the way, as host:port.
    private_hosts: frozenset[str] = frozenset()
    failure: Failure | None = None
    detail: str = ""

    @property
    def problem(self) -> str:
        """Why the request failed, or nothing if it did not."""
        if self.detail:
            return self.detail
        fine = 200 <= self.status < 300 or self.status == 304
        return "" if fine else f"HTTP {self.status}"

    @property
    def transient(self) -> bool:
        """Worth another try at once. A time-out is not: it has had its share of the run."""
        return self.failure is Failure.CONNECTION or self.status in (408, 429, 500, 502, 503, 504)


def retry_delay(response: Response, now: datetime) -> float | None:
    """The seconds that a busy host asks us to wait."""
    retry_after = response.headers.get("retry-after", "").strip()
    if response.status not in (429, 503) or not retry_after:
        return None
    try:
        if retry_after.isdigit():
            return float(retry_after)
        return max(0, (parse_date(retry_after).time - now).total_seconds())
    except ValueError:
        return None
