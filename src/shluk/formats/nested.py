"""Items from JSON, JSON Lines and XML, wherever in the document their list lies."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from shluk.errors import InputError
from shluk.formats.cells import Item, Items, Row, by_plain_names, cell_text, plain_name
from shluk.formats.services import Vocabulary
from shluk.formats.xml import Element, local_name, parse_xml, text_of
from shluk.progress import log

MAX_XML_NESTING = 12
# Beside one of these lists, a document's own address is that of a feed, not of an item.
_FEED_LISTS = ("items", "entries", "articles")
# One of these is a list of one, where any other lone element is a field.
_ITEM_TAGS = ("article", "bookmark", "entry", "folder", "item", "post", "story")
# What a chat or an editor leaves around JSON.
_WRAPPING = re.compile(r"\A(?:\s*(?:```\w*|//.*+|#.*+)\r?\n)+(?=\s*[\[{])")
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_SPACE = re.compile(r"[\s\ufeff]*")
# Each value of a file with its place.
Values = list[tuple[str, Any]]


class Unreadable:
    """Stands for a line that is not valid JSON."""


def looks_like_json(text: str) -> bool:
    """True also for JSON Lines whose first few lines are damaged."""
    start = r'\s*(?:\{|\[\s*(?:[{"]|\[(?![^\W\d])|\]\s*\Z))|(?:[^\n"]*\n){1,3}\{"'
    return bool(re.match(start, _WRAPPING.sub("", text[:2000])))


def json_values(name: str, text: str) -> Values:
    """One document, several in a row, or one a line."""
    if wrapping := _WRAPPING.match(text[:2000]):
        text = "\n" * wrapping[0].count("\n") + text[wrapping.end() :].rstrip().removesuffix("```")
    # Half an emoji, as left by a title that was cut short, is no character.
    text = _ESCAPE.sub(lambda match: match[1] or "", text) if "\\u" in text else text
    try:
        return list(_documents(text))
    except (ValueError, RecursionError) as error:
        if re.search(r"^\{.*\}[ \t\r]*$", text, re.MULTILINE):
            return list(_lines(name, text))
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{name}: not valid JSON ({cause}).") from error


def xml_values(name: str, text: str) -> Values:
    root, flaw = parse_xml(name, text)
    if flaw:
        log.warning("%s: flawed XML (%s); some items may be missing.", name, flaw)
    lists = defaultdict(list)
    for child in root.iterchildren("*"):
        lists[local_name(child)].append(_as_json(child))
    return [("line 1", {local_name(root): dict(lists)})]


def nested_items(name: str, values: Values, words: Vocabulary) -> Items:
    search = _Search(name, words)
    for place, value in values:
        if len(values) == 1:
            search.walk(value, "", (), whole=True)
        else:
            search.walk(value, place, ())
    return search.items


class _Search:
    """An object is an item if it has an address, or holds no list of items."""

    def __init__(self, name: str, words: Vocabulary) -> None:
        self.name, self.words, self.items = name, words, Items()
        self.has_folders = words.job == "bookmarks"

    def walk(self, value: Any, place: str, above: tuple[Row, ...], whole: bool = False) -> None:
        """`whole` says that the value is all of the file."""
        if isinstance(value, list):
            for member in value:
                self.walk(member, place, above)
            return
        here = place or f"item {len(self.items.found) + self.items.unreadable + 1}"
        if not isinstance(value, dict):
            self.items.unreadable += 1
            if value is not Unreadable:
                log.warning("%s, %s: skipped, since it is not an object.", self.name, here)
        elif lists := self._lists_in(value, whole):
            # A whole file with a title is one list of links, as among Pocket's collections.
            if not whole or (self.has_folders and "title" in value and "items" in lists):
                above = (*above, value)
                self.items.containers.append(above)
            self.items.beside |= {
                key: other
                for key, other in value.items()
                if key not in lists and (isinstance(other, list | dict) or self._is_field(key))
            }
            for key, found in lists.items():
                # As in {"Food": […], "Work": […]}.
                names_folder = self.has_folders and len(lists) > 1 and key not in self.words.lists
                self.walk(found, place, (*above, {"name": key}) if names_folder else above)
        else:
            self.items.in_usual_place &= not whole
            self.items.found.append(Item(here, value, above))

    def _lists_in(self, value: Row, whole: bool) -> dict[str, Any]:
        """The lists of items in an object, by the key under which they lie."""
        inner = {key: each for key, each in value.items() if type(each) in (list, dict)}
        if not inner:
            return {}
        paths = self.words.lists
        if is_item := _has(value, self.words.address_names):
            paths = _FEED_LISTS if whole else ()
        known = defaultdict(list)
        for first, *rest in (plain_name(path).split(".") for path in paths):
            for key in (key for key in inner if plain_name(key) == first):
                for found in _at(inner[key], rest):
                    may_be_empty = not found and not is_item and (whole or self.has_folders)
                    if may_be_empty or any(isinstance(member, dict) for member in found):
                        known[key].append(found)
        if known or is_item or _has(value, self.words.essential_names):
            return known
        searched = {key: each for key, each in inner.items() if self._holds_items(each)}
        self.items.in_usual_place &= not searched
        return searched

    def _is_field(self, key: str) -> bool:
        """Said once for all items, a publisher or date would be lost without a word."""
        return self.words.job == "news" and plain_name(key) in self.words.names("source", "date")

    def _holds_items(self, value: Any) -> bool:
        """Whether a list of items lies anywhere within, under a name that is not known."""
        if isinstance(value, dict):
            return any(map(self._holds_items, value.values()))
        return isinstance(value, list) and any(
            _has(member, self.words.essential_names) or self._holds_items(member)
            for member in value
            if isinstance(member, dict)
        )


def _at(value: Any, path: list[str]) -> Iterator[list[Any]]:
    """The list at the end of a path, if there is one. A last * makes a list of an object's values."""
    if not path and isinstance(value, list):
        yield value
    elif path and isinstance(value, dict):
        if path == ["*"]:
            if all(isinstance(each, dict) for each in value.values()):
                yield list(value.values())
        else:
            yield from _at(by_plain_names(value).get(path[0]), path[1:])


