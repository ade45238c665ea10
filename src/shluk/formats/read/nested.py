"""Items from JSON, JSON Lines and XML, wherever in the document their list lies."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from shluk.buckets import by_key
from shluk.errors import InputError
from shluk.formats.read.cells import Item, Items, Row, by_plain_names, cell_text, plain_name
from shluk.formats.read.services import Vocabulary
from shluk.formats.read.xml import Element, local_name, parse_xml, text_of
from shluk.progress import log

MAX_XML_NESTING = 12
# How much of a text's start shows whether it is JSON.
_START_LENGTH = 2000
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
    """Whether a text starts as JSON does, or as JSON Lines whose first few lines are damaged."""
    start = r'\s*(?:\{|\[\s*(?:[{"]|\[(?![^\W\d])|\]\s*\Z))|(?:[^\n"]*\n){1,3}\{"'
    return bool(re.match(start, _WRAPPING.sub("", text[:_START_LENGTH])))


def json_values(name: str, text: str) -> Values:
    """The values of one document, of several in a row, or of one a line."""
    if wrapping := _WRAPPING.match(text[:_START_LENGTH]):
        blank_lines = "\n" * wrapping[0].count("\n")  # these keep the line numbers true
        text = blank_lines + text[wrapping.end() :].rstrip().removesuffix("```")
    if "\\u" in text:
        # Half an emoji, as left by a title that was cut short, is no character.
        text = _ESCAPE.sub(lambda match: match[1] or "", text)
    try:
        return list(_documents(text))
    except (ValueError, RecursionError) as error:
        if re.search(r"^\{.*\}[ \t\r]*$", text, re.MULTILINE):
            return list(_lines(name, text))
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{name}: not valid JSON ({cause}).") from error


def xml_values(name: str, text: str) -> Values:
    """An XML document as the one value that it would be in JSON."""
    root, flaw = parse_xml(name, text)
    if flaw:
        log.warning("%s: flawed XML (%s); some items may be missing.", name, flaw)
    lists = by_key((local_name(child), _as_json(child)) for child in root.iterchildren("*"))
    return [("line 1", {local_name(root): lists})]


def nested_items(name: str, values: Values, vocabulary: Vocabulary) -> Items:
    search = _Search(name, vocabulary)
    for place, value in values:
        if len(values) == 1:
            search.walk(value, "", (), is_root=True)
        else:
            search.walk(value, place, ())
    return search.items


class _Search:
    """Collects a file's items: the objects that have an address, or hold no list of items."""

    def __init__(self, name: str, vocabulary: Vocabulary) -> None:
        self.name = name
        self.vocabulary = vocabulary
        self.items = Items()
        self.has_folders = vocabulary.job == "bookmarks"

    def walk(self, value: Any, place: str, above: tuple[Row, ...], is_root: bool = False) -> None:
        """Collect the items in a value. `is_root` says that the value is all of the file."""
        if isinstance(value, list):
            for member in value:
                self.walk(member, place, above)
            return
        item_place = place or f"item {len(self.items.found) + self.items.unreadable + 1}"
        if not isinstance(value, dict):
            self.items.unreadable += 1
            if value is not Unreadable:
                log.warning("%s, %s: skipped, since it is not an object.", self.name, item_place)
        elif lists := self._lists_in(value, is_root):
            # A whole file with a title is one list of links, as among Pocket's collections.
            if not is_root or (self.has_folders and "title" in value and "items" in lists):
                above = (*above, value)
                self.items.containers.append(above)
            self._keep_what_is_beside(value, lists)
            for key, members in lists.items():
                # As in {"Food": […], "Work": […]}.
                names_folder = (
                    self.has_folders and len(lists) > 1 and key not in self.vocabulary.lists
                )
                self.walk(members, place, (*above, {"name": key}) if names_folder else above)
        else:
            if is_root:
                self.items.in_usual_place = False
            self.items.found.append(Item(item_place, value, above))

    def _keep_what_is_beside(self, container: Row, lists: dict[str, Any]) -> None:
        for key, value in container.items():
            if key not in lists and (isinstance(value, list | dict) or self._is_shared_field(key)):
                self.items.beside[key] = value

    def _lists_in(self, row: Row, is_root: bool) -> dict[str, Any]:
        """The lists of items in an object, by the key under which they lie."""
        nested = {key: value for key, value in row.items() if type(value) in (list, dict)}
        if not nested:
            return {}
        if _has_text(row, self.vocabulary.address_names):
            return _lists_at(nested, _FEED_LISTS, allow_empty=False) if is_root else {}
        known = _lists_at(nested, self.vocabulary.lists, allow_empty=is_root or self.has_folders)
        if known or _has_text(row, self.vocabulary.essential_names):
            return known
        searched = {key: value for key, value in nested.items() if self._holds_items(value)}
        if searched:
            self.items.in_usual_place = False
        return searched

    def _is_shared_field(self, key: str) -> bool:
        """Whether this is a publisher or date given once for all items, whose loss needs a notice."""
        return self.vocabulary.job == "news" and plain_name(key) in self.vocabulary.names(
            "source", "date"
        )

    def _holds_items(self, value: Any) -> bool:
        """Whether a list of items lies anywhere within, under a name that is not known."""
        if isinstance(value, dict):
            return any(map(self._holds_items, value.values()))
        return isinstance(value, list) and any(
            _has_text(member, self.vocabulary.essential_names) or self._holds_items(member)
            for member in value
            if isinstance(member, dict)
        )


def _lists_at(row: Row, paths: Iterable[str], allow_empty: bool) -> dict[str, Any]:
    """The lists of objects at the ends of dotted paths, by the key at which their path starts."""
    lists = defaultdict(list)
    for path in paths:
        first, *rest = plain_name(path).split(".")
        for key, value in row.items():
            members = _list_at(value, rest) if plain_name(key) == first else None
            if members is None:
                continue
            if any(isinstance(member, dict) for member in members) or (allow_empty and not members):
                lists[key].append(members)
    return lists


def _list_at(value: Any, path: list[str]) -> list[Any] | None:
    """The list at the end of a path, if there is one. A * stands for all of an object's values."""
    if not path:
        return value if isinstance(value, list) else None
    if not isinstance(value, dict):
        return None
    if path[0] != "*":
        return _list_at(by_plain_names(value).get(path[0]), path[1:])
    members = list(value.values())
    if not all(isinstance(member, dict) for member in members):
        return None
    if len(path) == 1:
        return members
    return [inner for member in members for inner in _list_at(member, path[1:]) or ()]


def _has_text(row: Row, names: frozenset[str]) -> bool:
    """Whether one of the names holds text, in the row or one object down."""
    for key, value in row.items():
        if isinstance(value, dict):
            for inner_key, inner_value in value.items():
                if plain_name(f"{key}.{inner_key}") in names and cell_text(inner_value):
                    return True
        elif plain_name(key) in names and cell_text(value):
            return True
    return False


def _documents(text: str) -> Iterator[tuple[str, Any]]:
    decoder = json.JSONDecoder(strict=False)
    position = 0
    line = 1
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
    attributes = [(key.rpartition("}")[2], value) for key, value in element.attrib.items()]
    fields = by_key(attributes + [(local_name(one), _as_json(one, depth + 1)) for one in children])
    return {
        key: values if len(values) > 1 or key in _ITEM_TAGS else values[0]
        for key, values in fields.items()
    }
