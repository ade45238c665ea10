"""What is known of a link besides its words: which site it is on, and what kind of page it is.

A name is not its meaning. The encoder would take Vulture for a bird, and a person for a place.
"""

import csv
import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from shluk.paths import PACKAGED
from shluk.text.addresses import site_of
from shluk.text.spelling import fold

SITES, GIVEN_NAMES = PACKAGED / "sites.tsv", PACKAGED / "given_names.txt"
MOST_NAME_WORDS = 4
_FRONT = re.compile(
    r"(/[a-z]{2}([-_][a-z]{2,4})?)?(/(home|index|default|main|blog|about|welcome|login|dashboard)(\.\w+)?)?/?"
)
_OWN_PAGE = re.compile(r"(/[~@]|/(people|users?|homes|staff|in)/)[\w.-]+(/index\.\w+)?/?")
_PROFILE = re.compile(r"((github|gitlab|twitter|x|instagram|dribbble)\.com|behance\.net)/[\w.-]+/?")
_BLOG = re.compile(
    r"^blog\.|\.(blogspot|wordpress|substack|tumblr|medium|typepad|bearblog)\.|\.blog/|/blog\b"
)
_PRODUCT = re.compile(r"/(dp|itm|products?|produkte?|produit|listing|shop)/")
# On these, an address starts with an account, whose name says nothing of the subject.
_ACCOUNT = re.compile(
    r"(?:github\.com|gitlab\.com|codeberg\.org|medium\.com|dev\.to)/@?([\w.-]+)(?=/.)"
)
_STEP = re.compile(r"(?<![\w.-])@?([\w.-]+)/")
_SEPARATOR = re.compile(r"\s+[-–—·•»/]\s+|\s*[|:,]\s+")
# Two or three words, perhaps with an initial or a particle, or as in "Jane Doe's blog".
_PERSON = re.compile(
    r"(?:Dr\.? )?(\w+)(?: [A-Z]\.?| van| von| de| der| (\w+))?? (\w[\w-]+)(?:['’]s?(?: \w+){0,2})?"
)
_MARKUP = re.compile(r"</?(?:b|i|u|p|em|strong|span|div|br|title|font)\s*/?>", re.IGNORECASE)
_AWESOME = re.compile(r"\bawesome\b[-_ ]?", re.IGNORECASE)
# What pages call themselves when they have nothing to say, folded.
_NO_TITLES = frozenset(
    "home|homepage|home page|index|index of|main page|welcome|untitled|untitled document|no title|new tab|"
    "document|login|log in|sign in|dashboard|overview|about|about us|loading|just a moment|redirecting|"
    "react app|404 not found|not found|access denied|uvod|domu|uvodni stranka|bez nazvu|prihlaseni|"
    "startseite|start|anmelden|unbenannt|accueil|sans titre|connexion|inicio|strona glowna|"
    "shou ye|zhu ye|deng lu|wu biao ti".split("|")
)


class Bearing(Enum):
    """How much a site's topic says of one of its pages."""

    NONE = auto()
    FRONT_PAGE = auto()
    ONE_SUBJECT = auto()
    ANY_SUBJECT = auto()


class Site(NamedTuple):
    has_one_subject: bool
    topic: str
    description: str


class Known(NamedTuple):
    # The English name of a packaged topic.
    topic: str = ""
    bearing: Bearing = Bearing.NONE
    # What a front page is, in English.
    description: str = ""
    # Its title only names a site, a product or a person.
    is_named: bool = False


NOTHING_KNOWN = Known()
_PERSONAL = Site(False, "Personal sites", "personal website")
_ANY_BLOG = Site(False, "Blogs", "blog")


def known_of(url: str, title: str) -> Known:
    host, path = _host_and_path(url)
    is_named = _names_site(title, host) or is_person(title)
    is_front = bool(_FRONT.fullmatch(path))
    if (site := site_table().get(host)) and is_front:
        return Known(site.topic, Bearing.FRONT_PAGE, site.description, is_named)
    if site := _kind_of_front_page(title, host, path):
        return Known(site.topic, Bearing.FRONT_PAGE, site.description, is_named)
    if site := next(filter(None, map(site_table().get, _with_parents(host))), None):
        bearing = Bearing.ONE_SUBJECT if site.has_one_subject else Bearing.ANY_SUBJECT
        return Known(site.topic, bearing, is_named=is_named)
    if _PRODUCT.search(path):
        return Known("Online stores", Bearing.ANY_SUBJECT, is_named=is_named)
    return Known(is_named=is_named)


def telling_title(url: str, title: str, known: Known) -> str:
    """The title without the parts that are no subject: "Home", an author, a known site's name."""
    host, path = _host_and_path(url)
    title = _MARKUP.sub("", without_account(url, title)).strip()
    is_explained = known.bearing is not Bearing.NONE and host in site_table()

    def is_telling(part: str) -> bool:
        if is_person(part):  # an address that has the name is about that person
            is_subject = not known.description and fold(part).split()[1] in fold(path).split()
            return is_subject or not (known.description or _has_words(path))
        return fold(part) not in _NO_TITLES and not (is_explained and _names_site(part, host))

    parts = _SEPARATOR.split(title)
    kept = list(filter(is_telling, parts))
    return title if kept == parts else " - ".join(kept)


def without_account(url: str, text: str) -> str:
    """A title or address without its repository's owner, and without the "awesome" of a list's name."""
    if not (found := _ACCOUNT.search(url)):
        return text
    account = next((step for step in _STEP.finditer(text) if step[1] == found[1]), None)
    return _AWESOME.sub("", text[: account.start()] + text[account.end() :] if account else text)


def is_person(text: str) -> bool:
    found = _PERSON.fullmatch(text.strip())
    if not (found and found[3][0].isupper()):
        return False
    return all(word.istitle() and is_given_name(word) for word in filter(None, found.group(1, 2)))


def is_given_name(word: str) -> bool:
    return fold(word) in _given_names()


def _kind_of_front_page(title: str, host: str, path: str) -> Site | None:
    is_front, is_own = _FRONT.fullmatch(path), _OWN_PAGE.fullmatch(path)
    is_named = any(map(is_person, _SEPARATOR.split(title)))
    if (is_own and "~" in path) or (
        is_named and (is_front or is_own or _PROFILE.fullmatch(host + path))
    ):
        return _PERSONAL
    return _ANY_BLOG if is_front and _BLOG.search(f"{host}{path or '/'}") else None


def _host_and_path(url: str) -> tuple[str, str]:
    site = site_of(url)
    return (site, unquote(urlsplit(url.strip()).path).lower()) if site else ("", "?")


def _with_parents(host: str) -> list[str]:
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels) - 1)]


def _names_site(title: str, host: str) -> bool:
    name = fold(title).removeprefix("the ").split()
    return 0 < len(name) <= MOST_NAME_WORDS and "".join(name) in fold(host).replace(" ", "")


def _has_words(path: str) -> bool:
    return len(re.findall(r"[^\W\d_]{3,}", path)) > 1


@cache
def site_table() -> dict[str, Site]:
    with SITES.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return {host: Site(subjects == "one", topic, text) for host, subjects, topic, text in rows}


@cache
def _given_names() -> frozenset[str]:
    return frozenset(fold(GIVEN_NAMES.read_text(encoding="utf-8")).split())
