"""RSS, Atom, JSON Feed and MediaGist/EMM feeds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urljoin

from shluk.formats.cells import Row, cell_text
from shluk.formats.xml import (
    Element,
    child_text,
    children,
    descendants,
    local_name,
    parse_xml,
    text_of,
)
from shluk.progress import counted, log
from shluk.stories.read.boilerplate import without_boilerplate
from shluk.stories.read.wrappers import unwrapped
from shluk.stories.records import Article, Entity, Feed
from shluk.text.addresses import host_of, is_web, site_of
from shluk.text.clean import one_line, plain_title, strip_html, undeclared_text, undeclared_title
from shluk.text.dates import parse_date
from shluk.text.languages import detect_language, language_code
from shluk.text.secrets import without_secrets_in
from shluk.text.spelling import fold

FEED_ROOTS = ("rss", "rdf", "feed")
_XML = "{http://www.w3.org/XML/1998/namespace}"
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
# An item dated this long after its feed was built is dated wrongly.
_AFTER_BUILD = timedelta(days=30)


@dataclass(frozen=True)
class _Entry:
    """An item as its feed gives it, before language, date and link are decided."""

    article: Article
    published: str
    updated: str
    hint: str = ""


@dataclass(frozen=True)
class _Channel:
    title: str
    home: str
    lang: str
    built: str = ""


def read_xml_feed(name: str, text: str, base: str) -> tuple[Feed, list[Article]]:
    root, flaw = parse_xml(name, text)
    head = next(iter(children(root, "channel")), root)
    channel = _Channel(
        title=_readable(head, "title", atom=local_name(root) == "feed"),
        home=_link(head),
        lang=child_text(head, "language") or root.get(f"{_XML}lang", ""),
        built=child_text(head, "lastbuilddate") or child_text(head, "updated"),
    )
    entries = [
        _xml_entry(item, base or channel.home) for item in descendants(root, "item", "entry")
    ]
    if flaw:
        log.warning("%s: flawed XML (%s); %s recovered.", name, flaw, counted(len(entries), "item"))
    return _finish(name, channel, entries)


def is_json_feed(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and isinstance(document.get("items"), list)
        and ("jsonfeed" in str(document.get("version")) or "home_page_url" in document)
    )


def read_json_feed(name: str, document: Row, base: str) -> tuple[Feed, list[Article]]:
    """By its specification, only `content_html` is markup."""

    def field(row: Row, *keys: str) -> str:
        return next(filter(None, (one_line(cell_text(row.get(key))) for key in keys)), "")

    channel = _Channel(*(field(document, key) for key in ("title", "home_page_url", "language")))
    base = base or field(document, "feed_url") or channel.home
    entries = []
    for number, item in enumerate(document["items"], 1):
        if not isinstance(item, dict):
            log.warning("%s, item %d: skipped, since it is not an object.", name, number)
            continue
        body = field(item, "content_text") or strip_html(field(item, "content_html"))
        article = Article(
            guid=field(item, "id"),
            title=plain_title(field(item, "title")),
            text=body or field(item, "summary"),
            url=_absolute(base, field(item, "url", "external_url")),
        )
        dates = field(item, "date_published"), field(item, "date_modified")
        entries.append(_Entry(article, *dates, hint=field(item, "language")))
    return _finish(name, channel, entries)


def lead_and_body(lead: str, body: str) -> str:
    """As one text, with the lead said once."""
    repeated = lead[:40].rstrip(" .…[]") in body and len(body) >= len(lead)
    return body if repeated else f"{lead} {body}".strip()


def publisher_name(feed_title: str, site: str) -> str:
    """The part of a title such as "World news | The Guardian" that names the site."""
    letters = fold(site).replace(" ", "")
    for part in re.split(r"\s[-–—|•·]\s|:\s", feed_title):
        if any(len(word) > 2 and word in letters for word in fold(part).split() if word != "news"):
            return part.strip()
    return feed_title or site


def _xml_entry(item: Element, base: str) -> _Entry:
    atom = local_name(item) == "entry"
    # Media RSS reuses the names "title" and "content", for pictures and videos.
    media = [child for child in item.iterchildren("*") if "mrss" in child.tag]
    for element in media:
        item.remove(element)
    guid = child_text(item, "guid") or child_text(item, "id") or item.get(_RDF_ABOUT, "")
    source = next((child_text(s, "title") or (s.text or "") for s in children(item, "source")), "")
    source = "" if is_web(source) else one_line(source)
    title = _readable(item, "title", atom=atom)
    lead = _readable(item, "description", "summary", atom=atom)
    body = _readable(item, "text", "encoded", "content", atom=atom)
    entities = {
        entity.get("id"): Entity(entity.get("id"), one_line(entity.get("name") or text_of(entity)))
        for entity in children(item, "entity")
        if entity.get("id")
    }
    link = _link(item) or (guid if is_web(guid) else "")
    article = Article(
        guid=guid,
        title=title.removesuffix(f" - {source}") or _media_text(media, "title"),
        text=lead_and_body(lead, body) or _media_text(media, "description"),
        url=_absolute(base, link),
        lang=language_code(child_text(item, "language")),
        source=source,
        entities=tuple(entities.values()),
    )
    published = (child_text(item, name) for name in ("pubdate", "published", "issued", "date"))
    updated = child_text(item, "updated") or child_text(item, "modified")
    return _Entry(article, next(filter(None, published), ""), updated, item.get(f"{_XML}lang", ""))


def _readable(parent: Element, *names: str, atom: bool) -> str:
    """The text of the first of these children that has any, by what its format says of markup."""
    for element in (child for name in names for child in children(parent, name)):
        written, kind = text_of(element), element.get("type", "").lower()
        is_title = local_name(element) == "title"
        if kind in ("html", "text/html") or element.get("mode") == "escaped":
            text = strip_html(written)
        elif kind or (atom and is_title):
            text = one_line(written)
        elif is_title:
            text = undeclared_title(written)
        else:
            text = (
                undeclared_text(written)
                if atom and "}encoded" not in element.tag
                else strip_html(written)
            )
        if text:
            return text
    return ""


def _media_text(media: Sequence[Element], name: str) -> str:
    for element in (found for top in media for found in descendants(top, name)):
        read = strip_html if element.get("type") == "html" else one_line
        if text := read(text_of(element)):
            return text
    return ""


def _link(parent: Element) -> str:
    """The page that an item or channel links to, resolved against any xml:base."""
    for link in children(parent, "link"):
        if link.get("rel", "alternate") == "alternate" and (
            target := link.get("href") or text_of(link)
        ):
            return _absolute(link.base or "", target, relative=True)
    return ""


def _absolute(base: str, link: str, relative: bool = False) -> str:
    try:
        joined = urljoin(base, one_line(link)) if link else ""
    except ValueError:
        return ""
    return joined if relative or ":" in joined.partition("/")[0] else ""


def _finish(name: str, channel: _Channel, entries: Sequence[_Entry]) -> tuple[Feed, list[Article]]:
    declared = language_code(channel.lang)
    channel = replace(channel, title=without_secrets_in(channel.title))
    cleaned = without_boilerplate(unwrapped([entry.article for entry in entries]))
    entries = [replace(e, article=article) for e, article in zip(entries, cleaned, strict=True)]
    # Where a feed declares nothing, most of its items speak for the short ones.
    opening = " ".join(entry.article.title or entry.article.text for entry in entries[:10])
    hint = declared or (detect_language(opening) if len(entries) > 1 else "")
    site = (
        host_of(channel.home)
        or next((site_of(e.article.url) for e in entries), "")
        or site_of(name)
    )
    publisher = publisher_name(channel.title, site) or name
    articles = []
    for number, entry in enumerate(entries, 1):
        article = entry.article
        if written := entry.published or entry.updated:
            try:
                time, exact = parse_date(written)
                article = replace(article, date=time, date_exact=exact and bool(entry.published))
            except ValueError as error:
                log.warning("%s, item %d: %s; its date is unknown.", name, number, error)
        lang = article.lang or detect_language(article.content, language_code(entry.hint) or hint)
        articles.append(replace(article, lang=lang, source=article.source or publisher, feed=name))
    # A stray item in another language does not make this a feed of that language.
    counts = Counter(article.lang for article in articles)
    langs = sorted(lang for lang, count in counts.items() if count * 5 >= len(articles))
    feed = Feed(name, channel.title, tuple(langs or filter(None, [declared])))
    return feed, _without_dates_after(channel.built, articles)


def _without_dates_after(built: str, articles: list[Article]) -> list[Article]:
    try:
        limit: datetime = parse_date(built).time + _AFTER_BUILD
    except (ValueError, OverflowError):
        return articles
    late = [article.date is not None and article.date > limit for article in articles]
    if sum(late) * 2 >= len(late):  # then it is the feed's own date that is stale
        return articles
    return [replace(a, date=None) if wrong else a for a, wrong in zip(articles, late, strict=True)]
