"""What the pages' templates call for their menus, titles and addresses."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from flask import request

from shluk.errors import UsageError
from shluk.stories.filters import Filters
from shluk.stories.sections import SECTIONS
from shluk.stories.write.dossier_wording import days_text
from shluk.text.dates import day_text
from shluk.text.languages import language_name
from shluk.text.zones import day_of
from shluk.web.context import library

SPANS = {
    "24h": "Last 24 hours",
    "48h": "Last 2 days",
    "7d": "Last week",
    "30d": "Last month",
    "all": "All times",
}


def choices(no_choice: str, langs: Iterable[str], groups: Iterable[str]) -> list[tuple[str, str]]:
    """The values and labels of a menu of languages and source groups."""
    languages = [(code, language_name(code)) for code in langs]
    return [("", no_choice), *languages, *((group, group) for group in groups)]


def span_title(chosen: Filters) -> str:
    """What the front page is of."""
    if chosen.until or chosen.since not in SPANS:
        with suppress(UsageError):
            times = library().selection(Filters(chosen.since, chosen.until))
            since, until = (time and day_of(time) for time in (times.since, times.until))
            if since and until:
                return days_text(since, until)
            if day := since or until:
                return f"{'Since' if since else 'Until'} {day_text(day)}"
        return "Stories"
    return SPANS[chosen.since]


def section_choices() -> list[tuple[str, str]]:
    return [(section, section.capitalize()) for section in SECTIONS]


def here_with(path: str = "", **changes: Any) -> str:
    """This page's address, or another with the same filters, with some parameters changed."""
    given = {key: list(filter(None, values)) for key, values in request.args.lists()}
    kept = {key: value for key, value in (given | changes).items() if value}
    return f"{path or request.path}?{urlencode(kept, doseq=True)}"


def query_address(path: str, query: str, chosen: Filters, words: bool) -> str:
    mode = {"words": "1"} if words else {}
    return f"{path}?{urlencode({'q': query, **mode, **chosen.given})}"


def span_choices() -> list[tuple[str, str]]:
    return [*SPANS.items(), ("dates", "The dates chosen")]
