"""Articles from any supported document, recognised by its content."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from shluk.errors import InputError
from shluk.progress import log
from shluk.records import Article, Entity, Feed
from shluk.sources.feeds import FEED_ROOTS, read_json_feed, read_xml_feed
from shluk.sources.opml import read_opml
from shluk.sources.tables import (
    ZIP_MAGIC,
    Located,
    Row,
    cell,
    json_document,
    json_rows,
    list_cell,
    looks_like_json,
    read_rows,
    text_rows,
)
from shluk.sources.xml import root_name
from shluk.text.clean import decode, one_line, strip_html
from shluk.text.dates import day_comes_first, parse_date
from shluk.text.language import detect_language, language_code
from shluk.urls import site_of

ID_COLUMNS = ("id", "guid")
URL_COLUMNS = ("url", "link")
TITLE_COLUMNS = ("title", "headline")
TEXT_COLUMNS = ("text", "content", "body", "description", "summary", "lead")
DATE_COLUMNS = ("date", "published", "pubdate", "published_at", "date_published", "time")
_CONTENT_COLUMNS = TITLE_COLUMNS + TEXT_COLUMNS


@dataclass(frozen=True)
class Delivery:
    """What one document held: articles, or in an OPML list the feeds to follow."""

    feed: Feed
    articles: list[Article] = field(default_factory=list)
    listed: list[Feed] = field(default_factory=list)
    # For a download: whether the user typed its address, and the server's ETag and Last-Modified.
    typed: bool = False
    validators: dict[str, str] = field(default_factory=dict)
    unchanged: bool = False
    retry_seconds: float = 0


def read_articles(name: str, data: bytes, base: str = "", charset: str | None = None) -> Delivery:
    """`base` is the address after redirects, for a document that was downloaded."""
    if data.startswith(ZIP_MAGIC):
        return _table(name, read_rows(name, data, _CONTENT_COLUMNS))
    text = decode(data, charset)
    root = root_name(text)
    if root == "opml":
        return Delivery(Feed(name), listed=read_opml(name, text))
    if root in FEED_ROOTS:
        return Delivery(*read_xml_feed(name, text, base))
    if root or (base and not text.strip()):
        kind = "an HTML page" if root == "html" else f"markup that opens with <{root}>"
        raise InputError(f"{name}: not a feed, but {kind if root else 'an empty answer'}.")
    document = json_document(name, text) if looks_like_json(text) else None
    if isinstance(document, dict) and isinstance(document.get("items"), list):
        return Delivery(*read_json_feed(name, document, base))
    return _table(name, listed_rows(name, document) or text_rows(name, text, _CONTENT_COLUMNS))


def listed_rows(name: str, document: Any) -> list[Located]:
    """The rows inside a JSON object, such as the JSON result of either job."""
    if not isinstance(document, dict) or {"url", "text", "id"} & set(document):
        return []
    rows = document.get("articles") or ("title" not in document and document.get("links"))
    if isinstance(stories := document.get("stories"), list):
        lists = (story.get("articles") for story in stories if isinstance(story, dict))
        rows = [row for each in lists if isinstance(each, list) for row in each]
    numbered = (
        (f"item {n}", row) for n, row in enumerate(rows if isinstance(rows, list) else [], 1)
    )
    return list(json_rows(name, numbered))


def _table(name: str, located: Iterable[Located]) -> Delivery:
    rows = list(located)
    if rows and not any(column in row for _, row in rows for column in _CONTENT_COLUMNS):
        raise InputError(f"{name}: not a feed, and no row has a title or a text.")
    if not rows:
        log.warning("%s holds no articles.", name)
    articles = list(row_articles(name, rows))
    return Delivery(Feed(name, langs=tuple(sorted({a.lang for a in articles}))), articles)


def row_articles(name: str, rows: list[Located]) -> Iterator[Article]:
    day_first = day_comes_first(cell(row, *DATE_COLUMNS) for _, row in rows)
    for place, row in rows:
        date, exact = None, True
        if written := cell(row, *DATE_COLUMNS):
            try:
                date, exact = parse_date(written, day_first)
            except ValueError as error:
                log.warning("%s, %s: %s; its date is unknown.", name, place, error)
        title, text = strip_html(cell(row, *TITLE_COLUMNS)), strip_html(cell(row, *TEXT_COLUMNS))
        url = one_line(cell(row, *URL_COLUMNS))
        yield Article(
            guid=cell(row, *ID_COLUMNS),
            title=title,
            text=text,
            url=url,
            lang=language_code(cell(row, "lang", "language")) or detect_language(f"{title} {text}"),
            date=date,
            date_exact=exact,
            source=one_line(cell(row, "source", "publisher")) or site_of(url),
            feed=name,
            groups=list_cell(row.get("groups")),
            entities=_entities(row),
        )


def _entities(row: Row) -> tuple[Entity, ...]:
    listed = row.get("entities")
    tagged = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    return tuple(Entity(cell(each, "id", "name"), cell(each, "name")) for each in tagged)
