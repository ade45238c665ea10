"""Addresses that hold a key or would act when requested, and how to show them safely."""

import hashlib
import re
from collections.abc import Set
from functools import lru_cache
from urllib.parse import quote, unquote, urlsplit

from shluk.text.addresses import host_of, is_web

_ACTING_WORDS = (
    r"unsub(?:scribe)?|opt[-_]?out|confirm(?:ation)?|verify|activate|log[-_]?(?:out|off)"
    r"|sign[-_]?(?:out|off)|reset[-_]?password|password[-_]?reset|magic[-_]?link|delete|tokens?"
    r"|abmelden|odhlasit|odhlaseni|desabonner|desinscription|deconnexion|disiscriviti"
)
_ACTING_SUFFIX = r"(?:[-_](?:e?mail|account|user|me|all|subscription|order|newsletter|link))?"
# A whole path segment or parameter, so that "/how-to-verify-a-backup" is still an article.
_ACTING = re.compile(
    rf"(?:^|[/?&=;])(?:(?:e?mail|account|user|newsletter|list)[-_])?(?:{_ACTING_WORDS})"
    rf"{_ACTING_SUFFIX}(?:\.\w{{2,5}})?(?=$|[/?&=;])",
    re.IGNORECASE,
)
_SECRET_PARAMETER = re.compile(
    r"[?&;#](?:[\w.-]*(?:token|secret|passw(?:or)?d|signature|api[-_]?key|sess(?:ion)?[-_]?id)"
    r"|(?:\w+[-_])?key|auth|sig|otp|pwd|code|session|jwt|nonce|_wpnonce)=",
    re.IGNORECASE,
)
# A word or a small number, as in "/world-news/rss2.xml". A key is neither.
_PLAIN_PIECE = re.compile(r"(?:[a-z]{0,15}|[A-Z]{1,4}|(?:[A-Z][a-z]{2,14}){1,3})\d{0,2}|\d{1,5}")
_SECRET_WORD = re.compile(r"keys?\b|token|secret|private|auth\b|passw", re.IGNORECASE)
_PARTS = re.compile(
    r"([a-zA-Z]+://)(?:(?P<credentials>[^/?#]*)@)?([^/?#]*)(?P<path>[^?#]*)(?P<query>.*)", re.DOTALL
)
_QUERY = re.compile(r"\?([\w.%-]+=[^\s#]*)")
# As in "private-equity", "WorldNews" or "rss2.xml".
_WORDS = re.compile(r"(?:[A-Z]?[a-z]{2,}+\d{0,4}+(?:[-_.]|(?=[A-Z])|$))+")
# What stands in a text or a link's path in place of a key.
HIDDEN_KEY = "key-removed"
_MIN_KEY_LENGTH = 8
_MIN_NAMED_KEY_LENGTH = 4
_LEAST_CHANGES = 4
# Words have at least one vowel in this many letters.
_MAX_LETTERS_PER_VOWEL = 5
_MAX_NUMBERED_PIECES = 2
_CHECKSUM_LENGTH = 4


def why_sensitive(url: str) -> str:
    """Why a request for this web address could act or leak, or nothing if it looks harmless."""
    if "@" in urlsplit(url.strip()).netloc:
        return "the address holds credentials"
    if _SECRET_PARAMETER.search(url):
        return "the address holds a token"
    return why_acting(url)


def why_acting(url: str) -> str:
    parts = urlsplit(url.strip())
    first_label = host_of(url).partition(".")[0]
    if _ACTING.search(unquote(f"{parts.path}?{parts.query}")) or first_label == "unsubscribe":
        return "a request could unsubscribe, confirm or log out"
    return ""


def archive_address(url: str, timestamp: str = "") -> str:
    """The Wayback Machine's copy of that time, or its latest."""
    if not is_web(url) or why_sensitive(url):
        return ""
    return f"https://web.archive.org/web/{timestamp and f'{timestamp}/'}{url}"


