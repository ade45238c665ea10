"""Dates as feeds, exports and people write them, read as UTC."""

import re
import warnings
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from dateutil import parser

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
MONTH_LANGUAGES = (
    "en",
    "cs",
    "de",
    "fr",
    "it",
    "es",
    "pl",
    "pt",
    "nl",
    "sk",
    "hu",
    "sv",
    "ru",
    "uk",
)
EARLIEST = datetime(1970, 1, 2, tzinfo=UTC)
_WORD = re.compile(r"[^\W\d_]+\.?")
_NUMERIC = re.compile(r"(?<![\d:.-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
_OFFSET = re.compile(
    r"(\d:\d\d(?:[.,]\d+)?\s*(?:[AP]M)?)\s*(?:GMT|UTC)?\s*([+-]\d\d?)(?::?(\d\d))?\b.*"
)
_ENGLISH = re.compile(
    r"(?:[\W\d]|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)*"
)
# 202411191030, with or without seconds. As a count from 1970 it would lie in 1976.
_PACKED = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)([0-2]\d[0-5]\d(?:[0-5]\d)?)")


class Moment(NamedTuple):
    time: datetime
    # False without a time of day or a known zone.
    exact: bool


def parse_date(value: object, day_first: bool | None = None) -> Moment:
    """Raises ValueError with the cause. `day_first` settles dates such as 01/02/2024."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if packed := _PACKED.fullmatch(text):
        text = "T".join(packed.groups())
    try:
        if re.fullmatch(r"\d{5}([.,]\d+)?|\d{9,19}(\.\d+)?", text):
            return _from_number(float(text.replace(",", ".")))
        try:
            time = datetime.fromisoformat(text)
        except ValueError:
            time = _from_words(text[:100], day_first)
        exact = time.tzinfo is not None
        return Moment(time.astimezone(UTC) if exact else time.replace(tzinfo=UTC), exact)
    except (ArithmeticError, OSError, parser.ParserError) as error:
        raise ValueError(f"{text[:60]!r} is not a date") from error


def day_comes_first(values: Iterable[object]) -> bool | None:
    """What the unambiguous dates of a column show about its order."""
    found = [match for value in values if (match := _NUMERIC.match(str(value).strip()))]
    days, months = (any(int(match[part]) > 12 for match in found) for part in (1, 3))
    return None if days == months else days


def format_date(time: datetime | None, exact: bool = True) -> str | None:
    """ISO 8601. An approximate time has no zone, so it reads back as approximate."""
    if time is None:
        return None
    return time.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") + "Z" * exact


def _from_number(number: float) -> Moment:
    if number < 100_000:  # a spreadsheet's count of days
        seconds = round(number * 86_400)
        return Moment(datetime(1899, 12, 30, tzinfo=UTC) + timedelta(seconds=seconds), False)
    while number >= 1e11:  # milliseconds or microseconds
        number /= 1000
    return Moment(datetime.fromtimestamp(number, UTC), True)


def _from_words(text: str, day_first: bool | None) -> datetime:
    plain = re.sub(r"(?<=\d)T(?=\d)|(?<=\d{4}):(?=\d\d:)|\s-\s", " ", text)
    plain = re.sub(r"(?<=\d)h(?=\d\d)", ":", plain)
    plain = _NUMERIC.sub(lambda match: _year_first(match, day_first), plain, count=1)
    hours: float | None = None
    if offset := _OFFSET.search(plain):
        hours = abs(int(offset[2])) + int(offset[3] or 0) / 60
        hours *= -1 if offset[2][0] == "-" else 1
        plain = plain[: offset.end(1)]
    for word in _WORD.findall(plain):
        if word.upper() in ZONES and hours is None and (word.isupper() or plain.endswith(word)):
            hours, plain = ZONES[word.upper()], plain.replace(word, " ")
    if not _ENGLISH.fullmatch(plain):
        plain = _in_english(plain)
    with warnings.catch_warnings(action="ignore"):
        # What the text leaves out comes from the default, so two defaults show what that is.
        one, other = (
            parser.parse(plain, default=datetime(2000 + n, n, n, n), ignoretz=True) for n in (1, 3)
        )
    if one.date() != other.date():
        raise ValueError(f"{text!r} is not a whole date")
    if one != other:
        return one.replace(hour=0)
    return one if hours is None else (one - timedelta(hours=hours)).replace(tzinfo=UTC)


def _year_first(match: re.Match[str], day_first: bool | None) -> str:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    if first > 12 or second > 12 or first == second or (match[2] == "." and day_first is None):
        day_first = second <= 12
    if day_first is None:
        raise ValueError(
            f"{match[0]!r} may start with the day or the month: write it as YYYY-MM-DD"
        )
    day, month = (first, second) if day_first else (second, first)
    return f"{year if year > 99 else year + (1900 if year > 69 else 2000)}-{month:02}-{day:02}"


def _in_english(text: str) -> str:
    """Keep the month, in English, and AM or PM. The last month wins: "mar." is a Tuesday too."""
    months = _months()
    named = [m for m in _WORD.finditer(text) if m[0].lower().rstrip(".") in months]

    def translate(match: re.Match[str]) -> str:
        word = match[0].lower().rstrip(".")
        if named and match.start() == named[-1].start():
            return f" {months[word]} "
        return word if word in ("am", "pm") and ":" in text[: match.start()] else " "

    return re.sub(r"(?<=\d)\.(?=\s)", "", _WORD.sub(translate, text)).strip(" ,")


@cache
def _months() -> dict[str, str]:
    from babel.dates import get_month_names

    english = get_month_names("abbreviated", locale="en")
    table = {"sept": "Sep", "mrz": "Mar"}
    for lang in MONTH_LANGUAGES:
        for names in (
            get_month_names("wide", "format", lang),
            get_month_names("wide", "stand-alone", lang),
            get_month_names("abbreviated", "format", lang),
            get_month_names("abbreviated", "stand-alone", lang),
        ):
            for number, name in names.items():
                table.setdefault(name.lower().rstrip("."), english[number])
    return table


def time_text(time: datetime | None, exact: bool = True) -> str:
    if time is None:
        return "undated"
    day = f"{time.day} {time:%b %Y}"
    return f"{day} {time:%H:%M}" if exact else f"about {day}"
