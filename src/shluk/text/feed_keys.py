"""Taking a feed's key out of its items, which often repeat it in their links.

Names and public ids in a feed's address stand in its links too, and must stay. So a value is
replaced everywhere only if it is surely a key, and otherwise goes only as a whole parameter.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from shluk.text.secrets import ADDRESS_PARTS, is_unpronounceable

# What stands in a text or a link's path in place of a key.
HIDDEN_KEY = "key-removed"
_QUERY = re.compile(r"\?([\w.%-]+=[^\s#]*)")
# The end of a parameter's name, or a whole part of a path, that announces a key.
_KEY_NAME = r"(?:keys?|tokens?|secret|private|auth|passw(?:or)?d|pwd?|sig)"
# Likewise for an id that anyone may know.
_PUBLIC_NAME = re.compile(r"id|.*_id|(?:profile|user|channel|show|podcast|playlist|episode|list)s?")
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_PIECE = re.compile(rf"{_UUID}|[a-zA-Z0-9]+")
_WORD = re.compile(r"(?:[A-Z]?[a-z]{2,}+){1,2}")
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_SHORTEST_NAMED, _SHORTEST_KEY, _LONG_KEY = 4, 8, 16
# Letters, capitals and digits take this many turns in no name.
_RANDOM_RUNS = 6


class _Value(NamedTuple):
    """A part of a feed's address, as it is written there."""

    text: str
    # By its parameter's name or the part of the path before it.
    is_called_key: bool
    is_called_public: bool


class FeedKeys:
    def __init__(self, addresses: Iterable[str], links: Iterable[str] = ()) -> None:
        """A value that the `links` pass as a key, and that stands in the addresses, is one too."""
        addresses = list(addresses)
        values = [value for address in addresses for value in _values_in(address)]
        queries = (query for link in links for query in _QUERY.findall(link))
        passed = (pair.partition("=") for query in queries for pair in query.split("&"))
        confirmed = {
            unquote(text)
            for name, _, text in passed
            if _is_key_name(name) and len(text) >= _SHORTEST_NAMED
            if any(unquote(text) in unquote(address) for address in addresses)
        }
        sure = {key for value in values for key in _sure_keys(value)}
        sure |= {text for text in confirmed if _is_no_word(text)}
        self._parameters = {
            *sure,
            *confirmed,
            *(key for value in values for key in _possible_keys(value)),
        }
        spellings = {spelling for key in sure for spelling in (key, quote(key, safe=""))}
        self._spellings = sorted(spellings, key=lambda key: (-len(key), key))

    def removed_from(self, text: str) -> str:
        if self._parameters:
            text = _QUERY.sub(self._without_parameters, text)
        for key in self._spellings:
            text = text.replace(key, HIDDEN_KEY)
        return text

    def _without_parameters(self, query: re.Match[str]) -> str:
        pairs = query[1].split("&")
        kept = [pair for pair in pairs if unquote(pair.partition("=")[2]) not in self._parameters]
        return f"?{'&'.join(kept)}" if kept else ""


def _values_in(address: str) -> Iterator[_Value]:
    if not (parts := ADDRESS_PARTS.match(address)):
        return
    _, credentials, _, path, query = parts.groups()
    user, _, password = (credentials or "").partition(":")
    yield from (_Value(user, not password, False), _Value(password, True, False))
    segments = path.partition(";")[0].split("/")
    for before, segment in zip(["", *segments], segments, strict=False):
        # A section may be called "private" too, so only what follows as one piece is a key.
        is_key = re.fullmatch(_KEY_NAME, before.lower()) and _PIECE.fullmatch(segment)
        is_named = bool(is_key) and _is_no_word(segment)
        yield _Value(segment, is_named, bool(_PUBLIC_NAME.fullmatch(before.lower())))
    for pair in re.split("[?&;#]", path.partition(";")[2] + query):
        name, _, text = pair.partition("=") if "=" in pair else ("", "", pair)
        yield _Value(text, _is_key_name(name), bool(_PUBLIC_NAME.fullmatch(name.lower())))


def _sure_keys(value: _Value) -> list[str]:
    text = unquote(value.text)
    pieces = _PIECE.findall(text)
    if value.is_called_key and (_is_no_word(text) or _is_random("".join(pieces))):
        return [text]
    return [] if value.is_called_public else list(filter(_is_random, pieces))


def _possible_keys(value: _Value) -> list[str]:
    text = unquote(value.text)
    if value.is_called_key:
        return [text] if len(text) >= _SHORTEST_NAMED else []
    pieces = _PIECE.findall(text)
    # A short number is more likely a page's or a thread's.
    keys = [
        piece
        for piece in pieces
        if _is_no_word(piece) and (len(piece) >= _LONG_KEY or not piece.isdigit())
    ]
    return [*keys, text] if keys or _is_random("".join(pieces)) else []


def _is_key_name(name: str) -> bool:
    return bool(re.search(f"token|secret|{_KEY_NAME}$", name.lower()))


def _is_no_word(text: str) -> bool:
    """Whether some piece of it is long enough for a key, and not written as a word is."""
    pieces = [piece for piece in _PIECE.findall(text) if len(piece) >= _SHORTEST_KEY]
    return any(len(piece) >= _LONG_KEY or not _WORD.fullmatch(piece) for piece in pieces)


def _is_random(piece: str) -> bool:
    runs = _RUN.findall(piece)
    if piece.isdigit() or all(len(run) > 2 and run.istitle() for run in runs):
        return False
    is_noise = piece.isupper() or len(runs) > 3 or is_unpronounceable(piece)
    return (len(piece) > _SHORTEST_KEY and len(runs) >= _RANDOM_RUNS) or (
        len(piece) >= _LONG_KEY and is_noise
    )