def without_secrets(address: str) -> str:
    """A feed's address as it may be shown or forwarded: no credentials, query or key in its path.

    Where something is left out, a short checksum tells this feed from others like it.
    """
    parts = _PARTS.match(address)
    if not parts:
        return re.sub(r"\?\S*=.*", "?…", address)
    scheme, _, host, path, query = parts.groups()
    segments = path.split("/")
    shown_path = "/".join(
        "…" if _may_be_secret(segment, before) else segment
        for before, segment in zip(["", *segments], segments, strict=False)
    )
    shown = f"{scheme}{host}{shown_path}{'?…' if query else ''}"
    if shown == address:
        return address
    checksum = hashlib.sha256(address.encode(errors="replace")).hexdigest()[:_CHECKSUM_LENGTH]
    return f"{shown}#{checksum}"


def without_secrets_in(text: str) -> str:
    """A title or a message, with `without_secrets` applied to each address that it quotes."""
    return re.sub(r"(?:\b[a-zA-Z]+://|/)\S+", lambda address: without_secrets(address[0]), text)


def without_key(feed: str, text: str) -> str:
    """An item's link or text without its feed's key. A parameter that repeats the key goes whole."""
    values, keys = _secrets_in(feed)

    def without_parameters(query: re.Match[str]) -> str:
        kept = [pair for pair in query[1].split("&") if not _repeats_key(pair, feed, values)]
        return f"?{'&'.join(kept)}" if kept else ""

    text = _QUERY.sub(without_parameters, text)
    for key in keys:
        text = text.replace(key, HIDDEN_KEY)
    return text


def _repeats_key(parameter: str, feed: str, values: Set[str]) -> bool:
    name, _, written = parameter.partition("=")
    value = unquote(written)
    is_called_key = bool(_SECRET_WORD.search(name)) and len(value) >= _MIN_NAMED_KEY_LENGTH
    return value in values or (is_called_key and value in unquote(feed))


@lru_cache(maxsize=1000)
def _secrets_in(address: str) -> tuple[frozenset[str], list[str]]:
    """The values in an address that may be a key, and every spelling of those that surely are.

    A name or an ordinary word in a feed's path often stands in its links too, and must stay there.
    """
    parts = _PARTS.match(address)
    if not parts:
        return frozenset(), []
    user, _, password = (parts["credentials"] or "").partition(":")
    segments = parts["path"].split("/")
    # Each value, with the name or the segment before it.
    found = [("", user), ("password", password), *zip(["", *segments], segments, strict=False)]
    found += re.findall(r"([^?&;#=/]*)=([^&;#]+)", parts["path"] + "#" + parts["query"])
    found += [("", piece) for piece in re.findall(r"[^?&;#=/.]+", parts["path"] + parts["query"])]
    values, keys = set(), set()
    for name, written in found:
        value, is_called_key = unquote(written), bool(_SECRET_WORD.search(name))
        is_long = len(value) >= _MIN_KEY_LENGTH
        if value and (is_called_key or (is_long and _may_be_secret(value, ""))):
            values.add(value)
        is_marked = is_called_key or _SECRET_WORD.search(value)
        if is_long and not _WORDS.fullmatch(value) and (is_marked or _is_random(value)):
            keys |= {written, value, quote(value, safe="")}
    return frozenset(values), sorted(keys, key=lambda key: (-len(key), key))


def _is_random(value: str) -> bool:
    """Whether letters, capitals and digits change places in it as they do in no name."""
    if not re.fullmatch(r"[\w+/=-]+", value):
        return False
    runs = (re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", piece) for piece in re.split("[-_]", value))
    changes = sum(max(len(own) - 1, 0) for own in runs)
    return changes >= _LEAST_CHANGES


def _may_be_secret(segment: str, segment_before: str) -> bool:
    if segment and _SECRET_WORD.search(f"{segment_before} {segment}"):
        return True
    pieces = re.split(r"[-_.@]", segment)
    numbered = sum(not piece.isalpha() for piece in pieces if piece)
    return (
        _is_unpronounceable(max(pieces, key=len))
        or numbered > _MAX_NUMBERED_PIECES
        or not all(map(_PLAIN_PIECE.fullmatch, pieces))
    )


def _is_unpronounceable(piece: str) -> bool:
    letters = re.sub(r"[^a-z]", "", piece.lower())
    vowels = len(re.findall("[aeiouy]", letters))
    return len(letters) >= _MIN_KEY_LENGTH and len(letters) > _MAX_LETTERS_PER_VOWEL * vowels
