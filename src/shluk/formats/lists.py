"""Addresses in plain text, as people list them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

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
    # All have a comma after the address, or most have nothing after it.
    is_table: bool = False
    is_bare: bool = False


def looks_like_address(text: str) -> bool:
    """False for a table's "open" or "12 High Street"."""
    return text.startswith(("/", "?")) or bool(_ANY_ADDRESS.match(text) or _WEB.match(text))


def listed_lines(text: str) -> list[Line]:
    """Every line that is not empty."""
    stripped = (_LIST_MARK.sub("", line.strip()) for line in text.splitlines())
    numbered = [(number, line) for number, line in enumerate(stripped, 1) if line]
    lines = [line for _, line in numbered if line[0] != "#"]
    layout = Layout(
        is_list=2 * sum(bool(_ANY_ADDRESS.match(line.lstrip('"'))) for line in lines) >= len(lines),
        is_table=len(lines) > 1 and all(_ROW.search(line[:500]) for line in lines),
        is_bare=2 * sum(not re.search(r"[\s,;]", line) for line in lines) >= len(lines),
    )
    return [read_line(line, number, layout) for number, line in numbered]


def read_line(line: str, number: int = 0, layout: Layout | None = None) -> Line:
    addresses, rest, end = [], [], 0
    for start, address, scheme in _addresses(line, layout or Layout()):
        addresses.append(scheme + address)
        rest.append(line[end:start])
        end = start + len(address)
    rest.append(line[end:])
    is_row = any(part.strip(' "')[:1] in tuple(_SEPARATORS) for part in rest[1:])
    words = " ".join(filter(None, map(_trimmed, rest)))
    return Line(number, addresses, words, is_row, line.startswith("#"))


def _addresses(line: str, layout: Layout) -> Iterator[tuple[int, str, str]]:
    """Each address with where it starts, and the scheme that it lacks."""
    # Before a whole address, "Node.js" or "TODO:read" is a title.
    if layout.is_list and (found := _ANY_ADDRESS.match(line)) and not _WEB.search(line):
        if found["bare"]:
            yield 0, _without_title(found[0], line[found.end() :], layout), "https://"
        else:
            yield 0, found[0], ""
    position = 0
    while found := _WEB.search(line, position):
        address = _without_title(found[0], line[found.end() : found.end() + 2], layout)
        if found.start():  # within a sentence or brackets
            address = _without_punctuation(address)
        yield found.start(), address, ""
        position = found.start() + len(address)


def _without_title(address: str, after: str, layout: Layout) -> str:
    """Up to a comma or semicolon that a title follows. Many addresses hold commas of their own."""
    for mark in re.finditer(r"[,;|]", address[:4000]):
        head, tail = address[: mark.start()], address[mark.end() : mark.end() + 200]
        if re.search(r"[/=&%_]", tail) or _PAGE_ENDING.search(tail):
            continue
        after_number = head[-1].isdigit()
        if not tail or layout.is_table:
            return head
        if ("?" in head and not after_number) or (after_number and not tail[0].isalpha()):
            continue  # ?tags=a,b and 50.1,14.4
        if after.strip() or (tail[0].isalpha() and not tail[0].islower() and not layout.is_bare):
            return head
    return address


def _without_punctuation(address: str) -> str:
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
