"""What came of asking for a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Status(StrEnum):
    OK = "ok"
    MOVED = "moved"
    GONE = "gone"
    PROBABLY_GONE = "probably gone"
    PARKED = "parked"
    BLOCKED = "blocked"
    LOGIN_NEEDED = "login needed"
    UNREACHABLE = "unreachable"
    NOT_TEXT = "not text"
    PRIVATE = "private"
    NOT_FETCHED = "not fetched"

    @property
    def dead(self) -> bool:
        return self in (Status.GONE, Status.PROBABLY_GONE, Status.PARKED)


@dataclass(frozen=True, slots=True)
class Page:
    """What came of asking for an address. Only a real page has a title, headings or text."""

    status: Status
    detail: str = ""
    final_url: str = ""
    title: str = ""
    headings: str = ""
    text: str = ""
    digest: str = ""
    # True where asking again later may give another answer.
    temporary: bool = False
    # When it was asked for, in seconds since 1970.
    checked: float | None = field(default=None, compare=False)
    # What the page says that it is.
    description: str = ""


def page_from_json(stored: Mapping[str, Any]) -> Page:
    """The reverse of `dataclasses.asdict`, for the page cache and the library."""
    return Page(
        **{**stored, "status": Status(stored["status"]), "temporary": bool(stored["temporary"])}
    )
