"""RSS, Atom and MediaGist/EMM feeds."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shluk.formats.read.xml import (
    Element,
    child_text,
    children,
    descendants,
    local_name,
    parse_xml,
    text_of,
)
from shluk.progress import counted, log
from shluk.stories.read.entries import (
    Channel,
    Entry,
    absolute_link,
    feed_harvest,
    joined_link,
    lead_and_body,
)
from shluk.stories.read.harvests import Harvest
from shluk.stories.records import Article, Entity
from shluk.text.addresses import is_web
from shluk.text.clean import one_line, strip_html, undeclared_text, undeclared_title
from shluk.text.languages import language_code

FEED_ROOTS = ("rss", "rdf", "feed")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_ITEM_TAG = re.compile(r"<(/?)(?:[\w.-]+:)?(?:item|entry)(?=[\s>]|\Z)", re.IGNORECASE)
_CLOSING = re.compile(r"</(?:[\w.-]+:)?(?:channel|rss|feed|rdf)\b", re.IGNORECASE)


def read_xml_feed(name: str, text: str, base: str) -> Harvest:
    root, flaw = parse_xml(name, text)
    whole_part = _before_cut(text) if flaw else None
    if whole_part is not None:
        root, _ = parse_xml(name, whole_part)
    head = next(iter(children(root, "channel")), root)
    channel = Channel(
        title=_readable(head, "title", atom=local_name(root) == "feed"),
        home=_link(head),
        lang=child_text(head, "language") or root.get(_XML_LANG, ""),
        built=_first_text(head, "lastbuilddate", "updated"),
    )
    entries = [_entry(item, base or channel.home) for item in descendants(root, "item", "entry")]
    if whole_part is not None:
        log.warning("%s: cut off after %s.", name, counted(len(entries), "whole item"))
    elif flaw:
        log.warning("%s: flawed XML (%s); %s recovered.", name, flaw, counted(len(entries), "item"))
    return replace(feed_harvest(name, channel, entries), is_cut_off=whole_part is not None)


def _before_cut(text: str) -> str | None:
    """A feed that breaks off, without the item in which it does. None if it has its end."""
    last = next(reversed(list(_ITEM_TAG.finditer(text))), None)
    if _CLOSING.search(text, last.end() if last else 0):
        return None
    return text[: last.start()] if last and not last[1] else text


def _entry(item: Element, base: str) -> Entry:
    atom = local_name(item) == "entry"
    # Media RSS reuses the names "title" and "content", for pictures and videos.
    media = [child for child in item.iterchildren("*") if "mrss" in child.tag]
    for element in media:
        item.remove(element)
    guid = _first_text(item, "guid", "id") or item.get(_RDF_ABOUT, "")
    source = _source_name(item)
    title = _readable(item, "title", atom=atom)
    lead = _readable(item, "description", "summary", atom=atom)
    body = _readable(item, "text", "encoded", "content", atom=atom)
    link = _link(item)
    if not link and is_web(guid):
        link = guid
    article = Article(
        guid=guid,
        title=title.removesuffix(f" - {source}") or _media_text(media, "title"),
        text=lead_and_body(lead, body) or _media_text(media, "description"),
        url=absolute_link(base, link),
        lang=language_code(child_text(item, "language")),
        source=source,
        entities=_entities(item),
        categories=_categories(item),
    )
    return Entry(
        article,
        published=_first_text(item, "pubdate", "published", "issued", "date"),
        updated=_first_text(item, "updated", "modified"),
        lang_hint=item.get(_XML_LANG, ""),
    )


def _source_name(item: Element) -> str:
    """The publisher that an item names for itself, as in an aggregator's feed."""
    source = next(iter(children(item, "source")), None)
    if source is None:
        return ""
    name = child_text(source, "title") or source.text or ""
    return "" if is_web(name) else one_line(name)


def _entities(item: Element) -> tuple[Entity, ...]:
    by_id = {}
    for element in children(item, "entity"):
        if id_ := element.get("id"):
            by_id[id_] = Entity(id_, one_line(element.get("name") or text_of(element)))
    return tuple(by_id.values())


def _categories(item: Element) -> tuple[str, ...]:
    """Atom has them in an attribute, and Dublin Core calls them subjects."""
    elements = (*children(item, "category"), *children(item, "subject"))
    return tuple(filter(None, (one_line(tag.get("term") or text_of(tag)) for tag in elements)))


def _first_text(parent: Element, *names: str) -> str:
    for name in names:
        if text := child_text(parent, name):
            return text
    return ""


def _readable(parent: Element, *names: str, atom: bool) -> str:
    """The plain text of the first of these children that has any."""
    for name in names:
        for element in children(parent, name):
            if text := _without_markup(element, atom):
                return text
    return ""


def _without_markup(element: Element, atom: bool) -> str:
    """An element's text, by what it declares of markup or else by what its format says."""
    written = text_of(element)
    declared_type = element.get("type", "").lower()
    if declared_type in ("html", "text/html") or element.get("mode") == "escaped":
        return strip_html(written)
    if declared_type:
        return one_line(written)
    if local_name(element) == "title":
        return one_line(written) if atom else undeclared_title(written)
    if atom and "}encoded" not in element.tag:
        return undeclared_text(written)
    return strip_html(written)


def _media_text(media: Sequence[Element], name: str) -> str:
    for top in media:
        for element in descendants(top, name):
            written = text_of(element)
            text = strip_html(written) if element.get("type") == "html" else one_line(written)
            if text:
                return text
    return ""


def _link(parent: Element) -> str:
    """The page that an item or channel links to, resolved against any xml:base."""
    for link in children(parent, "link"):
        if link.get("rel", "alternate") != "alternate":
            continue
        if target := link.get("href") or text_of(link):
            return joined_link(link.base or "", target)
    return ""
