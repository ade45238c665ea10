"""Articles from the rows of a table or of a service's export."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from shluk.formats.cells import cell_text, list_cell, name_of, structure_in
from shluk.formats.columns import Record, Table
from shluk.progress import counted, log
from shluk.stories.read.boilerplate import without_boilerplate
from shluk.stories.read.feeds import lead_and_body
from shluk.stories.read.wrappers import unwrapped
from shluk.stories.records import Article, Entity
from shluk.text.addresses import site_of
from shluk.text.clean import one_line, plain_title, strip_html, undeclared_text
from shluk.text.dates import Moment, day_comes_first, parse_date
from shluk.text.languages import detect_language, language_code

# What news APIs write in place of the text that a plan does not cover.
_WITHHELD = re.compile(r" \[\+?\d+ chars\]$|^ONLY AVAILABLE IN [A-Z ]+$")
_TIME_OF_DAY = re.compile(r"\d\d?[:h]\d\d")


def table_articles(table: Table) -> list[Article | None]:
    """One for each item, or None where the service has withdrawn it."""
    day_first = day_comes_first([*table.values("date"), *table.values("seen")])
    read = [_article(table, record, day_first) for record in table.records()]
    if withdrawn := read.count(None):
        log.warning("%s: %s left out, marked as removed.", table.name, counted(withdrawn, "item"))
    articles = [
        article if article.source else replace(article, source=site_of(article.url))
        for article in unwrapped([article for article in read if article])
    ]
    finished = (
        a if a.lang else replace(a, lang=detect_language(f"{a.title} {a.text}"))
        for a in without_boilerplate(articles)
    )
    return [article and next(finished) for article in read]


def _article(table: Table, record: Record, day_first: bool | None) -> Article | None:
    if record.is_marked("deleted"):
        record.discard()
        return None

    def readable(field: str, undeclared: Callable[[str], str], read: Any = cell_text) -> str:
        column, text = record.first(field, read)
        return text and (strip_html(text) if table.service.is_html(column) else undeclared(text))

    lead, body = (readable(field, undeclared_text, _paid_for) for field in ("lead", "text"))
    moment = _moment(table, record, day_first)
    return Article(
        guid=record.text("id"),
        title=readable("title", plain_title),
        text=lead_and_body(lead, body),
        url=one_line(record.address()),
        lang=language_code(record.text("lang")),
        date=moment.time if moment else None,
        date_exact=moment.exact if moment else True,
        source=readable("source", one_line, lambda value: name_of(structure_in(value))),
        feed=table.name,
        groups=tuple(name for value in record.all("groups") for name in list_cell(value) if name),
        entities=tuple(entity for value in record.all("entities") for entity in _entities(value)),
    )


def _paid_for(value: Any) -> str:
    text = cell_text(value)
    return _WITHHELD.sub("", text) if text.endswith(("]", "PLANS")) else text


def _moment(table: Table, record: Record, day_first: bool | None) -> Moment | None:
    column, published = record.first("date")
    if not (written := published or record.text("seen")):
        return None
    try:
        moment = parse_date(written, day_first)
        if not moment.exact and not (moment.time.hour or moment.time.minute):
            time_column, time = record.first("time", _time_of_day)
            if time and time_column != column:
                written = f"{moment.time:%Y-%m-%d} {time}"
                moment = parse_date(written)
    except ValueError as error:
        log.warning("%s, %s: %s; its date is unknown.", table.name, record.item.place, error)
        return None
    in_utc = ":" in written and (table.service.utc or record.text("zone") == "UTC")
    return Moment(moment.time, bool(published) and (moment.exact or in_utc))


def _time_of_day(value: Any) -> str:
    text = cell_text(value)
    return text if _TIME_OF_DAY.match(text) else ""


def _entities(listed: Any) -> list[Entity]:
    tagged = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    return [
        Entity(cell_text(each.get("id")) or name, name)
        for each in tagged
        for name in [cell_text(each.get("name"))]
    ]