def _has(row: Row, names: frozenset[str]) -> bool:
    """Whether one of the names holds text, in the row or one object down."""
    for key, value in row.items():
        if isinstance(value, dict):
            if any(plain_name(f"{key}.{k}") in names and cell_text(v) for k, v in value.items()):
                return True
        elif plain_name(key) in names and cell_text(value):
            return True
    return False


def _documents(text: str) -> Iterator[tuple[str, Any]]:
    decoder, position, line = json.JSONDecoder(strict=False), 0, 1
    while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        value, position = decoder.raw_decode(text, start)
        yield f"line {line}", value
        line += text.count("\n", start, position)


def _lines(name: str, text: str) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r*\n|\r|$)", text), 1):
        if line[1].strip():
            try:
                yield f"line {number}", json.loads(line[1].lstrip("\ufeff"), strict=False)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                log.warning("%s, line %d: skipped, not valid JSON (%s).", name, number, cause)
                yield f"line {number}", Unreadable


def _as_json(element: Element, depth: int = 0) -> Any:
    """An element's text, or else an object of its attributes and children."""
    children = list(element.iterchildren("*"))
    if (element.text or "").strip() or not (children or element.attrib) or depth > MAX_XML_NESTING:
        return text_of(element)
    fields = defaultdict(list)
    for key, value in element.attrib.items():
        fields[key.rpartition("}")[2]].append(value)
    for child in children:
        fields[local_name(child)].append(_as_json(child, depth + 1))
    return {
        key: values if values[1:] or key in _ITEM_TAGS else values[0]
        for key, values in fields.items()
    }
