"""Links that people keep in Markdown or in plain text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from shluk.bookmarks.records import Bookmark, Collection, Folder, LeftOut
from shluk.formats.read.columns import column_hint
from shluk.formats.read.lists import Line, listed_lines, read_line
from shluk.progress import advise
from shluk.text.clean import one_line

_MARKDOWN_LINK = re.compile(r"\]\(<?[a-z]+:|<https?://|^\[[^\]\n]+\]: +https?://", re.MULTILINE)
_HTML_LINK = re.compile(
    r"""<a\s[^<>]*?href=["']([^"'<>]+)["'][^<>]*>([^<>\[\]]*)</a>""", re.IGNORECASE
)
# Around whole words only, so that an address such as /__main__.html stays as it is.
_EMPHASIS = re.compile(r"(?<![^\s(\[])(\*{1,3}|_{1,3})(?=\S)(.{0,300}?[^\s*_])\1(?![^\s.,:;!?)\]])")
_TABLE_RULE = re.compile(r"^\|? ?:?-{2,}:? ?\|", re.MULTILINE)
# How many characters from the start of a text a table is looked for.
_TABLE_REACH = 20_000
# A checkbox, or the marks that stood around a link.
_LEFTOVER_MARKS = re.compile(r"^\[[ xX]\] |\(\)|\*{4}|_{4}")
_MAX_NESTING = 200


def is_markdown_name(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown"))


def has_markdown_links(text: str) -> bool:
    return bool(_MARKDOWN_LINK.search(text))


def has_markdown_table(text: str) -> bool:
    return bool(_TABLE_RULE.search(text[:_TABLE_REACH]))


def read_plain(name: str, text: str) -> Collection:
    lines = [line for line in listed_lines(text) if line.addresses or not line.is_comment]
    collection = Collection([link for line in lines for link in _links_in(line)])
    if not collection.entries:
        return collection  # no list of links, so its lines deserve no notices
    for line in lines:
        if line.addresses:
            continue
        may_be_header = line is lines[0] and any(other.is_row for other in lines)
        hint = column_hint("bookmarks") if may_be_header else ""
        advise(f"{name}, line {line.number}: skipped, since it holds no address.", hint)
        collection.left_out[LeftOut.NO_ADDRESS] += 1
    return collection


def read_markdown(text: str) -> Collection:
    """The document's links, with headings as their folders and the words beside them as notes."""
    from markdown_it import MarkdownIt

    parser: Any = MarkdownIt("commonmark", {"html": False, "maxNesting": _MAX_NESTING})
    parser.enable("table").disable("emphasis")
    # Addresses stay as written, whatever their scheme.
    parser.normalizeLink = parser.normalizeLinkText = lambda url: url
    parser.validateLink = lambda url: True
    environment: dict[str, Any] = {}
    tokens = parser.parse(_HTML_LINK.sub(r"[\2](<\1>)", text), environment)
    collection = Collection(list(_entries(tokens)))
    # A definition such as "[tea]: address" is a link even if nothing refers to it.
    used = {link.url for link in collection.bookmarks}
    references = environment.get("references", {}).values()
    for definition in [*references, *environment.get("duplicate_refs", ())]:
        if definition["href"] not in used:
            collection.entries.append(Bookmark(definition["href"], definition["title"]))
    return collection


def _entries(tokens: Sequence[Any]) -> Iterator[Bookmark | Folder]:
    levels = [token.tag for token in tokens if token.type == "heading_open"]
    # The one top heading of a document with sections is its title.
    has_title = len(levels) > 1 and levels[0] == "h1" and levels.count("h1") == 1
    headings: dict[str, str] = {}
    cells: list[Any] = []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        links: list[Bookmark] = []
        if previous and previous.type == "heading_open":
            headings = {tag: words for tag, words in headings.items() if tag < previous.tag}
            if previous.tag != "h1" or not has_title:
                headings[previous.tag] = _plain(child.content for child in token.children)
                yield Folder(tuple(headings.values()))
        if previous and previous.type in ("td_open", "th_open"):
            cells += [*token.children, token.copy(type="text", content=" ")]
        elif token.type == "tr_close":
            links, _ = _line_links(cells)
            cells = []
        elif token.type == "inline":
            links = _paragraph_links(token.children)
        elif token.type in ("fence", "code_block"):
            lines = map(read_line, token.content.splitlines())
            links = [link for line in lines for link in _links_in(line)]
        yield from (replace(link, folder=tuple(headings.values())) for link in links)


def _links_in(line: Line) -> list[Bookmark]:
    if len(line.addresses) == 1:
        return [Bookmark(line.addresses[0], line.rest)]
    return [Bookmark(address, note=line.rest) for address in line.addresses]


def _paragraph_links(tokens: Sequence[Any]) -> list[Bookmark]:
    """A paragraph's links. A line without one goes on with the note of the link above it."""
    links: list[Bookmark] = []
    for line in _lines(tokens):
        line_links, words = _line_links(line)
        if links and not line_links:
            links[-1] = replace(links[-1], note=f"{links[-1].note} {words}".strip())
        links += line_links
    return links


def _lines(tokens: Sequence[Any]) -> Iterator[list[Any]]:
    line: list[Any] = []
    within_link = False
    for token in tokens:
        if token.type == "link_open":
            within_link = True
        elif token.type == "link_close":
            within_link = False
        if token.type.endswith("break") and not within_link:
            yield line
            line = []
        else:
            line.append(token)
    yield line


def _line_links(tokens: Sequence[Any]) -> tuple[list[Bookmark], str]:
    """A line's links, and its other words."""
    links: list[Bookmark] = []
    outside: list[str] = []
    words = outside  # where text goes: within a link, to its title instead
    for token in tokens:
        if token.type == "link_open":
            url = token.attrs["href"]
            words = []
        elif token.type == "link_close":
            title = _plain(words)
            words = outside
            if url and not url.startswith("#"):  # not a jump within the document
                links.append(Bookmark(url, "" if title == url else title))
        else:
            words.append(" " if token.type.endswith("break") else token.content)
    line = read_line(_plain([_LEFTOVER_MARKS.sub("", "".join(outside))]))
    if not links:
        return _links_in(line), line.rest
    bare = [Bookmark(address) for address in line.addresses]
    return [replace(links[0], note=line.rest), *links[1:], *bare], line.rest


def _plain(pieces: Iterable[str]) -> str:
    return one_line(_EMPHASIS.sub(r"\2", "".join(pieces)))
