"""Factiva exports: with a code before each field or without, and as XML."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from shluk.formats.read.paragraphs import html_paragraphs, lines_of
from shluk.formats.read.xml import Element, children, descendants, local_name, parse_xml, text_of
from shluk.progress import log
from shluk.stories.read.press.records import (
    Archive,
    date_of_line,
    is_rights,
    layouts,
    mark_in,
    whole_number,
)
from shluk.text.languages import language_named

KIND = "an export of Factiva"
# The most lines between an article's date and its text.
_HEAD_LINES = 10
_LONGEST_HEAD_LINE = 200
_MOST_NAME_WORDS = 4
_PARTICLES = ("de", "van", "von", "der", "di", "da", "la", "le")
_TIME = re.compile(r"\d\d?:\d\d(?: ?[AP]M)?(?: \(?[A-Z]{2,4}\)?)?")


def read_factiva(name: str, paragraphs: Sequence[str]) -> Archive | None:
    """From a Word, RTF or text file, or from a page that a browser has saved as text."""
    lines = lines_of(paragraphs)
    ends = [n for n, line in enumerate(lines) if _mark(line, "end")]
    if not ends:
        return None
    rest = lines[ends[-1] + 1 :]
    archive = Archive(name, KIND, announced=_announced(rest))
    articles = [lines[start + 1 : end + 1] for start, end in zip([-1, *ends], ends, strict=False)]
    for number, article in enumerate(articles, 1):
        archive.add(f"article {number}", **_fields(article))
    if any(_mark(line.removeprefix("WC "), "length") for line in rest):
        archive.skip(f"article {len(articles) + 1}", "it breaks off")
    return archive


def read_factiva_html(name: str, html: str) -> Archive | None:
    from selectolax.lexbor import LexborHTMLParser

    selectors = layouts()["factiva"]["html"]
    if not re.search(r"class=.?article [a-z]{2,4}Article", html):
        return None
    tree = LexborHTMLParser(html)
    archive = Archive(name, KIND, announced=_announced(lines_of(html_paragraphs(html[-20_000:]))))
    nodes = [
        n for n in tree.css(selectors["article"]) if "Article" in (n.attributes["class"] or "")
    ]
    for number, node in enumerate(nodes, 1):
        fields = _fields(lines_of(html_paragraphs(node.html or "")))
        for field in ("title", "text"):
            parts = node.css(selectors[field])[: 1 if field == "title" else None]
            if marked := " ".join(
                text for part in parts for text in html_paragraphs(part.html or "")
            ):
                fields[field] = marked
        lang = re.search(r"\b([a-z]{2})\w*Article", node.attributes["class"] or "")
        archive.add(f"article {number}", **fields | ({"lang": lang[1]} if lang else {}))
    return archive


def read_factiva_xml(name: str, text: str) -> Archive | None:
    names = layouts()["factiva"]["xml"]
    if not re.search(r"<(?:\w+:)?sourceName\b", text) or not re.search(
        r"<(?:\w+:)?headline\b", text
    ):
        return None
    root, flaw = parse_xml(name, text)
    if flaw:
        log.warning("%s: flawed XML (%s); some articles may be missing.", name, flaw)
    for link in list(descendants(root, "elink")):
        for target in children(link, "reference"):
            link.remove(target)
    archive = Archive(name, KIND)
    for number, article in enumerate(_xml_articles(root), 1):
        texts = defaultdict(list)
        for element in article.iter("*"):
            if any(local_name(element) in listed for listed in names.values()):
                texts[local_name(element)].append(_xml_text(element))
        fields = {}
        for field, listed in names.items():
            values = [value for tag in listed for value in texts[tag] if value]
            fields[field] = " ".join(values if field == "text" else values[:1])
        archive.add(f"article {number}", **fields | {"id": fields["id"].rpartition("/")[2]})
    return archive


def _xml_articles(root: Element) -> list[Element]:
    """The wrappers differ between versions, so an article is the largest element with one source."""
    sources = list(descendants(root, *layouts()["factiva"]["xml"]["source"]))
    counts = Counter(ancestor for source in sources for ancestor in source.iterancestors())
    return [
        [source, *(one for one in source.iterancestors() if counts[one] == 1)][-1]
        for source in sources
    ]


def _xml_text(element: Element) -> str:
    paragraphs = list(descendants(element, "paragraph")) or [element]
    return " ".join(map(text_of, paragraphs))


def _fields(lines: Sequence[str]) -> dict[str, Any]:
    coded = _coded_fields(lines)
    return coded if coded.keys() >= {"source", "date"} else _plain_fields(lines)


def _coded_fields(lines: Sequence[str]) -> dict[str, Any]:
    values: dict[str, list[str]] = defaultdict(list)
    codes, code = _field_by_code(), ""
    # Where codes have cells of their own, a paragraph that starts with "IN " is no field.
    stand_alone = "SN" in lines
    for line in lines:
        first, _, rest = line.partition(" ")
        if first in codes and first not in values and not (stand_alone and rest):
            code, line = first, rest
        values[code].append(line)
    fields: dict[str, Any] = {}
    for code, parts in values.items():
        if field := codes.get(code):
            fields[field] = " ".join([fields.get(field, ""), *parts]).strip()
    return fields | {"id": fields.get("id", "").rpartition(" ")[2]} | _when(fields)


def _when(fields: dict[str, Any]) -> dict[str, str]:
    written = fields.get("date", "")
    return {"date": date_of_line(written) or written} if written else {}


def _plain_fields(lines: Sequence[str]) -> dict[str, Any]:
    """Section, headline, byline, length, date, time, source, its code, language, legal notes, text."""
    end = _mark(lines[-1], "end") if lines else None
    lines = lines[:-1] if end else lines
    lengths = (n for n, line in enumerate(lines) if _mark(line, "length"))
    length = next(lengths, None)
    if length is None:
        return {"title": next(iter(lines), ""), "text": " ".join(lines[1:])}
    above, rest = lines[max(length - 4, 0) : length], list(lines[length + 1 :])
    fields = {"title": _headline(above), "id": end["id"] if end else ""}
    fields |= _when({"date": rest.pop(0)}) if rest else {}
    if rest and _TIME.fullmatch(rest[0]):
        fields["time"] = rest.pop(0)
    start = 1
    for n, line in enumerate(rest[1:_HEAD_LINES], 1):
        if "lang" not in fields and (lang := language_named(line.partition(" (")[0])):
            fields["lang"], start = lang, n + 1
        elif is_rights(line) or ("lang" in fields and n == start and _may_be_rights(line)):
            start = n + 1
            break
        elif "lang" in fields:
            break
    return fields | {"source": next(iter(rest), ""), "text": " ".join(rest[start:])}


def _headline(lines: Sequence[str]) -> str:
    """Of the lines above the length. A section may stand before it, and a byline after it."""
    end = next((n for n, line in enumerate(lines) if n and _mark(line, "byline")), len(lines))
    if end == len(lines) > 1 and _may_be_names(lines[-1]):
        is_after_section = len(lines) == 2 and len(lines[0].split()) < 3 and _may_be_names(lines[0])
        end -= not is_after_section
    return lines[end - 1] if lines else ""


def _may_be_names(line: str) -> bool:
    names = [name.split() for name in re.split(r"[,;/|]| (?:and|und|et|e|y|&|in) ", line)]
    return all(
        len(name) <= _MOST_NAME_WORDS
        and all(word[0].isupper() or word in _PARTICLES for word in name)
        for name in names
    )


def _may_be_rights(line: str) -> bool:
    signs = r"(?i)©|\(c\)|copyright|rights|droits|rechte|diritti|\b(?:19|20)\d\d\W*$"
    return len(line) < _LONGEST_HEAD_LINE and bool(re.search(signs, line))


def _announced(lines: Sequence[str]) -> int | None:
    """From the summary of the search, in which the number may have a cell of its own."""
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if found := _mark(line, "announced"):
            return whole_number(found["total"] or following) or None
    return None


def _mark(line: str, kind: str) -> re.Match[str] | None:
    return mark_in(line, layouts()["factiva"][kind]) if len(line) < _LONGEST_HEAD_LINE else None


@cache
def _field_by_code() -> dict[str, str]:
    """A code that is only kept out of the text has no field."""
    layout = layouts()["factiva"]
    fields = {code: field for field, codes in layout["codes"].items() for code in codes}
    return dict.fromkeys(layout["other_codes"], "") | fields
