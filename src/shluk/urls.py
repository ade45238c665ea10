"""Decisions about addresses that need no network."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|mc_[ce]id|igshid|ref_src", re.IGNORECASE)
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
    r"|key|auth|sig|otp|pwd|code|session|jwt|nonce|_wpnonce)=",
    re.IGNORECASE,
)
_ADDRESS_NOISE = frozenset(["www", "html", "htm", "php", "aspx", "asp", "jsp", "index", "wiki"])
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def host_of(url: str) -> str:
    """The host in lower case, or nothing if this is not an http or https address."""
    try:
        parts = urlsplit(url.strip().encode().decode())  # half a surrogate pair cannot be sent
        return (parts.hostname or "") if parts.scheme in ("http", "https") else ""
    except ValueError:
        return ""


def is_web(url: str) -> bool:
    return bool(host_of(url))


def site_of(url: str) -> str:
    return host_of(url).removeprefix("www.")


def on_host(url: str, host: str) -> bool:
    """Whether the address is on this host or below it."""
    wanted = (site_of(host) or host.lower().removeprefix("www.")).strip("./")
    return f".{host_of(url)}".endswith(f".{wanted}")


@lru_cache(maxsize=100_000)
def request_form(url: str) -> str:
    """The one spelling of a web address that goes on the wire."""
    from yarl import URL

    try:
        parsed = URL(url.strip()).with_fragment(None)
        return str(parsed) + ("/" if parsed.raw_path_qs == "/" and str(parsed)[-1] != "/" else "")
    except ValueError:
        return url


def same_page_key(url: str) -> str:
    """Equal for addresses that differ only in scheme, www, tracking or a closing slash."""
    if not is_web(url):
        return url
    parts = urlsplit(request_form(url))
    query = [pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0])]
    fragment = urlsplit(url.strip()).fragment
    route = fragment if "/" in fragment or fragment.startswith("!") else ""
    site = parts.netloc.removeprefix("www.")
    return f"{site}{parts.path.rstrip('/')}?{urlencode(sorted(query))}#{route}"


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


def is_public_ip(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        embedded = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or embedded or ip
    return ip.is_global and not ip.is_multicast


def address_words(url: str) -> list[str]:
    """The words of an address's site and path that may say what it is about."""
    if not is_web(url):
        return []
    text = f"{site_of(url).rpartition('.')[0]} {unquote(urlsplit(url.strip()).path)}"
    pieces = re.split(r"[\W_]+", text.lower())
    return [
        word for word in pieces if word.isalpha() and len(word) > 2 and word not in _ADDRESS_NOISE
    ]


def archive_address(url: str) -> str:
    return f"https://web.archive.org/web/{url}" if is_web(url) and not why_sensitive(url) else ""


def without_secrets(address: str) -> str:
    """A feed's address as it may be shown or forwarded: no credentials, no token."""
    if not is_web(address):
        return address
    shown = re.sub(r"(?<=//)[^/?#]*@", "", address, count=1)
    return shown.partition("?")[0] + "?…" if _SECRET_PARAMETER.search(shown) else shown
