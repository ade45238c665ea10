"""Which articles count. Every interface passes on what the user typed, and it is parsed here."""

import re
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from shluk.errors import UsageError
from shluk.stories.records import Article
from shluk.stories.sections import checked_sections
from shluk.text.dates import format_date, parse_date
from shluk.text.languages import checked_languages
from shluk.text.zones import limit_for, on_readers_clock

NO_START = "all"
EARLIEST_YEAR = 1000
_SPAN = re.compile(r"(\d{1,5}) ?(h|d|w)(?:ours?|ays?|eeks?)?")
# Where the clocks go back at midnight, the later one.
_DAYS_END = datetime.max.time().replace(fold=1)
_SPAN_HOURS = {"h": 1, "d": 24, "w": 7 * 24}


@dataclass(frozen=True, slots=True)
class Selection:
    """Parsed filters. An article passes if all of them hold for it."""

    since: datetime | None = None
    until: datetime | None = None
    lang: str = ""
    source: str = ""
    group: str = ""
    # In a library: the publishers that `source` stands for.
    publishers: tuple[str, ...] = ()
    # Whether an article without a date may pass a time. In a library it counts when it was added.
    undated: bool = True
    # Of an article's story. None of them means any.
    sections: tuple[str, ...] = ()

    @property
    def has_time(self) -> bool:
        return bool(self.since or self.until)

    @property
    def stated(self) -> dict[str, str]:
        """The filters that are set, by name, for a result to state."""
        values = {
            "since": format_date(self.since),
            "until": format_date(self.until),
            "lang": self.lang,
            "source": self.source,
            "group": self.group,
            "section": ",".join(self.sections),
        }
        return {name: value for name, value in values.items() if value}

    def covers(self, time: datetime | None, exact: bool = True) -> bool:
        """Whether a time passes. An unknown one is neither early nor late, so by default it does."""
        if time is None:
            return self.undated
        too_early = self.since is not None and time < limit_for(self.since, exact)
        too_late = self.until is not None and time > limit_for(self.until, exact)
        return not (too_early or too_late)

    def has(self, article: Article) -> bool:
        """Whether its date passes."""
        return self.covers(article.date, article.date_exact)


@dataclass(frozen=True, slots=True)
class Filters:
    """Filters as typed. A time is a date, or a span such as 24h."""

    since: str = ""
    until: str = ""
    lang: str = ""
    source: str = ""
    group: str = ""
    section: str = ""

    def __post_init__(self) -> None:
        # An option that was not given is often passed on as None.
        for name in [name for name, typed in asdict(self).items() if typed is None]:
            object.__setattr__(self, name, "")

    @property
    def has_span(self) -> bool:
        return bool(_span(self.since) or _span(self.until))

    @property
    def given(self) -> dict[str, str]:
        """The filters that are not empty, by name."""
        return {name: typed for name, typed in asdict(self).items() if typed}

    def parsed(self, spans_from: datetime) -> Selection:
        """`spans_from` is the moment from which a span counts back."""
        no_start = self.since.strip().lower() == NO_START
        since = None if no_start else parse_time(self.since, spans_from)
        until = parse_time(self.until, spans_from, is_end=True)
        if since and until and since > until:
            raise UsageError(f"The start, {self.since}, lies after the end, {self.until}.")
        lang, sections = checked_languages(self.lang), checked_sections(self.section)
        source, group = self.source.strip(), self.group.strip()
        return Selection(since, until, lang, source, group, sections=sections)


def parse_time(typed: str, spans_from: datetime, *, is_end: bool = False) -> datetime | None:
    """The time that a date or span stands for. As an end, a bare day includes all of it.

    A date without a zone is in the reader's.
    """
    if not typed.strip():
        return None
    if (span := _span(typed)) is not None:
        return spans_from - span
    try:
        moment = parse_date(typed)
    except ValueError as error:
        raise UsageError(f"{error}. Write a time as 2024-06-03, 2024-06-03T09:00 or 24h.") from None
    # A date picker sends the year 0202 for one that is half typed.
    if moment.time.year < EARLIEST_YEAR:
        raise UsageError(f"The year of {typed} is not complete. Write all its four digits.")
    if is_end and moment.is_bare_day and ":" not in typed:
        return on_readers_clock(datetime.combine(moment.time, _DAYS_END))
    return moment.time if moment.exact else on_readers_clock(moment.time)


def _span(typed: str) -> timedelta | None:
    found = _SPAN.fullmatch(typed.strip().lower())
    return timedelta(hours=int(found[1]) * _SPAN_HOURS[found[2]]) if found else None
