"""Articles from the rows of a table or of a service's export."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from shluk.formats.read.cells import cell_text, list_cell, name_of, parse_structure
from shluk.formats.read.columns import Record, Table
from shluk.progress import counted, log
from shluk.stories.read.entries import lead_and_body
from shluk.stories.read.finishing import finished
from shluk.stories.read.wrappers import unwrapped
from shluk.stories.records import Article, Entity
from shluk.text.addresses import site_of
from shluk.text.clean import one_line, plain_title, strip_html, undeclared_text
from shluk.text.dates import Moment, day_comes_first, parse_date
from shluk.text.languages import language_code

# What news APIs write in place of the text that a plan does not cover.
_WITHHELD = re.compile(r" \[\+?\d+ chars\]$|^ONLY AVAILABLE IN [A-Z ]+$")
_TIME_OF_DAY = re.compile(r"\d\d?[:h]\d\d")
_MIDNIGHT = re.compile(
    r"[T ](?:00:00(?::00(?:\.0+)?)?|12:00(?::00)? ?AM)\s*(?:[A-Z]{1,4})?\s*(?:[+-]\d\d(?::?\d\d)?)?$"
)
# If more of a table's articles came at midnight sharp, their time is not known.
_MOST_AT_MIDNIGHT = 0.05


class _DateStyle(NamedTuple):
    """What only the whole column shows."""

    day_first: bool | None
    midnight_is_day: bool


def table_articles(table: Table) -> list[Article | None]:
    """An article for each item, or None where the service has withdrawn it."""
    day_first = day_comes_first([*table.values("date"), *table.values("seen")])
    style = _DateStyle(day_first, _has_days_as_midnights([*table.values("date")]))
    by_row = [_article(table, record, style) for record in table.records()]
    if withdrawn := by_row.count(None):
        log.warning("%s: %s left out, marked as removed.", table.name, counted(withdrawn, "item"))
    articles = iter(finished(_with_sources([article for article in by_row if article])))
    return [next(articles) if article else None for article in by_row]


def _has_days_as_midnights(dates: Sequence[Any]) -> bool:
    midnights = sum(bool(_MIDNIGHT.search(cell_text(date))) for date in dates)
    return midnights > max(_MOST_AT_MIDNIGHT * len(dates), 1)


def _with_sources(articles: Sequence[Article]) -> list[Article]:
    """The articles without redirects. One that names no source is credited to its site."""
    return [
        article if article.source else replace(article, source=site_of(article.url))
        for article in unwrapped(articles)
    ]


def _article(table: Table, record: Record, style: _DateStyle) -> Article | None:
    if record.is_marked("deleted"):
        record.discard()
        return None

    def readable(
        field: str, clean: Callable[[str], str], read: Callable[[Any], str] = cell_text
    ) -> str:
        """The field's plain text. `clean` is for a column that is not known to hold HTML."""
        column, text = record.first(field, read)
        if not text:
            return ""
        return strip_html(text) if table.service.is_html(column) else clean(text)

    lead = readable("lead", undeclared_text, _without_withheld_mark)
    body = readable("text", undeclared_text, _without_withheld_mark)
    moment = _moment(table, record, style)
    return Article(
        guid=record.text("id"),
        title=readable("title", plain_title),
        text=lead_and_body(lead, body),
        url=one_line(record.address()),
        lang=language_code(record.text("lang")),
        date=moment.time if moment else None,
        date_exact=moment.exact if moment else True,
        source=readable("source", one_line, lambda value: name_of(parse_structure(value))),
        feed=table.name,
        groups=_names(record, "groups"),
        categories=_names(record, "categories"),
        entities=tuple(
            entity for value in record.all_values("entities") for entity in _entities(value)
        ),
    )


def _names(record: Record, field: str) -> tuple[str, ...]:
    return tuple(name for value in record.all_values(field) for name in list_cell(value) if name)


def _without_withheld_mark(value: Any) -> str:
    text = cell_text(value)
    return _WITHHELD.sub("", text) if text.endswith(("]", "PLANS")) else text


def _moment(table: Table, record: Record, style: _DateStyle) -> Moment | None:
    column, published = record.first("date")
    written = published or record.text("seen")
    if not written:
        return None
    try:
        if style.midnight_is_day:
            written = _MIDNIGHT.sub("", written)
        moment = parse_date(written, style.day_first)
        if moment.is_bare_day:
            time_column, time = record.first("time", _time_of_day)
            if time and time_column != column:
                written = f"{moment.time:%Y-%m-%d} {time}"
                moment = parse_date(written)
    except ValueError as error:
        table.complain(record, column or "seen", str(error), "; its date is unknown")
        return None
    in_utc = ":" in written and (table.service.utc or record.text("zone") == "UTC")
    return Moment(moment.time, exact=bool(published) and (moment.exact or in_utc))


def _time_of_day(value: Any) -> str:
    text = cell_text(value)
    return text if _TIME_OF_DAY.match(text) else ""


def _entities(cell: Any) -> list[Entity]:
    if not isinstance(cell, list):
        return []
    entities = []
    for tag in cell:
        if isinstance(tag, dict):
            name = cell_text(tag.get("name"))
            entities.append(Entity(cell_text(tag.get("id")) or name, name))
    return entities
