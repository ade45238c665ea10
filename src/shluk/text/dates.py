"""Dates as feeds, exports and people write them, read as UTC and shown in the reader's zone."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from dateutil import parser

from shluk.text.zones import local, zone_text

# Hours east of UTC. IST, CST and AST name several zones each, so they are left out.
ZONES = {
    **dict.fromkeys(["UTC", "UT", "GMT", "Z", "WET"], 0),
    **dict.fromkeys(["CET", "MET", "MEZ", "SEČ", "BST", "WEST"], 1),
    **dict.fromkeys(["CEST", "MEST", "MESZ", "SELČ", "EET", "SAST"], 2),
    "EEST": 3,
    "MSK": 3,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
}
MONTH_LANGUAGES = tuple("en cs de fr it es pl pt nl sk hu sv ru uk da nb fi tr ro".split())
# How many dates must lie how close behind one for it to be plausible.
_SUPPORTING_DATES = 2
_CLOSE_BEHIND = timedelta(hours=72)
EARLIEST = datetime(1970, 1, 2, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SECONDS_A_DAY = 86_400
# A smaller number is a spreadsheet's count of days, and a larger one a Unix time.
_SPREADSHEET_DAYS_LIMIT = 100_000
# From here up a Unix time is in milliseconds or finer.
_UNIX_SECONDS_LIMIT = 1e11
# A year of two digits is in the 1900s from this one on.
_CENTURY_PIVOT = 70
_MAX_PARSED_LENGTH = 100
_MAX_QUOTED_LENGTH = 60
# These differ in year, month, day and hour.
_DEFAULTS = (datetime(2001, 1, 1, 1), datetime(2003, 3, 3, 3))
_WORD = re.compile(r"[^\W\d_]+\.?")
_NUMERIC = re.compile(r"(?<![\d:.-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
_OFFSET = re.compile(
    r"(\d:\d\d(?:[.,]\d+)?\s*(?:[AP]M)?)\s*(?:GMT|UTC)?\s*([+-]\d\d?)(?::?(\d\d))?\b.*"
)
_ENGLISH = re.compile(
    r"(?:[\W\d]|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)*"
)
# "14 mars 2006", "2. Juli 2019", "3 de mayo de 2020", "July 2, 2019 Tuesday 9:33 AM GMT".
_SPELLED_DATE = re.compile(
    r"(?<!\w)(?:\d\d?(?:\.|er|st|nd|rd|th|º|°)?\s+(?:de\s+)?([^\W\d_]{3,12})\.?,?\s+(?:del?\s+)?\d{4}"
    r"|([^\W\d_]{3,12})\.?\s+\d\d?(?:st|nd|rd|th)?,?\s+\d{4}"
    r"|\d{4}-\d\d-\d\d|\d\d?\.\s?\d\d?\.\s?\d{4}|\d{4}\s*年\s*\d\d?\s*月\s*\d\d?\s*日)(?!\d)"
    r"(?:,?\s+(?:[^\W\d_]{1,12},?\s+|-\s+)?\d\d?:\d\d(?::\d\d)?(?:\s?[AP]M)?"
    r"(?:\s+[A-Z]{2,4}\b(?:\s?[+-]\d\d?(?::?\d\d)?)?)?)?"
)
# 202411191030, with or without seconds. As a count from 1970 it would lie in 1976.
_PACKED = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)([0-2]\d[0-5]\d(?:[0-5]\d)?)")


class Moment(NamedTuple):
    time: datetime
    # False without a time of day or a known zone.
    exact: bool

    @property
    def is_bare_day(self) -> bool:
        return not self.exact and self.time.hour == 0 and self.time.minute == 0


def parse_date(value: object, day_first: bool | None = None) -> Moment:
    """The time that a value stands for, in UTC, or else a ValueError with the cause.

    `day_first` settles dates such as 01/02/2024.
    """
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if packed := _PACKED.fullmatch(text):
        text = "T".join(packed.groups())
    try:
        if re.fullmatch(r"\d{5}([.,]\d+)?|\d{9,19}(\.\d+)?", text):
            return _from_number(float(text.replace(",", ".")))
        try:
            time = datetime.fromisoformat(text)
        except ValueError:
            time = _from_words(text[:_MAX_PARSED_LENGTH], day_first)
        if time.tzinfo is None:
            return Moment(time.replace(tzinfo=UTC), exact=False)
        return Moment(time.astimezone(UTC), exact=True)
    except (ArithmeticError, OSError, parser.ParserError) as error:
        raise ValueError(f"{text[:_MAX_QUOTED_LENGTH]!r} is not a date") from error


def dates_in(line: str) -> Iterator[re.Match[str]]:
    """The whole dates that a line spells out, each with its time of day if that follows."""
    for found in _SPELLED_DATE.finditer(line):
        if not (month := found[1] or found[2]) or month.lower() in _months():
            yield found


def day_comes_first(values: Iterable[object]) -> bool | None:
    """Whether a column's dates start with the day. None if they show neither order, or both."""
    matches = [match for value in values if (match := _NUMERIC.match(str(value).strip()))]
    day_first = any(int(match[1]) > 12 for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    return None if day_first == month_first else day_first


def format_date(time: datetime | None, exact: bool = True) -> str | None:
    """ISO 8601. An approximate time has no zone, so it reads back as approximate."""
    if time is None:
        return None
    text = time.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds")
    return f"{text}Z" if exact else text


def _from_number(number: float) -> Moment:
    if number < _SPREADSHEET_DAYS_LIMIT:
        seconds = round(number * _SECONDS_A_DAY)
        return Moment(_SPREADSHEET_EPOCH + timedelta(seconds=seconds), exact=False)
    while number >= _UNIX_SECONDS_LIMIT:
        number /= 1000
    return Moment(datetime.fromtimestamp(number, UTC), exact=True)


def _from_words(text: str, day_first: bool | None) -> datetime:
    """A date in any other form. It has a zone only if the text gives both an hour and a zone."""
    plain = re.sub(r"(?<=\d)T(?=\d)|(?<=\d{4}):(?=\d\d:)|\s-\s", " ", text)
    plain = re.sub(r"(?<=\d)h(?=\d\d)", ":", plain)
    plain = re.sub(r"(\d{4})\s*年\s*(\d+)\s*月\s*(\d+)\s*日", r"\1-\2-\3", plain)
    plain = _NUMERIC.sub(lambda match: _year_first(match, day_first), plain, count=1)
    plain, hours_east = _split_off_zone(plain)
    if not _ENGLISH.fullmatch(plain):
        plain = _in_english(plain)
    with warnings.catch_warnings(action="ignore"):
        # What the text leaves out comes from the default, so two defaults show what that is.
        time, other = (parser.parse(plain, default=default, ignoretz=True) for default in _DEFAULTS)
    if time.date() != other.date():
        raise ValueError(f"{text!r} is not a whole date")
    if time != other:  # no time of day
        return time.replace(hour=0)
    if hours_east is None:
        return time
    return (time - timedelta(hours=hours_east)).replace(tzinfo=UTC)


def _split_off_zone(text: str) -> tuple[str, float | None]:
    """The text without its offset or zone, and the hours east of UTC if it had one."""
    if offset := _OFFSET.search(text):
        hours = abs(int(offset[2])) + int(offset[3] or 0) / 60
        return text[: offset.end(1)], -hours if offset[2].startswith("-") else hours
    for word in _WORD.findall(text):
        if word.upper() in ZONES and (word.isupper() or text.endswith(word)):
            return text.replace(word, " "), ZONES[word.upper()]
    return text, None


def _year_first(match: re.Match[str], day_first: bool | None) -> str:
    """A date such as 19.11.24 as 2024-11-19."""
    first, second, year = map(int, match.group(1, 3, 4))
    unambiguous = first > 12 or second > 12 or first == second
    if unambiguous or (match[2] == "." and day_first is None):
        day_first = second <= 12
    if day_first is None:
        raise ValueError(
            f"{match[0]!r} may start with the day or the month: write it as YYYY-MM-DD"
        )
    day, month = (first, second) if day_first else (second, first)
    if year < 100:
        year += 1900 if year >= _CENTURY_PIVOT else 2000
    return f"{year}-{month:02}-{day:02}"


def _in_english(text: str) -> str:
    """Keep the month, in English, and AM or PM. The last month wins: "mar." is a Tuesday too."""
    months = _months()
    month_words = [word for word in _WORD.finditer(text) if word[0].lower().rstrip(".") in months]

    def translate(match: re.Match[str]) -> str:
        word = match[0].lower().rstrip(".")
        if month_words and match.start() == month_words[-1].start():
            return f" {months[word]} "
        return word if word in ("am", "pm") and ":" in text[: match.start()] else " "

    return re.sub(r"(?<=\d)\.(?=\s)", "", _WORD.sub(translate, text)).strip(" ,")


@cache
def _months() -> dict[str, str]:
    """The English abbreviation for each name of a month in `MONTH_LANGUAGES`."""
    from anyascii import anyascii
    from babel.dates import get_month_names

    english = get_month_names("abbreviated", locale="en")
    table = {"sept": "Sep", "mrz": "Mar", "jänner": "Jan", "feber": "Feb"}
    for lang in MONTH_LANGUAGES:
        for names in (
            get_month_names("wide", "format", lang),
            get_month_names("wide", "stand-alone", lang),
            get_month_names("abbreviated", "format", lang),
            get_month_names("abbreviated", "stand-alone", lang),
        ):
            for number, name in names.items():
                table.setdefault(name.lower().rstrip("."), english[number])
    # As typed without accents: "aout", "fevrier".
    return {anyascii(name): month for name, month in table.items() if name[0].isascii()} | table


def time_text(time: datetime | None, exact: bool = True) -> str:
    if time is None:
        return "undated"
    shown = local(time, exact)
    if exact:
        return f"{day_text(shown)} {shown:%H:%M}"
    return day_text(shown) if Moment(time, exact).is_bare_day else f"about {day_text(shown)}"


def zoned_text(time: datetime | None, exact: bool = True) -> str:
    """With the name of the zone."""
    text = time_text(time, exact)
    return f"{text} {zone_text(time)}" if time and exact else text


def day_text(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def plausible_newest(newest_first: Sequence[datetime]) -> datetime | None:
    """The newest time that others come near. A lone date far ahead of the rest is passed over."""
    for time, supporter in zip(newest_first, newest_first[_SUPPORTING_DATES:], strict=False):
        if time - supporter <= _CLOSE_BEHIND:
            return time
    return next(iter(newest_first), None)
