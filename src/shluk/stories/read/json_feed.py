"""JSON Feed. By its specification, only `content_html` is markup."""

from typing import Any

from shluk.formats.read.cells import Row, cell_text, list_cell
from shluk.progress import log
from shluk.stories.read.entries import Channel, Entry, absolute_link, feed_harvest
from shluk.stories.read.harvests import Harvest
from shluk.stories.records import Article
from shluk.text.clean import one_line, plain_title, strip_html


def is_json_feed(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and isinstance(document.get("items"), list)
        and ("jsonfeed" in str(document.get("version")) or "home_page_url" in document)
    )


def read_json_feed(name: str, document: Row, base: str) -> Harvest:
    channel = Channel(
        title=_text(document, "title"),
        home=_text(document, "home_page_url"),
        lang=_text(document, "language"),
    )
    base = base or _text(document, "feed_url") or channel.home
    entries = []
    for number, item in enumerate(document["items"], 1):
        if isinstance(item, dict):
            entries.append(_entry(item, base))
        else:
            log.warning("%s, item %d: skipped, since it is not an object.", name, number)
    return feed_harvest(name, channel, entries)


def _entry(item: Row, base: str) -> Entry:
    body = _text(item, "content_text") or strip_html(_text(item, "content_html"))
    article = Article(
        guid=_text(item, "id"),
        title=plain_title(_text(item, "title")),
        text=body or _text(item, "summary"),
        url=absolute_link(base, _text(item, "url") or _text(item, "external_url")),
        categories=list_cell(item.get("tags")),
    )
    return Entry(
        article,
        published=_text(item, "date_published"),
        updated=_text(item, "date_modified"),
        lang_hint=_text(item, "language"),
    )


def _text(row: Row, key: str) -> str:
    return one_line(cell_text(row.get(key)))
