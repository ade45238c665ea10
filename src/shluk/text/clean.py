"""From bytes and markup to plain, printable text."""

import html
import re
from html.entities import html5

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(
    r"<(?:/[a-z][a-z0-9]*\s*>|(?:br|p|hr)\s*/?>|(?:img|a|p|div|span) [^<>]*>)|&#?\w+;",
    re.IGNORECASE,
)
_BLOCKS = (
    "address|article|aside|blockquote|br|caption|dd|div|dl|dt|figcaption|figure|footer|h1|h2|h3|h4"
    "|h5|h6|header|hr|li|ol|p|pre|section|table|td|th|tr|ul"
)
BLOCK_TAGS = frozenset(_BLOCKS.split("|"))
_BLOCK_EDGE = re.compile(rf"<(?=/?(?:{_BLOCKS})\b)", re.IGNORECASE)
_FRAGMENT = re.compile(
    r"<[a-z][a-z0-9]*(?:\s[^<>]*)?/?>.*(?:</[a-z][a-z0-9]*>|>$)", re.IGNORECASE | re.DOTALL
)
_INLINE_PAIR = re.compile(
    r"<(a|b|i|u|em|strong|span|sub|sup|font|mark|cite|code)(?:\s[^<>]*)?>([^<>]*)</\1>",
    re.IGNORECASE,
)
# Only a reference that ends in a semicolon, so that "&copy=2" in an address stays as it is.
_REFERENCE = re.compile(r"&#?\w{1,32};")
# Within or beside a word. A headline about such a code has it stand alone.
_ESCAPED_QUOTE = re.compile(r"(?<=\w){0}|{0}(?=\w)".format(r"&(?:quot|#0?39|#82(?:1[67]|2[01]));"))


def decode(data: bytes, charset: str | None = None) -> str:
    """The text of a file or download. `charset` is what a server said of it."""
    text = data.decode("utf-8-sig", "replace")
    # Every detector rules out UTF-8 for one stray byte, though no other encoding looks like it.
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if invalid_bytes(data, text) <= non_ascii / 2:
        return text
    import chardet

    # chardet takes a charset only as a declaration in the text, which would hide a byte order mark.
    declared = f'<meta charset="{charset}">'.encode() if charset and data[:1].isascii() else b""
    detected = chardet.detect(declared + data, max_bytes=len(declared + data), prefer_superset=True)
    return data.decode(detected["encoding"] or "utf-8", "replace")


def invalid_bytes(data: bytes, text: str) -> int:
    """How many replacement characters decoding has put into `text`."""
    return text.count("\ufffd") - data.count("\ufffd".encode())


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


def undeclared_text(text: str) -> str:
    """A text whose format does not say what it is: HTML only if it opens with an element."""
    return strip_html(text) if _FRAGMENT.match(text) else one_line(unescaped(text))


def plain_title(title: str) -> str:
    """A title that is plain text, and stays whole. Only a quotation mark left escaped is mended."""
    return one_line(_ESCAPED_QUOTE.sub(lambda quote: html.unescape(quote[0]), title))


def undeclared_title(title: str) -> str:
    """An RSS title. It should be plain, but feeds do escape it twice or put a word in italics."""
    for _ in range(2):  # one pair of tags may enclose another
        title = _INLINE_PAIR.sub(r"\2", title)
    return one_line(unescaped(title))


def unescaped(text: str) -> str:
    """With HTML's character references resolved, and nothing else changed."""

    def character(reference: re.Match[str]) -> str:
        whole = reference[0]
        return html.unescape(whole) if whole[1] == "#" else html5.get(whole[1:], whole)

    return _REFERENCE.sub(character, text)
