"""XML as it is found in the wild, parsed without entity expansion or network access."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from shluk.errors import InputError
from shluk.text.clean import BLOCK_TAGS, printable

Element: TypeAlias = Any
_OPENING = re.compile(r"<(?![?!])(?:[\w.-]+:)?([\w.-]+)")
_PAGE_TAGS = ("html", "head", "body", "meta", "title", "link", "script", "style", "a", "b", "span")
_FEED_START = re.compile(r"<\?xml\s|<(?:rss|feed|rdf:RDF|urlset|opml)[\s>]")
_FEED_END = re.compile(r"</(?:rss|feed|rdf:RDF|urlset|opml)>\s*(?:<|\Z)")
_PROLOGUE_PART = re.compile(r"<!--.*?-->|<!DOCTYPE.*>|<\?.*?\?>", re.DOTALL)
_BLANK = "\ufeff \t\r\n"
# How far from either end of a text its root element is looked for.
_ROOT_SEARCH_LENGTH = 20_000
_MAX_NUMERIC_REFERENCE_LENGTH = 11
_CDATA_OR_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(#\d+;|#[xX][0-9a-fA-F]+;|\w+;)?", re.DOTALL
)
# An element of a feed that should hold only text, though some feeds put raw HTML in it.
_TEXT_FIELD = re.compile(
    r"(<(title|description|summary|content:encoded|emm:text)(?:\s[^<>]*)?(?<!/)>)"
    r"((?:(?!<!\[CDATA\[|</?item\b|</?entry\b|<\2\b).)*?)(</\2>)",
    re.DOTALL,
)


def root_name(text: str) -> str:
    """The name of the first element in lower case, or nothing if the text is not markup."""
    head = re.sub(r"<!--.*?-->", "", text[:_ROOT_SEARCH_LENGTH], flags=re.DOTALL).lstrip(_BLANK)
    opening = _OPENING.search(head) if head.startswith("<") else None
    return opening[1].lower() if opening else ""


def is_html_root(root: str) -> bool:
    """Whether markup that opens with this element is a page or a piece of one."""
    return root in BLOCK_TAGS or root in _PAGE_TAGS


def after_stray_text(text: str) -> tuple[str, str]:
    """A feed from its true start, and what its server printed before that."""
    start = _FEED_START.search(text, 0, _ROOT_SEARCH_LENGTH)
    stray = text[: start.start()] if start else ""
    closed = _FEED_END.search(text[-_ROOT_SEARCH_LENGTH:])
    is_prologue = not _PROLOGUE_PART.sub("", stray).strip(_BLANK)
    if is_prologue or not closed or re.search(r"(?i)<html|<body", stray):
        return text, ""
    return text[len(stray) :], stray


def parse_xml(name: str, text: str) -> tuple[Element, str]:
    """The root element, and the first flaw if the document had to be mended."""
    text = re.sub(r"\A[^<]*(?:<\?xml[^>]*>)?", "", printable(text))
    text = _CDATA_OR_AMPERSAND.sub(_mend_reference, text)
    try:
        return _parse(text, recover=False), ""
    except etree.XMLSyntaxError as error:
        flaw = str(error.msg)
    text = _TEXT_FIELD.sub(_escape_markup, text)
    try:
        root = _parse(text, recover=True)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise InputError(f"{name}: not readable XML ({flaw}).")
    return root, flaw


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2].rpartition(":")[2].lower()


def descendants(root: Element, *names: str) -> Iterator[Element]:
    return (element for element in root.iter("*") if local_name(element) in names)


def children(parent: Element, name: str) -> list[Element]:
    return [child for child in parent.iterchildren("*") if local_name(child) == name]


def text_of(element: Element) -> str:
    """All text in an element, with a space around a paragraph but none around inline markup."""
    if not len(element):
        return (element.text or "").strip()
    parts = []
    for event, node in etree.iterwalk(element, ("start", "end", "comment", "pi")):
        if event in ("start", "end") and isinstance(node.tag, str):
            if local_name(node) in BLOCK_TAGS:
                parts.append(" ")
            if event == "start":
                parts.append(node.text or "")
        if event != "start" and node is not element:
            parts.append(node.tail or "")
    return "".join(parts).strip()


def child_text(parent: Element, name: str) -> str:
    return next(filter(None, map(text_of, children(parent, name))), "")


def _parse(text: str, recover: bool) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, recover=recover, huge_tree=True
    )
    return etree.fromstring(text.encode(), parser)


def _escape_markup(text_field: re.Match[str]) -> str:
    start_tag, _, content, end_tag = text_field.groups()
    return start_tag + content.replace("<", "&lt;") + end_tag


def _mend_reference(match: re.Match[str]) -> str:
    """HTML's entities become their characters, and any other `&` becomes text."""
    if match[0].startswith("<![CDATA["):
        return match[0]
    reference = match[1] or ""
    is_numeric = reference.startswith("#") and len(reference) <= _MAX_NUMERIC_REFERENCE_LENGTH
    if reference in html5 or is_numeric:
        return html.escape(printable(html.unescape(match[0])))
    return f"&amp;{reference}"
