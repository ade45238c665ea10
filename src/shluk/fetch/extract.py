"""The title, headings and main text of a downloaded HTML page, PDF or plain text."""

import re
from dataclasses import dataclass
from typing import Any

from shluk.text.clean import decode, one_line, strip_html

MAX_TEXT = 50_000
MAX_PDF_PAGES = 15
# The first bytes of a body, which show what kind it is.
SNIFF_BYTES = 16
_MAX_TITLE_LENGTH = 300
_MAX_DESCRIPTION_LENGTH = 300
_MAX_HEADINGS = 60
_MAX_HEADINGS_LENGTH = 400
# A main text shorter than this is filled out with the page's description.
_SHORT_TEXT_LENGTH = 200
_BINARY_START = (
    b"PK\x03\x04",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"\x1f\x8b",
    b"\x7fELF",
    b"ID3",
)
_MARKUP_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
_PUBLISHED_NAMES = ("article:published_time", "datePublished", "dc.date.issued", "pubdate", "date")
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')


@dataclass(frozen=True, slots=True)
class Extract:
    title: str = ""
    headings: str = ""
    text: str = ""
    asks_password: bool = False
    # Why there is no text, if the page could not be read.
    problem: str = ""
    # The machine may have been at fault, not the page.
    temporary: bool = False
    description: str = ""
    # What a news page says of itself.
    headline: str = ""
    published: str = ""
    site: str = ""


def kind_of(content_type: str, start: bytes) -> str:
    """One of pdf, html and plain, or nothing for what holds no text. First bytes count most."""
    if start.lstrip().startswith(b"%PDF"):
        return "pdf"
    if start.startswith(_BINARY_START):
        return ""
    unlabelled = content_type in ("application/octet-stream", "application/pdf", "text/plain")
    labelled_html = content_type.endswith(("html", "/xml", "html+xml"))
    if labelled_html or (unlabelled and _MARKUP_START.match(start)):
        return "html"
    return "plain" if content_type.startswith("text/") and b"\0" not in start else ""


def extract(body: bytes, content_type: str, charset: str | None) -> Extract:
    kind = kind_of(content_type, body[:SNIFF_BYTES])
    if kind == "pdf":
        return _from_pdf(body)
    text = decode(body, charset)
    return _from_html(text) if kind == "html" else Extract(text=one_line(text[:MAX_TEXT]))


def _from_html(html: str) -> Extract:
    import trafilatura
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(html)
    title = tree.css_first("title")
    summary = tree.css_first('meta[name="description"], meta[property="og:description"]')
    text = one_line(trafilatura.extract(html, fast=True, include_comments=False) or "")
    description = one_line(summary.attributes.get("content") or "") if summary else ""
    if len(text) < _SHORT_TEXT_LENGTH:
        text = f"{description} {text}".strip()
    headings = []
    for node in tree.css("h1, h2, h3")[:_MAX_HEADINGS]:
        heading = strip_html(node.html or "")
        # Lower headings count only within the main text, or menus and footers would get the weight.
        if heading and (node.tag == "h1" or heading in text):
            headings.append(heading)
    return Extract(
        title=one_line(title.text())[:_MAX_TITLE_LENGTH] if title else "",
        headings=". ".join(dict.fromkeys(headings))[:_MAX_HEADINGS_LENGTH],
        text=text[:MAX_TEXT],
        description=description[:_MAX_DESCRIPTION_LENGTH],
        headline=_stated(tree, "og:title")[:_MAX_TITLE_LENGTH],
        published=_published(tree, html),
        site=_stated(tree, "og:site_name")[:_MAX_TITLE_LENGTH],
        asks_password=tree.css_first('input[type="password"]') is not None,
    )


def _stated(tree: Any, *names: str) -> str:
    """The content of the first of these meta elements that has any."""
    for name in names:
        selectors = (f'meta[{key}="{name}" i]' for key in ("property", "name", "itemprop"))
        for node in tree.css(", ".join(selectors)):
            if content := one_line(node.attributes.get("content") or ""):
                return content
    return ""


def _published(tree: Any, html: str) -> str:
    linked = _LINKED_DATE.search(html)
    marked = tree.css_first("time[itemprop=datePublished][datetime], time[pubdate][datetime]")
    return (
        _stated(tree, *_PUBLISHED_NAMES)
        or (linked[1] if linked else "")
        or (marked.attributes["datetime"] if marked else "")
        or ""
    )


def _from_pdf(body: bytes) -> Extract:
    import pypdfium2

    with pypdfium2.PdfDocument(body) as document:
        pages = (document[number] for number in range(min(len(document), MAX_PDF_PAGES)))
        text = one_line(" ".join(page.get_textpage().get_text_bounded() for page in pages))
        title = one_line(document.get_metadata_value("Title"))
    return Extract(
        title[:_MAX_TITLE_LENGTH],
        text=text[:MAX_TEXT],
        problem="" if text else "a PDF without text",
    )
