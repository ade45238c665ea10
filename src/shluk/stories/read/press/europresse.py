"""Europresse's HTML: with an `article` element for each, or in the older run of tables."""

import re
from typing import Any

from shluk.formats.read.paragraphs import html_paragraphs, lines_of
from shluk.stories.read.press.records import Archive, is_rights, layouts
from shluk.text.clean import one_line
from shluk.text.dates import dates_in

KIND = "an export of Europresse"
_PUBLICATION = re.compile(r"""(?=<span[^<>]{0,200}class=["']?DocPublicationName)""", re.IGNORECASE)
_ARTICLE = re.compile(r"(?=<article\b)", re.IGNORECASE)
_LONGEST_BYLINE_WORDS = 10
_ENDS_AS_NAME = re.compile(r"(?:[^\W\d]|\b[A-Z]\.|\))$")
# A character for private use, which no article has.
_TEXT_START = "\ue000"
# A shorter line beside the title only names the subject.
_LEAST_LEAD_WORDS = 4


def read_europresse(name: str, html: str) -> Archive | None:
    if not _PUBLICATION.search(html):
        return None
    archive = Archive(name, KIND)
    # Cut before it is parsed, so that an article's stray tags cannot reach into the next.
    _, *pieces = (_ARTICLE if _ARTICLE.search(html) else _PUBLICATION).split(html)
    for number, piece in enumerate(pieces, 1):
        archive.add(f"article {number}", **_fields(piece))
    return archive


def _fields(html: str) -> dict[str, Any]:
    from selectolax.lexbor import LexborHTMLParser

    layout, tree = layouts()["europresse"], LexborHTMLParser(html)

    def texts(field: str) -> list[str]:
        return [" ".join(html_paragraphs(node.html or "")) for node in tree.css(layout[field])]

    number, link = re.search(layout["id"], tree.text(separator=" ")), tree.css_first(layout["url"])
    header, title = one_line(" ".join(texts("header"))), next(iter(texts("title")), "")
    date = next(
        reversed(list(dates_in(header))), None
    )  # a section may be called "11 septembre 2001"
    # Before the date stand the section, if there is one, and the weekday.
    *section, _ = re.split(r"\s*,\s+(?=\S)", header[: date.start()]) if date else [""]
    fields = {
        "id": number[0] if number else "",
        "title": title,
        "lead": " ".join(text for text in texts("lead") if len(text.split()) >= _LEAST_LEAD_WORDS),
        "source": re.sub(
            layout["issue_number"], "", next(iter(texts("source")), "").partition("\n")[0]
        ),
        "date": date[0] if date else " ".join(re.findall(r"[^\W\d]+ \d{4}", header)[-1:]),
        "section": next(iter(section), ""),
        "url": link.attributes.get("href") if link else "",
    }
    for node in reversed(tree.css(layout["not_text"])):
        node.decompose()
    for selector in layout["text"].split(","):
        if nodes := tree.css(selector):
            paragraphs = [text for node in nodes for text in html_paragraphs(node.html or "")]
            return fields | {"text": " ".join(paragraphs)}
    heads = tree.css(layout["title"]) or tree.css(layout["header"])[-1:]
    if tree.css_first("header") or not heads:
        return fields
    heads[0].replace_with(_TEXT_START)
    return fields | {"text": _loose_text((tree.html or "").partition(_TEXT_START)[2])}


def _loose_text(html: str) -> str:
    """The older layout marks nothing between the title and the legal notes."""
    text = []
    for line in lines_of(html_paragraphs(html)):
        if is_rights(line) or re.search(layouts()["europresse"]["id"], line):
            break
        text.append(line)
    is_byline = len(text) > 1 and len(text[0].split()) <= _LONGEST_BYLINE_WORDS
    return " ".join(text[1:] if is_byline and _ENDS_AS_NAME.search(text[0]) else text)
