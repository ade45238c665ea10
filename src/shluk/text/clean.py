"""From bytes and markup to plain, printable text."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(
    r"<(?:/[a-z][a-z0-9]*\s*>|(?:br|p|hr)\s*/?>|(?:img|a|p|div|span) [^<>]*>)|&#?\w+;",
    re.IGNORECASE,
)
_BLOCK_EDGE = re.compile(r"<(?=/?(?:p|br|div|li|td|tr|h[1-6]|blockquote)\b)", re.IGNORECASE)


def decode(data: bytes, charset: str | None = None, *, html: bool = False) -> str:
    from bs4 import UnicodeDammit

    if not data:  # the library would warn of undecodable characters
        return ""
    named = [charset] if charset else []
    return UnicodeDammit(data, user_encodings=[*named, "utf-8"], is_html=html).unicode_markup or ""


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey and XML would refuse."""
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def strip_html(text: str) -> str:
    """The readable text of what may be HTML. A mere `<` or `&` in plain text stays."""
    if not _MARKUP.search(text):
        return one_line(text)
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(_BLOCK_EDGE.sub(" <", printable(text)))
    tree.strip_tags(["script", "style"])
    return one_line(tree.text())
