"""Addresses in plain text, as people list them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_WEB = re.compile(
    r"""\b(?:feed:)?(?:https?|feeds?)://(?:(?![,;|]https?://|\]\[)[^\s<>"“”«»])+""", re.IGNORECASE
)
_BARE_HOST = r"(?:[\w-]+\.)+(?:[^\W\d_]{2,}|\d+:\d+)(?:[/?#:]\S*)?"
_ANY_ADDRESS = re.compile(
    rf"[a-z][a-z0-9+-]*:(?!\d)\S+|(?P<bare>{_BARE_HOST})(?=[\s,;]|$)", re.IGNORECASE
)
# An address that runs straight into a further cell.
_ROW = re.compile(r"(?:^|[\s,;])\S*?://[^\s,;]+[,;][^/=_]*$")
_PAGE_ENDING = re.compile(r"\.(?:[sx]?html?|php|aspx?|pdf)$", re.IGNORECASE)
_SEPARATORS = ",;|\t"
# How many characters are searched: of a line for `_ROW`, of an address for a separator, and after
# that separator for a title.
_ROW_SEARCH_LENGTH = 500
_SEPARATOR_SEARCH_LENGTH = 4000
_TITLE_SEARCH_LENGTH = 200


@dataclass(frozen=True)
class Line:
    number: int
    addresses: list[str]
    # All else that the line says, and whether a table's separator sets it apart.
    rest: str
    is_row: bool
    is_comment: bool


@dataclass(frozen=True)
class Layout:
    """What the other lines of its file show about a line."""

    # Most start with an address, so a bare host or any scheme is one too.
    is_list: bool = False
    # All have a comma after the address.
    is_table: bool = False
    # Most have nothing after the address.
    is_bare: bool = False


class _Address(NamedTuple):
    start: int
    written: str
    missing_scheme: str = ""


def looks_like_address(text: str) -> bool:
    """Whether a text starts as an address does, unlike a table's "open" or "12 High Street"."""
    return text.startswith(("/", "?")) or bool(_ANY_ADDRESS.match(text) or _WEB.match(text))


def listed_lines(text: str) -> list[Line]:
    """Every line that is not empty."""
    stripped = (_LIST_MARK.sub("", line.strip()) for line in text.splitlines())
    numbered = [(number, line) for number, line in enumerate(stripped, 1) if line]
    layout = _layout_of([line for _, line in numbered if not line.startswith("#")])
    return [read_line(line, number, layout) for number, line in numbered]


def read_line(line: str, number: int = 0, layout: Layout | None = None) -> Line:
    addresses = []
    around = []  # the text before, between and after them
    end = 0
    for address in _addresses(line, layout or Layout()):
        addresses.append(address.missing_scheme + address.written)
        around.append(line[end : address.start])
        end = address.start + len(address.written)
    around.append(line[end:])
    is_row = any(part.strip(' "').startswith(tuple(_SEPARATORS)) for part in around[1:])
    rest = " ".join(filter(None, map(_trimmed, around)))
    return Line(number, addresses, rest, is_row, line.startswith("#"))


def _layout_of(lines: list[str]) -> Layout:
    address_first = sum(1 for line in lines if _ANY_ADDRESS.match(line.lstrip('"')))
    single_cell = sum(1 for line in lines if not re.search(r"[\s,;]", line))
    return Layout(
        is_list=address_first >= len(lines) / 2,
        is_table=len(lines) > 1 and all(_ROW.search(line[:_ROW_SEARCH_LENGTH]) for line in lines),
        is_bare=single_cell >= len(lines) / 2,
    )


def _addresses(line: str, layout: Layout) -> Iterator[_Address]:
    match = _ANY_ADDRESS.match(line) if layout.is_list else None
    # Before a whole address, "Node.js" or "TODO:read" is a title.
    if match and not _WEB.search(line):
        if match["bare"]:
            yield _Address(0, _without_title(match[0], line[match.end() :], layout), "https://")
        else:
            yield _Address(0, match[0])
    position = 0
    while match := _WEB.search(line, position):
        address = _without_title(match[0], line[match.end() : match.end() + 2], layout)
        if match.start() > 0:  # within a sentence or brackets
            address = _without_punctuation(address)
        yield _Address(match.start(), address)
        position = match.start() + len(address)


def _without_title(address: str, after: str, layout: Layout) -> str:
    """Up to a comma or semicolon that a title follows. Many addresses hold commas of their own."""
    for mark in re.finditer(r"[,;|]", address[:_SEPARATOR_SEARCH_LENGTH]):
        head = address[: mark.start()]
        tail = address[mark.end() : mark.end() + _TITLE_SEARCH_LENGTH]
        if re.search(r"[/=&%_]", tail) or _PAGE_ENDING.search(tail):
            continue
        after_number = head[-1].isdigit()
        if not tail or layout.is_table:
            return head
        if ("?" in head and not after_number) or (after_number and not tail[0].isalpha()):
            continue  # ?tags=a,b and 50.1,14.4
        capitalised = tail[0].isalpha() and not tail[0].islower()
        if after.strip() or (capitalised and not layout.is_bare):
            return head
    return address


def _without_punctuation(address: str) -> str:
    """The address without a sentence's last mark, or closing brackets that it did not open."""
    address = address.rstrip(".:!?'’")
    for opening, closing in ("()", "[]"):
        surplus = address.count(closing) - address.count(opening)
        closers = len(address) - len(address.rstrip(closing))
        address = address[: len(address) - max(min(surplus, closers), 0)]
    return address


def _trimmed(part: str) -> str:
    """Without the separators, quotation marks and brackets that stood around an address."""
    part = part.strip(f" {_SEPARATORS}").removeprefix('",').removeprefix('";')
    if part.count('"') in (1, 2) and re.fullmatch(r'"[^"]*"?|[^"]*"', part):
        part = part.strip('"')
    part = re.sub(r"^\]\[(.*)\]\]", r"\1", part)  # Org's [[address][title]]
    part = re.sub(r"^[-–—:.)\]>”»]+(?:\s+|$)|(?:\s+|^)[-–—(\[<“«]{1,2}$|:$", "", part)
    return part.strip(f" {_SEPARATORS}")
