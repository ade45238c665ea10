"""Training text: linguatools XML and aligned JSON Lines, read as streams."""

import html
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from shluk.errors import InputError
from shluk.formats.read.cells import by_plain_names, cell_text, list_cell
from shluk.formats.read.files import decompressor
from shluk.progress import log
from shluk.text.clean import one_line
from shluk.text.languages import language_code

# A document's opening says what it is about, and the rest would only cost memory.
MAX_CHARACTERS = 20_000
_LINES_TO_RECOGNISE = 5
_MAGIC_BYTES = 10
_CHARACTERS_TO_RECOGNISE = 1000
_CHUNK_CHARACTERS = 1 << 20
_ARTICLE = re.compile(r"<article\s([^>]*)>(.*?)(?=</article>|<article\s|\Z)", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_PAIR_START = "<articlePair"


@dataclass(frozen=True, slots=True)
class Document:
    concept: str
    lang: str
    text: str
    descriptors: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Skipped:
    place: str
    cause: str


@contextmanager
def open_text(path: str | Path) -> Iterator[IO[str]]:
    """A file's text as a stream, unpacked. Any failure to read it becomes an `InputError`."""
    try:
        with Path(path).open("rb") as packed:
            open_file = decompressor(packed.read(_MAGIC_BYTES)) or open
        with open_file(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error


def read_documents(path: str | Path, quiet: bool = False) -> Iterator[Document]:
    """The documents of a corpus. `quiet` is for a second pass, whose notices have been given."""
    has_documents = False
    with open_text(path) as file:
        is_xml = file.read(_CHARACTERS_TO_RECOGNISE).lstrip().startswith("<")
        file.seek(0)
        entries = _linguatools(file) if is_xml else _aligned(file)
        for entry in entries:
            if isinstance(entry, Document):
                has_documents = True
                yield entry
            elif not quiet:
                log.warning("%s, %s: skipped, %s.", path, entry.place, entry.cause)
    if not has_documents:
        raise InputError(
            f"{path}: neither linguatools XML nor JSON Lines with concept, lang and text."
        )


def _aligned(file: IO[str]) -> Iterator[Document | _Skipped]:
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
            yield _Skipped(place, "not valid JSON")
            continue
        row = by_plain_names(value) if isinstance(value, dict) else {}
        concept = cell_text(row.get("concept"))
        lang = language_code(cell_text(row.get("lang")))
        title, body = cell_text(row.get("title")), cell_text(row.get("text"))
        text = f"{title}\n{body}".strip()[:MAX_CHARACTERS]
        if concept and lang and text:
            yield Document(concept, lang, text, list_cell(row.get("descriptors")))
        else:
            yield _Skipped(place, "it needs a concept, a lang and a text")


def _linguatools(file: IO[str]) -> Iterator[Document | _Skipped]:
    """The articles of each pair, with the English one's name as their concept.

    Read by pattern, because real files leave tags unclosed, and an XML parser would nest or stop.
    """
    for number, pair in enumerate(_pairs(file), 1):
        names, bodies = {}, {}
        for tag, body in _ARTICLE.findall(pair):
            attributes = _attributes(tag)
            lang = language_code(attributes.get("lang", ""))
            names[lang] = attributes.get("name", "")
            bodies[lang] = body
        if "en" not in names:
            yield _Skipped(f"article pair {number}", "it has no English article to join it by")
            continue
        for lang, body in bodies.items():
            text = f"{names[lang]}\n{_plain_opening(body)}"
            yield Document(names["en"], lang, text[:MAX_CHARACTERS])


def _attributes(tag: str) -> dict[str, str]:
    return {
        key: html.unescape(double_quoted or single_quoted)
        for key, double_quoted, single_quoted in _ATTRIBUTE.findall(tag)
    }


def _plain_opening(body: str) -> str:
    # A link may end within a word, so its tags leave no space.
    without_links = re.sub(r"</?link\b[^>]*>", "", body)
    without_tags = re.sub(r"<[^>]*>", " ", without_links)
    # More than is kept, since entities and spaces will shrink.
    return one_line(html.unescape(without_tags[: 2 * MAX_CHARACTERS]))


def _pairs(file: IO[str]) -> Iterator[str]:
    """The text from the start of each article pair to the start of the next."""
    rest = ""
    started = False
    while chunk := file.read(_CHUNK_CHARACTERS):
        *complete, rest = (rest + chunk).split(_PAIR_START)
        if complete and not started:
            started = True
            del complete[0]  # what comes before the first pair
        yield from complete
        if not started:
            rest = rest[-len(_PAIR_START) :]  # enough for a start that this chunk cut in two
    if started:
        yield rest
