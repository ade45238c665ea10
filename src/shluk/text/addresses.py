"""Decisions about addresses that need no network."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, quote, unquote, urlencode, urljoin, urlsplit

_TRACKING = re.compile(
    r"(?:utm|mtm|itm|pk|at|ns|hsa)_\w+|wt[_.]?z?mc(?:_id)?|(?:fb|g|d|ms|y|tw)clid|mc_[ce]id|igshid"
    r"|ref_src|xtor|ocid|cmp(?:id)?|smid|maca|mkt_tok|_hs(?:enc|mi)",
    re.IGNORECASE,
)
_ADDRESS_NOISE = frozenset(
    "www html htm shtml php aspx asp jsp index wiki rss feed feeds atom xml amp pdf com org net github "
    "gitlab blob master main tree readme blog blogs post posts article articles item view details page "
    "pages watch status comments questions medium substack blogspot wordpress home default".split()
)
_MIN_WORD_LENGTH = 3
_NOT_A_PERCENT_CODE = re.compile(r"%(?![0-9a-fA-F]{2})")
# What a path or query may hold as it is, besides letters and digits.
_LEGAL = "%/?:@!$&'()*+,;=[]"
# Country domains that are likelier to end a file's name.
_FILE_ENDINGS = frozenset(["bz", "md", "py", "sh"])
_GENERIC_DOMAINS = frozenset(
    ["app", "biz", "blog", "com", "dev", "edu", "gov", "info", "int", "media", "net", "news", "org"]
)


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


def authority_of(url: str) -> str:
    """Host and port, which together are one server."""
    try:
        parts = urlsplit(request_form(url))
        default_port = 443 if parts.scheme == "https" else 80
        return f"{parts.hostname}:{parts.port or default_port}"
    except ValueError:
        return url


def on_host(url: str, host: str) -> bool:
    """Whether the address is on this host or below it."""
    return f".{host_of(url).rstrip('.')}".endswith(f".{host}")


def feed_address(written: str) -> str:
    """The web address that `feed://…` or `feed:http://…` stands for. Any other stays as it is."""
    address = re.sub(r"(?i)^feed:(?://)?(https?):?//", r"\1://", written.strip())
    return re.sub(r"(?i)^feed(s?)://", r"http\1://", address)


def typed_address(written: str) -> str:
    """The web address that someone means by `example.org/news` or `feed:…`, if they mean one."""
    address = feed_address(written)
    if is_web(address):
        return address
    if re.match(r"(?:localhost|\d+(?:\.\d+){3})(?::\d+)?(?:/|$)", address):
        return f"http://{address}"
    site = re.match(r"(?:[^\W_][\w-]*\.)+([^\W\d_]+)(?::\d+)?(?:[/?]\S*)?$", address)
    # A mistyped file's name must not be looked up as a host.
    ending = site[1].lower() if site else ""
    is_country = len(ending) == 2 and ending not in _FILE_ENDINGS and _is_country(ending)
    return f"https://{address}" if is_country or ending in _GENERIC_DOMAINS else ""


def _is_country(domain: str) -> bool:
    from babel import Locale

    return domain == "uk" or domain.upper() in Locale("en").territories


def quote_illegal(text: str) -> str:
    """With only those characters percent-encoded that an address may not hold."""
    return quote(_NOT_A_PERCENT_CODE.sub("%25", text), _LEGAL, errors="surrogateescape")


@lru_cache(maxsize=100_000)
def request_form(url: str) -> str:
    """A web address as it goes on the wire: as saved, since a server may tell `%2F` from `/`."""
    from yarl import URL

    try:
        parts = urlsplit(url.strip())
        origin = str(URL(f"{parts.scheme}://{parts.netloc}")).rstrip("/")
        query = f"?{parts.query}" if parts.query else ""
        path = parts.path or "/"
        if re.search(r"/\.\.?(?:/|$)", path):  # browsers resolve these, so servers need not
            path = urlsplit(urljoin("http://host/", path)).path or "/"
        return origin + quote_illegal(path + query) if parts.netloc else url
    except ValueError:
        return url


def same_page_key(url: str) -> str:
    """A key for comparing addresses without scheme, www, tracking, quoting or a closing slash."""
    if not is_web(url):
        return url
    parts = urlsplit(request_form(url))
    site = parts.netloc.removeprefix("www.")
    # Latin-1 keeps every byte apart, whatever encoding the site uses.
    path = quote(unquote(parts.path, "latin-1"))
    parameters = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    query = [(name, value) for name, value in parameters if not _TRACKING.fullmatch(name)]
    # A fragment counts only where it is an app's route, not a place on the page.
    fragment = urlsplit(url.strip()).fragment
    route = fragment if "/" in fragment or fragment.startswith("!") else ""
    return f"{site}{path.rstrip('/')}?{urlencode(sorted(query))}#{route}"


def fragment_of(url: str) -> str:
    """What follows the `#`, unless that only tracks the visit."""
    fragment = unquote(url.strip().partition("#")[2])
    return "" if _TRACKING.fullmatch(fragment.partition("=")[0]) and "=" in fragment else fragment


def before_tracking(url: str) -> str:
    """The start of an address, up to its first tracking parameter."""
    for parameter in re.finditer(r"[?&#]([\w.]+)=", url):
        if _TRACKING.fullmatch(parameter[1]):
            return url[: parameter.start()]
    return url


def address_words(url: str) -> list[str]:
    """The words of an address's site and path that may say what it is about."""
    if not is_web(url):
        return []
    text = f"{site_of(url).rpartition('.')[0]} {unquote(urlsplit(url.strip()).path)}"
    pieces = re.split(r"[\W_]+", text.lower())
    return [
        word
        for word in pieces
        if word.isalpha() and len(word) >= _MIN_WORD_LENGTH and word not in _ADDRESS_NOISE
    ]
