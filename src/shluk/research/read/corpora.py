"""Training text: linguatools XML and aligned JSON Lines, read as streams."""

import html
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from shluk.errors import InputError
from shluk.formats.cells import by_plain_names, cell_text, list_cell
from shluk.formats.files import decompressor
from shluk.progress import log
from shluk.text.clean import one_line
from shluk.text.languages import language_code

# A document's opening says what it is about, and the rest would only cost memory.
MAX_CHARACTERS = 20_000
_LINES_TO_RECOGNISE = 5
_CHUNK = 1 << 20
_ARTICLE = re.compile(r"<article\s([^>]*)>(.*?)(?=</article>|<article\s|\Z)", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_PAIR_START = "<articlePair"


@dataclass(frozen=True, slots=True)
class Document:
    concept: str
    lang: str
    text: str
    descriptors: tuple[str, ...] = ()


def open_text(path: str | Path) -> IO[str]:
    with Path(path).open("rb") as file:
        open_file = decompressor(file.read(10)) or open
    return open_file(path, "rt", encoding="utf-8-sig", errors="replace")


def read_documents(path: str | Path, quiet: bool = False) -> Iterator[Document]:
    """`quiet` is for a second pass, whose notices have been given."""
    try:
        with open_text(path) as file:
            is_xml = file.read(1000).lstrip().startswith("<")
            file.seek(0)
            found = False
            for place, document in _linguatools(file) if is_xml else _aligned(file):
                if isinstance(document, Document):
                    found = True
                    yield document
                elif not quiet:
                    log.warning("%s, %s: skipped, %s.", path, place, document)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error
    if not found:
        raise InputError(
            f"{path}: neither linguatools XML nor JSON Lines with concept, lang and text."
        )


def _aligned(file: IO[str]) -> Iterator[tuple[str, Document | str]]:
    recognised = False
    for number, line in enumerate(file, 1):
        recognised = recognised or line.lstrip().startswith("{")
        if not line.strip():
            continue
        place = f"line {number}"
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            if number == _LINES_TO_RECOGNISE and not recognised:
                return
            yield place, "not valid JSON"
            continue
        row = by_plain_names(value) if isinstance(value, dict) else {}
        concept, lang = cell_text(row.get("concept")), language_code(cell_text(row.get("lang")))
        title, body = cell_text(row.get("title")), cell_text(row.get("text"))
        text = f"{title}\n{body}".strip()[:MAX_CHARACTERS]
        if concept and lang and text:
            yield place, Document(concept, lang, text, list_cell(row.get("descriptors")))
        else:
            yield place, "it needs a concept, a lang and a text"


def _linguatools(file: IO[str]) -> Iterator[tuple[str, Document | str]]:
    """By pattern, because real files leave tags unclosed, and an XML parser would nest or stop."""
    for number, pair in enumerate(_pairs(file), 1):
        articles = {}
        for tag, body in _ARTICLE.findall(pair):
            named = {key: html.unescape(a or b) for key, a, b in _ATTRIBUTE.findall(tag)}
            plain = re.sub(r"<[^>]*>", " ", re.sub(r"</?link\b[^>]*>", "", body))
            articles[language_code(named.get("lang", ""))] = (named.get("name", ""), plain)
        place = f"article pair {number}"
        if "en" not in articles:
            yield place, "it has no English article to join it by"
            continue
        for lang, (name, plain) in articles.items():
            text = one_line(html.unescape(plain[: 2 * MAX_CHARACTERS]))
            yield place, Document(articles["en"][0], lang, f"{name}\n{text}"[:MAX_CHARACTERS])


def _pairs(file: IO[str]) -> Iterator[str]:
    rest, started = "", False
    while chunk := file.read(_CHUNK):
        *whole, rest = (rest + chunk).split(_PAIR_START)
        yield from whole if started else whole[1:]
        started = started or bool(whole)
        rest = rest if started else rest[-len(_PAIR_START) :]
    if started:
        yield rest
