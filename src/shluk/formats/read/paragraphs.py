"""A document's paragraphs, from DOCX, RTF, HTML or plain text. A line break within one stays."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from shluk.errors import InputError
from shluk.formats.read.cells import Hyperlink
from shluk.formats.read.files import open_zip
from shluk.text.clean import BLOCK_TAGS, one_line

# With a smaller share of empty lines, each line of a text is a paragraph.
_LEAST_EMPTY_LINES = 0.01
# Markup's own line ends mean nothing, so these stand for the true ones until it is parsed.
_LINE_BREAK, _PARAGRAPH_BREAK = "\u2028", "\u2029"
_BREAK_TAG = re.compile(r"<(?=br\b)", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"<(?=/?(?:{'|'.join(sorted(BLOCK_TAGS - {'br'}))})\b)", re.IGNORECASE)
_TABLE_PART = re.compile(r"<(/?)(?:table|thead|tbody|tr|td|th)\b", re.IGNORECASE)


def docx_paragraphs(name: str, data: bytes) -> list[str]:
    """One that is all a link is a `Hyperlink`."""
    import docx

    open_zip(name, data)  # refuses what would unpack past the limit
    try:
        return [text for text in _docx_content(docx.Document(io.BytesIO(data))) if text]
    except Exception as error:  # python-docx passes on ZIP, XML and key errors
        raise InputError(f"{name}: the Word document is damaged ({error}).") from error


def rtf_paragraphs(name: str, text: str) -> list[str]:
    from striprtf.striprtf import rtf_to_text

    text = re.sub(r"\\line\b ?", _LINE_BREAK, re.sub(r"\\(?:cell|page|sect)\b", r"\\par", text))
    # A link's address would be printed after its text.
    text = re.sub(r"(?<=\\fldinst)([^}]{0,200}?)HYPERLINK", r"\1", text)
    try:
        plain = rtf_to_text(text, errors="replace")
    except (ValueError, LookupError, OverflowError) as error:
        raise InputError(f"{name}: the RTF document is damaged ({error}).") from error
    # RTF writes a character beyond the basic plane as two halves.
    plain = plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _tidy(part.replace(_LINE_BREAK, "\n") for part in plain.split("\n"))


def html_paragraphs(html: str) -> list[str]:
    from selectolax.lexbor import LexborHTMLParser

    # A parser would move the marks that stand between a table's cells out of the table.
    html = _TABLE_PART.sub(r"<\1div", html)
    html = _BLOCK_TAG.sub(f"{_PARAGRAPH_BREAK}<", _BREAK_TAG.sub(f"{_LINE_BREAK}<", html))
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style", "title"])
    text = re.sub(r"[\r\n]", " ", tree.text())
    parts = re.split(rf"{_PARAGRAPH_BREAK}|{_LINE_BREAK}[ \xa0]*{_LINE_BREAK}", text)
    return _tidy(part.replace(_LINE_BREAK, "\n") for part in parts)


def text_paragraphs(text: str) -> list[str]:
    lines = text.replace("\ufeff", "").replace("\r\r\n", "\n").splitlines()
    if sum(not line.strip() for line in lines) < _LEAST_EMPTY_LINES * len(lines):
        return _tidy(lines)
    return _tidy(re.split(r"\n\s*\n", "\n".join(lines)))


def lines_of(paragraphs: Iterable[str]) -> list[str]:
    """A `Hyperlink` of one line stays one."""
    return [line for text in paragraphs for line in (text.split("\n") if "\n" in text else [text])]


def _tidy(paragraphs: Iterable[str]) -> list[str]:
    return list(filter(None, map(_trimmed, paragraphs)))


def _trimmed(paragraph: str) -> str:
    return "\n".join(filter(None, map(one_line, paragraph.split("\n"))))


def _docx_content(container: Any) -> Iterator[str]:
    for block in container.iter_inner_content():
        if hasattr(block, "rows"):
            for row in block.rows:
                # A merged cell comes once for each column that it spans.
                for cell in {id(cell._tc): cell for cell in row.cells}.values():
                    yield from _docx_content(cell)
            continue
        text, links = _trimmed(block.text), block.hyperlinks
        if links and _trimmed("".join(link.text for link in links)) == text:
            text = Hyperlink(one_line(text))
            text.target = links[0].address
        yield text
