"""Which articles count: as the user typed it, and parsed."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Filters:
    """Which of a library's articles count. Times are as typed: a date, or a span such as 24h."""

    since: str = ""
    until: str = ""
    lang: str = ""
    source: str = ""
    group: str = ""
