"""Articles from any supported document, recognised by its content."""

from urllib.parse import urljoin

from shluk.errors import InputError
from shluk.formats.read.cells import Items
from shluk.formats.read.columns import Columns, Table
from shluk.formats.read.files import read_text
from shluk.formats.read.items import no_header_error, read_items
from shluk.formats.read.kinds import WORKBOOK, ZIP, kind_of_file
from shluk.formats.read.lists import listed_lines
from shluk.formats.read.nested import json_values, looks_like_json, nested_items, xml_values
from shluk.formats.read.tables import csv_items, has_header_of_several, looks_like_table
from shluk.formats.read.xml import after_stray_text, is_html_root, root_name
from shluk.progress import log
from shluk.stories.read.harvests import Harvest
from shluk.stories.read.json_feed import is_json_feed, read_json_feed
from shluk.stories.read.opml import read_opml
from shluk.stories.read.press.factiva import read_factiva_xml
from shluk.stories.read.press.recognise import (
    archive_in_bytes,
    document_export,
    html_export,
    text_export,
)
from shluk.stories.read.press.records import Archive
from shluk.stories.read.rows import table_articles
from shluk.stories.read.xml_feed import FEED_ROOTS, read_xml_feed
from shluk.stories.records import Feed
from shluk.text.addresses import feed_address, is_web
from shluk.text.clean import strip_html
from shluk.text.secrets import without_secrets, without_secrets_in

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_QUOTED_CHARACTERS = 60


class PageError(InputError):
    """A web page came in place of a feed. `feeds` are the addresses of those that it advertises."""

    def __init__(self, name: str, feeds: list[str]) -> None:
        advertised = f", which names the feed {without_secrets(feeds[0])}" if feeds else ""
        super().__init__(f"{name}: not a feed, but an HTML page{advertised}.")
        self.feeds = feeds


def read_articles(
    name: str,
    data: bytes,
    base: str = "",
    charset: str | None = None,
    columns: Columns | None = None,
) -> Harvest:
    """A document's articles, or the feeds that it lists.

    `base` is the address after redirects, for a document that was downloaded.
    """
    columns = columns or Columns("news")
    try:
        if (kind := kind_of_file(data)) in (WORKBOOK, ZIP):
            return read_table(name, read_items(name, data, columns.vocabulary), columns)
        if kind and base:
            raise InputError(f"{name}: not a feed, but {kind}.")
        if kind:
            return read_archive(document_export(name, data, kind))
        if not base and (archive := archive_in_bytes(name, data)):
            return read_archive(archive)
        return _from_text(name, read_text(name, data, charset), base, columns)
    except RecursionError as error:
        raise InputError(f"{name}: nested too deeply.") from error


def _from_text(name: str, text: str, base: str, columns: Columns) -> Harvest:
    vocabulary = columns.vocabulary
    if not text.strip():
        if base:
            raise InputError(f"{name}: not a feed, but an empty answer.")
        return read_table(name, Items(), columns)
    if looks_like_json(text):
        values = json_values(name, text)
        if len(values) == 1:
            _, document = values[0]
            if is_json_feed(document):
                return read_json_feed(name, document, base)
        return read_table(name, nested_items(name, values, vocabulary), columns)
    text, stray = after_stray_text(text)
    if stray:
        excerpt = without_secrets_in(strip_html(stray))[:_QUOTED_CHARACTERS]
        log.warning("%s: skipped the text before the feed: %r.", name, excerpt)
    root = root_name(text)
    if root == "opml":
        return Harvest(Feed(name), listed=read_opml(name, text))
    if root in FEED_ROOTS:
        return read_xml_feed(name, text, base)
    if is_html_root(root):
        if not base and (archive := html_export(name, text)):
            return read_archive(archive)
        raise PageError(name, _advertised_feeds(text, base))
    if root and (archive := read_factiva_xml(name, text)):
        return read_archive(archive)
    if root:
        return read_table(name, nested_items(name, xml_values(name, text), vocabulary), columns)
    # In an export, a line such as "Text" would pass for a table's header.
    is_table = has_header_of_several(text, vocabulary.names(*vocabulary.fields))
    if not is_table and not base and (archive := text_export(name, text)):
        return read_archive(archive)
    if items := csv_items(name, text, vocabulary.essential_names):
        return read_table(name, items, columns)
    if listed := _listed_feeds(name, text):
        return Harvest(Feed(name), listed=listed)
    if base:
        raise InputError(f"{name}: not a feed, but plain text.")
    if looks_like_table(text):
        raise no_header_error(name, vocabulary)
    raise InputError(f"{name}: plain text, but no table, list of feeds, mail or press export.")


def read_archive(archive: Archive) -> Harvest:
    # Its columns are shluk's own, so the user's choice of columns is not for it.
    table = Table(archive.name, Items(archive.items), Columns("news"))
    articles = list(filter(None, table_articles(table)))
    return Harvest(Feed(archive.name), articles, archive=archive.kind, announced=archive.announced)


def read_table(name: str, items: Items, columns: Columns) -> Harvest:
    table = Table(name, items, columns)
    table.require("not a feed, and no row has a title or a text")
    by_row = table_articles(table)
    articles = list(filter(None, by_row))
    if not articles:
        log.warning("%s holds no articles.", name)
    langs = tuple(sorted({article.lang for article in articles}))
    withdrawn = [row for row, article in enumerate(by_row) if not article]
    kind = f"an export of {table.service.name}" if table.service.is_search else ""
    return Harvest(Feed(name, langs=langs), articles, withdrawn=withdrawn, archive=kind)


def _listed_feeds(name: str, text: str) -> list[Feed]:
    """The feeds of a plain list of addresses. Empty for any other text."""
    lines = [line for line in listed_lines(text) if not line.is_comment]
    # In a table with an unknown header, the addresses are those of articles.
    if any(line.is_row for line in lines):
        return []
    without_address = sum(not line.addresses for line in lines)
    if 2 * without_address > len(lines):
        return []
    feeds = []
    for line in lines:
        if not line.addresses:
            log.warning("%s, line %d: skipped, since it holds no address.", name, line.number)
        feeds += [Feed(feed_address(address)) for address in line.addresses]
    return feeds if any(is_web(feed.address) for feed in feeds) else []


def _advertised_feeds(page: str, base: str) -> list[str]:
    """The addresses of the feeds that a page names, in its order but with feeds of comments last."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(page)
    base_tag = tree.css_first("base[href]")
    addresses = []
    for link in tree.css('link[rel~="alternate" i][href][type]'):
        media_type = (link.attributes["type"] or "").partition(";")[0].strip().lower()
        if media_type not in _FEED_TYPES:
            continue
        try:
            page_base = urljoin(base, base_tag.attributes["href"] if base_tag else "")
            addresses.append(urljoin(page_base, feed_address(link.attributes["href"] or "")))
        except ValueError:
            continue
    return sorted(dict.fromkeys(addresses), key=lambda address: "comment" in address)
