"""Addresses that hold a key or would act when requested, and how to show them safely."""

import hashlib
import re
from urllib.parse import unquote, urlsplit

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
ADDRESS_PARTS = re.compile(r"([a-zA-Z]+://)(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(.*)", re.DOTALL)
_MIN_KEY_LENGTH = 8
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
    parts = ADDRESS_PARTS.match(address)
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


def _may_be_secret(segment: str, segment_before: str) -> bool:
    if segment and _SECRET_WORD.search(f"{segment_before} {segment}"):
        return True
    pieces = re.split(r"[-_.@]", segment)
    numbered = sum(not piece.isalpha() for piece in pieces if piece)
    return (
        is_unpronounceable(max(pieces, key=len))
        or numbered > _MAX_NUMBERED_PIECES
        or not all(map(_PLAIN_PIECE.fullmatch, pieces))
    )


def is_unpronounceable(piece: str) -> bool:
    letters = re.sub(r"[^a-z]", "", piece.lower())
    vowels = len(re.findall("[aeiouy]", letters))
    return len(letters) >= _MIN_KEY_LENGTH and len(letters) > _MAX_LETTERS_PER_VOWEL * vowels
